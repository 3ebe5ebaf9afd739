"""The real Worker and objects on CPython, behind an httpx client."""

import asyncio
import gzip
from contextlib import contextmanager
from functools import cache
from threading import Thread
from unittest.mock import patch

import httpx

from datspace_ai.app import create_app
from datspace_ai.jobs import run_job
from datspace_ai.ports import Ports
from datspace_ai.web.http import Request, too_large
from datspace_contract.witness.models import LOCAL_ORIGIN
from support import example, memory_ports
from support.memory_objects import MemoryObjects, MemorySigner
from support.network import COMMIT, PROJECT, SECRETS, Served

LIMITS = {limit["name"]: limit["simple"]["limit"] for limit in PROJECT.config("ai")["ratelimits"]}
SETTINGS = SECRETS | {
    "COMMIT": COMMIT,
    "LEDGER_ORIGIN": LOCAL_ORIGIN,
    "INBOX_TO": "owner@example.com",
}


@cache
def _loop():
    """In a thread of its own, so that a test may call from inside another loop."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop


class MemoryNetwork(Served):
    """Use as `with MemoryNetwork() as network`, or take the `memory` fixture.

    It serves `support.example`, or any `load(root).network`. A setting given as None is unset, and
    `settings` may be changed between requests. Time stands still until `pass_time`.
    """

    url = "http://localhost:8787"

    def __init__(self, network=None, *, settings=None, rate_limits=True):
        self.network = network or example.CONTENT.network
        given = SETTINGS | (settings or {})
        self.settings = {name: text for name, text in given.items() if text}
        self.clock = memory_ports.MemoryTasks()
        self.objects = MemoryObjects(self.settings, self.clock)
        self.objects.site = self.network.site
        self.ports = Ports(
            ledger=self.objects.ledger,
            tables={
                name: host.remote for name, host in self.objects.hosts.items() if name != "watchers"
            },
            messages=self.objects.inbox,
            conversations=self.objects.inbox,
            rules=self.objects.inbox,
            sessions=self.objects.inbox,
            assistants=self.objects.inbox,
            forms=self.objects.inbox,
            trail=self.objects.inbox,
            witness=self.objects.inbox,
            budget=self.objects.budget,
            on_air=self.objects.on_air,
            sockets=self.objects,
            settings=memory_ports.MemorySettings(self.settings),
            clock=self.clock,
            tasks=self.clock,
            limiter=memory_ports.MemoryLimiter(self.clock, dict(LIMITS) if rate_limits else {}),
            pages=memory_ports.MemoryPages(self.network),
            cache=memory_ports.MemoryCache(self.clock),
            signer=MemorySigner(),
            models=memory_ports.MemoryModels(),
            database=memory_ports.MemoryDatabase(),
            blobs=self.objects.blobs,
            fetch=memory_ports.MemoryFetch(),
        )
        self.app = create_app(self.network, self.ports)
        self.objects.run_job = lambda name: run_job(self.app.services, name)
        transport = httpx.MockTransport(self._exchange)
        self.http = httpx.Client(base_url=self.url, transport=transport, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.wait_for(self.clock.cancel())

    def wait_for(self, work):
        """The result of a coroutine, such as a call to one of `objects`."""
        return asyncio.run_coroutine_threadsafe(work, _loop()).result(60)

    def pass_time(self, seconds=0):
        """Moves the clock on. Alarms ring and sleeping tasks wake, each at its time."""
        self.wait_for(self._pass_time(self.clock.ms + round(seconds * 1000)))

    def restart(self):
        """A new isolate over the same stores."""
        self.wait_for(self.clock.cancel())
        self.app = create_app(self.network, self.ports)

    def sql(self, store):
        """The sqlite3 connection of "Ledger", "Inbox", "Budget" or "D1"."""
        if store == "D1":
            return self.ports.database.sql.db
        return self.objects.hosts[store.lower()].sql.db

    def query(self, store, sql, *parameters):
        return [tuple(row) for row in self.sql(store).execute(sql, parameters)]

    @contextmanager
    def taking_every_request(self):
        """Every httpx client in this process reaches this network, so commands and `Client` do."""
        with patch.object(httpx.HTTPTransport, "handle_request", staticmethod(self._exchange)):
            yield self

    async def _pass_time(self, end):
        while True:
            until = min([end, *self.clock.sleepers.values()])
            await self.objects.pass_time(max(until - self.clock.ms, 0) / 1000)
            await self.clock.settle()
            if self.clock.ms >= end:
                return

    def _exchange(self, sent):
        body = sent.read()

        async def read(limit):
            if len(body) > limit:
                raise too_large(limit)
            return body

        async def serve():
            url = f"{sent.url.scheme}://{sent.headers['host']}{sent.url.raw_path.decode()}"
            reply = await self.app.serve(Request.parse(sent.method, url, dict(sent.headers), read))
            await self.clock.settle()
            return reply

        reply = self.wait_for(serve())
        content = None if sent.method == "HEAD" else reply.body
        if content and "content-encoding" in reply.headers:  # workerd would compress it.
            content = gzip.compress(content)
        return httpx.Response(reply.status, headers=reply.headers, content=content)
