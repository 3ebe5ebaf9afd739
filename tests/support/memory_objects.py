"""The real Durable Objects on CPython: their ports in memory, and the real wire."""

import asyncio
import inspect
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from datspace_ai.web.http import Reply
from datspace_contract.backup.api import TablesApi
from datspace_contract.budget import BudgetApi
from datspace_contract.content.site import Site
from datspace_contract.core.errors import unavailable
from datspace_contract.core.remote import Remote, methods, serve
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.watchers import WatchersApi
from datspace_contract.studio.api import OnAirApi
from datspace_objects.budget.counters import Budget
from datspace_objects.inbox import inbox
from datspace_objects.ledger.log import Ledger
from datspace_objects.on_air.broadcast import OnAir
from datspace_objects.ports import MailError, Ports
from datspace_objects.watchers.feed import Watchers
from support.memory_blobs import MemoryBlobs

NOON = 1_793_534_400  # 2026-11-01T12:00:00Z


class MemorySql:
    def __init__(self, script=""):
        self.db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self.db.row_factory = sqlite3.Row
        self.db.text_factory = lambda raw: raw.decode(errors="replace")
        # workerd's SQLite has it, but it came in 3.41 and Debian 12 has 3.40.
        self.db.create_function("unhex", 1, bytes.fromhex)
        self.db.executescript(script)
        self._merges = False

    def run(self, query, values=()):
        self.db.execute(query, values)

    def rows(self, query, values=()):
        # It came in 3.42. Before that, a merge after each deletion leaves the same words.
        # tests/workerd/cli/test_withdrawn.py checks the real one.
        if "'secure-delete'" in query and sqlite3.sqlite_version_info < (3, 42):
            self._merges = True
            return []
        rows = [dict(row) for row in self.db.execute(query, values)]
        if self._merges and query.startswith("DELETE FROM messages"):
            self.db.execute("INSERT INTO message_words (message_words) VALUES ('optimize')")
        return rows

    def value(self, query, values=()):
        row = self.db.execute(query, values).fetchone()
        return row[0] if row else None

    def size(self):
        return self.value("PRAGMA page_count") * self.value("PRAGMA page_size")

    def atomically(self, work):
        self.db.execute("BEGIN")
        with self.db:
            return work()

    def batch(self, *statements):
        """As D1 runs them: one transaction, and each one's rows."""
        return self.atomically(lambda: [self.rows(*statement) for statement in statements])


class MemoryClock:
    def __init__(self, seconds=NOON):
        self.ms = round(seconds * 1000)

    def now_ms(self):
        return self.ms

    def now(self):
        return self.ms / 1000

    def advance(self, seconds):
        self.ms += round(seconds * 1000)


class MemoryAlarm:
    at = None

    def set(self, epoch_ms):
        self.at = epoch_ms


class MemoryMailer:
    """Fails with each of `errors` in turn, and then keeps the letters in `sent`."""

    def __init__(self):
        self.sent, self.errors = [], []

    async def send(self, letter):
        if self.errors:
            raise MailError(self.errors.pop(0))
        self.sent.append(letter)


class MemorySigner:
    async def sign(self, seed, message):
        key = Ed25519PrivateKey.from_private_bytes(seed)
        return key.public_key().public_bytes_raw(), key.sign(message)

    async def check(self, public_key, signature, message):
        try:
            Ed25519PublicKey.from_public_bytes(public_key).verify(signature, message)
        except InvalidSignature:
            return False
        return True


class MemoryHttp:
    """`servers` has a coroutine function of the address and the body, for each address's start."""

    def __init__(self):
        self.servers, self.asked = {}, []

    async def post(self, url, text, seconds):
        self.asked.append(url)
        for start, serve_it in self.servers.items():
            if url.startswith(start):
                return await serve_it(url, text)
        raise ConnectionRefusedError


