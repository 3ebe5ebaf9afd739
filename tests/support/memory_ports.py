"""The Worker's ports in memory. Set `is_down` or `is_bound` to take a part away."""

import asyncio
import sqlite3
from collections import Counter

from datspace_ai.web.http import Reply
from datspace_contract.core.errors import unavailable
from datspace_contract.hosting.blank_pages import slot
from datspace_contract.protocols.discovery import full_text
from support.memory_objects import MemoryClock, MemorySql


class Part:
    is_bound, is_down = True, False

    def _reach(self):
        if self.is_down or not self.is_bound:
            raise unavailable(f"{type(self).__name__} is not answering.", "Try again.")


class MemorySettings:
    def __init__(self, values):
        self._values = values

    def get(self, name):
        return self._values.get(name) or None


class MemoryTasks(MemoryClock):
    """The clock too: a task that sleeps wakes only when a test moves it."""

    def __init__(self):
        super().__init__()
        self.running, self.sleepers = set(), {}
        # How many of the next tasks are killed before they start.
        self.to_kill = 0

    def later(self, work):
        if self.to_kill:
            self.to_kill -= 1
            work.close()
        else:
            self.running.add(asyncio.ensure_future(work))

    async def sleep(self, seconds):
        if asyncio.current_task() not in self.running:
            self.advance(seconds)  # The test is waiting for this reply, so it cannot.
            return
        woken = asyncio.Event()
        self.sleepers[woken] = self.ms + round(seconds * 1000)
        await woken.wait()

    async def settle(self):
        """Wakes those that are due, and runs every task until it ends or sleeps."""
        for woken in [woken for woken, at in self.sleepers.items() if at <= self.ms]:
            del self.sleepers[woken]
            woken.set()
        while sum(not task.done() for task in self.running) > len(self.sleepers):
            await asyncio.sleep(0)
        for task in [task for task in self.running if task.done()]:
            self.running.remove(task)
            task.result()

    async def cancel(self):
        for task in self.running:
            task.cancel()
        await asyncio.gather(*self.running, return_exceptions=True)
        self.running.clear()
        self.sleepers.clear()


class MemoryLimiter:
    """Counts in the clock's minutes, as wrangler's does. A limit not in `limits` is unbound."""

    def __init__(self, clock, limits):
        self._clock, self.limits, self._counts = clock, limits, Counter()

    async def allows(self, limit, key):
        counted = limit, key, self._clock.now() // 60
        self._counts[counted] += 1
        return limit not in self.limits or self._counts[counted] <= self.limits[limit]

    def has(self, limit):
        return limit in self.limits


class MemoryPages(Part):
    """Any page is a line that names its path."""

    def __init__(self, network):
        self.full_text = lambda: full_text(network, network.catalog.entries())

    async def fetch(self, request, path=None):
        self._reach()
        return Reply(f"<p>{path or request.target}</p>", 200, {"content-type": "text/html"})

    async def text(self, url):
        self._reach()
        frame = "<title>{}</title>{}<main>{}{}</main>"
        slots = map(slot, ("title", "menu", "notice", "main"))
        return Reply(frame.format(*slots), 200, {"content-type": "text/html; charset=utf-8"})

    async def file_after(self, preface, url):
        self._reach()
        return Reply(preface + self.full_text(), 200, {"etag": '"full"'})


class MemoryCache(Part):
    def __init__(self, clock):
        self._clock, self.kept = clock, {}

    async def get(self, url):
        self._reach()
        text, expires = self.kept.get(url, (None, 0))
        return text if self._clock.now() < expires else None

    async def put(self, url, text, seconds):
        self._reach()
        self.kept[url] = text, self._clock.now() + seconds


class MemoryModels(Part):
    """Unbound until a test sets `answer(name, input)`. `asked` has each input."""

    def __init__(self):
        self.answer, self.asked = None, []

    @property
    def is_bound(self):
        return self.answer is not None

    async def run(self, name, input, seconds):
        self.asked.append(input)
        self._reach()
        return self.answer(name, input)


class MemoryFetch(Part):
    """Gives `answer` to every request. `asked` has each address with its options."""

    def __init__(self):
        self.answer, self.asked = None, []

    async def __call__(self, url, **options):
        self.asked.append((url, options))
        self._reach()
        return self.answer


class MemoryDatabase(Part):
    def __init__(self):
        self.sql = MemorySql()

    async def batch(self, *statements):
        self._reach()
        try:
            return self.sql.batch(*statements)
        except sqlite3.Error as error:
            raise unavailable("The receipts database is not answering.", str(error)) from None
