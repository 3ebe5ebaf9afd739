"""Sends facts to the Ledger in batches, after the replies that they describe.

Facts are numbered, and leave the queue only when the Ledger has answered. The Ledger passes over
numbers that it already has, so any send can be repeated, even by two requests at once.
"""

import logging
import uuid
from collections import deque
from dataclasses import dataclass, field
from itertools import islice

from pydantic_core import to_json

from datspace_ai.ports import Clock, Tasks
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.api import EventRow, LedgerApi, recent_events

MAX_QUEUED = 10_000
_BATCH = 1000
# A lone call is sent soon. While calls keep coming, a longer wait makes each one cheaper.
_FIRST_PAUSE_SECONDS, _BUSY_PAUSE_SECONDS = 0.02, 0.2
_LONGEST_PAUSE_SECONDS = 2.0
_SEND_SECONDS = 3.0
# workerd ends a task 30 seconds after its request's reply.
_DRAIN_SECONDS = 20.0


@dataclass
class Recorder:
    ledger: Remote[LedgerApi]
    clock: Clock
    tasks: Tasks
    _queue: deque[tuple[str, str]] = field(default_factory=deque)
    # The numbers of the queued calls that failed.
    _failed: deque[int] = field(default_factory=deque)
    _first: int = 0
    _writer: str = ""
    # A time and not a flag: a request that is killed while draining cannot stop the next one.
    _draining_until: float = 0

    def record(self, fact: tuple[str, str], has_failed: bool = False) -> None:
        if len(self._queue) == MAX_QUEUED:
            self._drop_before(self._first + 1)
            logging.error("The Ledger's queue is full; its oldest event was dropped.")
        if has_failed:
            self._failed.append(self._first + len(self._queue))
        self._queue.append(fact)
        if (now := self.clock.now()) >= self._draining_until:
            self._draining_until = now + _SEND_SECONDS
            self.tasks.later(self._drain())

    async def flush(self) -> None:
        """Waits until all that is queued is on disk, unless the Ledger fails or is slow."""
        end = self._first + len(self._queue)
        while self._first < end and await self._send(self.ledger.within(_SEND_SECONDS)):
            pass

    async def recent(
        self, limit: int, before: int | None = None, type: str | None = None
    ) -> list[EventRow]:
        """The newest events. A caller's own earlier calls are among them."""
        await self.flush()
        return await recent_events(self.ledger, limit, before, type)

    async def _drain(self) -> None:
        stop, pause = self.clock.now() + _DRAIN_SECONDS, _FIRST_PAUSE_SECONDS
        while self._queue:
            now = self.clock.now()
            # For its last send a drain lets go, so that later calls start one of their own.
            self._draining_until = now + pause + _SEND_SECONDS if now < stop else 0
            await self.clock.sleep(pause)
            sent = await self._send(self.ledger)
            if now >= stop:
                return
            pause = _BUSY_PAUSE_SECONDS if sent else min(pause * 5, _LONGEST_PAUSE_SECONDS)
        self._draining_until = 0

    async def _send(self, ledger: Remote[LedgerApi]) -> bool:
        # Drawn here, because there is no entropy at import.
        self._writer = self._writer or uuid.uuid4().hex
        first, facts = self._first, list(islice(self._queue, _BATCH))
        end = first + len(facts)
        failed = [number for number in self._failed if number < end]
        batch = self._writer, first, to_json(facts).decode(), failed
        try:
            if facts and not await ledger.call(LedgerApi.append_batch, *batch):
                return False
        except Problem:
            return False
        self._drop_before(end)
        return True

    def _drop_before(self, end: int) -> None:
        while self._first < end:
            self._queue.popleft()
            self._first += 1
        while self._failed and self._failed[0] < end:
            self._failed.popleft()