class MemorySockets:
    """`open` has the tags of each socket, and the messages that it got."""

    def __init__(self):
        self.open = []

    def count(self, tag=None):
        return sum(tag is None or tag in tags for tags, _ in self.open)

    def send(self, text):
        for _, messages in self.open:
            messages.append(json.loads(text))


class MemoryObject:
    """One object with its storage. It starts on first use, and again after `restart`."""

    def __init__(self, name, apis, build):
        self.name, self._build = name, build
        self.apis = {method: api for api in apis for method in methods(api)}
        self.sql, self.alarm = MemorySql(), MemoryAlarm()
        self.remote = Remote(self._transport)
        self.is_down = False
        self._running = None

    @property
    def target(self):
        self._running = self._running or self._build(self.sql, self.alarm)
        return self._running

    def restart(self):
        self._running = None

    def rpc(self, method, *args):
        """A call as any release's Worker makes it: JSON in, JSON out."""
        answer = self._serve(method, args)
        if inspect.iscoroutine(answer):
            with ThreadPoolExecutor() as pool:  # The caller may be inside an event loop.
                answer = pool.submit(asyncio.run, answer).result()
        return json.loads(json.dumps(answer))

    def _serve(self, method, args):
        return serve(self.apis[method], self.target, method, json.loads(json.dumps(args)))

    async def _transport(self, method, args, seconds):
        if self.is_down:
            raise unavailable(f"The {self.name} is not answering.", "Try again in a few seconds.")
        if inspect.iscoroutinefunction(getattr(self.apis[method], method)):
            return json.loads(json.dumps(await self._serve(method, args)))
        return self.rpc(method, *args)


class MemoryObjects:
    """`ledger`, `inbox` and `budget` are Remotes; `hosts[name]` is what stands behind each."""

    def __init__(self, settings=None, clock=None):
        self.settings = {} if settings is None else settings
        self.clock, self.mailer = clock or MemoryClock(), MemoryMailer()
        self.blobs, self.http = MemoryBlobs(self.clock), MemoryHttp()
        self.site = Site(name="memory", description="Objects with no Worker.")
        # Runs a job by its name. A MemoryNetwork gives its own.
        self.run_job = None
        self.hosts = {
            name.lower(): MemoryObject(name, apis, partial(self._build, name.lower(), logic))
            for name, logic, apis in [
                ("Ledger", Ledger, [LedgerApi, TablesApi]),
                ("Inbox", inbox.Inbox, inbox.APIS),
                ("Budget", Budget, [BudgetApi, TablesApi]),
                ("OnAir", OnAir, [OnAirApi, TablesApi]),
                ("Watchers", Watchers, [WatchersApi]),
            ]
        }
        self.sockets = {"onair": MemorySockets(), "watchers": MemorySockets()}
        remotes = (host.remote for host in self.hosts.values())
        self.ledger, self.inbox, self.budget, self.on_air, self.watchers = remotes

    async def join(self, room, guest):
        """The Worker's port `Sockets`."""
        messages = [json.loads(await self.hosts[room].target.admit(guest))]
        self.sockets[room].open.append((vars(guest).values(), messages))
        return Reply(b"", 101)

    async def pass_time(self, seconds=0):
        """Moves the clock on, and rings each alarm at its time."""
        end = self.clock.ms + round(seconds * 1000)
        while due := [h for h in self.hosts.values() if h.alarm.at and h.alarm.at <= end]:
            host = min(due, key=lambda host: host.alarm.at)
            self.clock.ms = max(self.clock.ms, host.alarm.at)
            target, host.alarm.at = host.target, None
            await target.on_alarm()
        self.clock.ms = end

    def _build(self, name, logic, sql, alarm):
        ports = Ports(
            sql=sql,
            clock=self.clock,
            alarm=alarm,
            sockets=self.sockets.get(name),
            settings=self.settings,
            mailer=self.mailer,
            blobs=self.blobs,
            signer=MemorySigner(),
            http=self.http,
            ledger=self.ledger,
            watchers=self.watchers,
            run_job=lambda job: self.run_job(job),
            site=lambda: self.site,
        )
        return logic(ports)
