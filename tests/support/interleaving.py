"""Requests to a MemoryNetwork that overlap, or stop, between two reads or writes of its stores."""

import asyncio
import json
from contextlib import contextmanager

from datspace_ai.web.http import Request
from datspace_contract.core.errors import unavailable
from datspace_contract.core.remote import methods
from datspace_objects.ports import Blobs


class Killed(BaseException):
    """No handler catches it, and no store is reached after it."""


@contextmanager
def before_each_step(network, hook):
    """Awaits `hook()` before every call to D1, R2 or an object."""
    ports = network.ports
    verbs = [name for name in methods(Blobs) if name != "is_bound"]
    steps = [(ports.database, "batch"), *((ports.blobs, verb) for verb in verbs)]
    steps += [(remote, "transport") for remote in (ports.ledger, ports.messages)]
    real = [(port, name, getattr(port, name)) for port, name in steps]

    def hooked(step):
        async def run(*arguments):
            await hook()
            return await step(*arguments)

        return run

    for port, name, step in real:
        object.__setattr__(port, name, hooked(step))
    try:
        yield
    finally:
        for port, name, step in real:
            object.__setattr__(port, name, step)


def jitter(network, chance):
    async def wait():
        for _ in range(chance.choice([0, 1, 2, 5, 20])):
            await asyncio.sleep(0)

    return before_each_step(network, wait)


def cut_short(network, steps, *request):
    """Sends a request whose isolate is killed after so many steps. True if it ended first."""
    taken = 0

    async def count():
        nonlocal taken
        if (taken := taken + 1) > steps:
            raise Killed if asyncio.current_task() is main else unavailable("Killed.", "None.")

    async def run():
        nonlocal main
        main = asyncio.current_task()
        try:
            return bool(await send(network, *request))
        except Killed:
            await network.clock.cancel()
            return False

    main = None
    with before_each_step(network, count):
        has_ended = network.wait_for(run())
    network.restart()
    return has_ended


async def send(network, method, path, headers, body=None):
    """Gives the status, the JSON and the headers."""

    async def read(limit):
        return json.dumps(body).encode() if body is not None else b""

    headers = {"host": "localhost:8787", "content-type": "application/json", **headers}
    reply = await network.app.serve(Request.parse(method, network.url + path, headers, read))
    return reply.status, json.loads(reply.body), reply.headers


def together(network, *work):
    async def gather():
        return await asyncio.gather(*work)

    return network.wait_for(gather())


def stored_text(network):
    """All that the stores hold."""
    dumps = (line for store in ("Ledger", "Inbox", "D1") for line in network.sql(store).iterdump())
    return "\n".join([*dumps, *map(str, network.ports.blobs.kept.values())])
