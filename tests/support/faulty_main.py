"""The real Worker and objects, with faults that a test switches on at /faults?name=count."""

import asyncio
import json
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import js
import pyodide
from workers import Response, env

from datspace_ai.calls.recorder import Recorder
from datspace_ai.cloudflare import entry, event_loop
from datspace_contract.ledger.events import fact
from datspace_objects.cloudflare import objects
from datspace_objects.cloudflare.objects import Budget, Inbox, OnAir, Watchers

__all__ = ["Budget", "Inbox", "Ledger", "OnAir", "Watchers", "on_fetch"]

FAULTS = {}


def strikes(name):
    if FAULTS.get(name, 0) <= 0:
        return False
    FAULTS[name] -= 1
    return True


def fail_if(name):
    if strikes(name):
        raise RuntimeError(f"injected fault: {name}")


class Ledger(objects.Ledger):
    def append_batch(self, *batch):
        fail_if("down")
        fail_if("before")
        if strikes("overloaded"):
            error = js.Error.new("Durable Object is overloaded.")
            error.overloaded = True
            # The runtime breaks the object with this, and itself marks the caller's error.
            return self.ctx._ctx.blockConcurrencyWhile(js.Promise.reject.bind(js.Promise, error))
        landed = super().append_batch(*batch)
        fail_if("after")
        return landed

    async def recent(self, options):
        fail_if("down")
        return await super().recent(options)

    def version(self):
        fail_if("down")
        return super().version()


RECORDER = entry.app.services.get(Recorder)


async def turns():
    """The order in which the event loop runs things."""
    loop, order = asyncio.get_running_loop(), []
    # Pyodide runs a timer of 2 ms or less as soon as it can.
    loop.call_later(0.005, order.append, "timer")
    loop.call_soon(order.append, "first")
    loop.call_soon(order.append, "cancelled").cancel()
    loop.call_soon(order.append, "second")
    for _ in range(2000):
        await asyncio.sleep(0)
    order.append("spun")
    await asyncio.sleep(0.05)
    try:
        async with asyncio.timeout(0.01):
            await asyncio.gather(asyncio.sleep(0), asyncio.sleep(5))
    except TimeoutError:
        order.append("timed out")
    sleeper = asyncio.ensure_future(asyncio.sleep(5))
    await asyncio.sleep(0)
    sleeper.cancel()
    try:
        await sleeper
    except asyncio.CancelledError:
        order.append("interrupted")
    return order


def tunes(version):
    """Whether a loop is changed under this release of Pyodide."""
    real, spare = (pyodide.__version__, event_loop._LOOP), SimpleNamespace()
    pyodide.__version__, event_loop._LOOP = version, spare
    try:
        event_loop.streamline()
    finally:
        pyodide.__version__, event_loop._LOOP = real
    return bool(vars(spare))


async def loop_probe():
    return {
        "pyodide": pyodide.__version__,
        "writtenFor": event_loop.WRITTEN_FOR,
        "isTuned": asyncio.get_running_loop().call_soon is event_loop._call_soon,
        "tunesAnother": tunes(f"{pyodide.__version__}1"),
        "order": await turns(),
    }


async def on_fetch(request):
    url = urlsplit(request.url)
    given = dict(parse_qsl(url.query))
    match url.path:
        case "/faults":
            FAULTS.update({name: int(count) for name, count in given.items()})
            return Response.from_json(FAULTS | {"queued": len(RECORDER._queue)})
        case "/flood":
            for _ in range(int(given["count"])):
                RECORDER.record(fact("agent.call", {"surface": "rpc", "tool": "x"}))
            return Response("")
        case "/loop":
            return Response.from_json(await loop_probe())
        case "/rpc":
            # Through the SDK's own converters, as another version of the Worker would call.
            name, method, *args = json.loads(await request.text())
            stub = getattr(env, name.upper()).getByName(name)
            return Response.from_json({"result": await getattr(stub, method)(*args)})
    return await entry.on_fetch(request)
