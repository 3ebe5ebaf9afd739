"""A thousand WebSockets: a change's way to them all, what they cost, and the heaviest patches."""

import asyncio
import resource
import time
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from websockets.asyncio.client import connect

from datspace_cli.audit.checks.pages import find_chromium
from datspace_contract.studio.presets import PRESETS
from datspace_contract.studio.voices import VOICES
from support.browser import FLAGS, Visitor
from support.listening import Listener
from support.network import Network, new_client
from support.patches import heaviest, link_to
from support.snapshots import alone
from support.studio import played, setting

HERE = Path(__file__).parent
SOCKETS, CHANGES = 1000, 21


def _network(folder):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    return alone(Network(folder), "ai").with_main(HERE / "probed_main.py")


def _resident_mib(network):
    """Of the largest workerd that holds this network's state."""
    sizes = [0]
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if any(network.state in fd.readlink().parents for fd in (process / "fd").iterdir()):
                sizes.append(int((process / "statm").read_text().split()[1]))
        except OSError:
            continue
    return max(sizes) * resource.getpagesize() / 2**20


async def _crowd(stack, network, path):
    sockets = []
    for _ in range(SOCKETS):
        address = f"ws://127.0.0.1:{network.port}{path}"
        opening = connect(address, additional_headers=new_client(), proxy=None, ping_interval=None)
        sockets.append(await stack.enter_async_context(opening))
        await sockets[-1].recv()
    return sockets


async def _until_all_hear(sockets, cause):
    """Milliseconds from the start of the request to the last socket's message."""
    await asyncio.sleep(0.4)
    start = time.perf_counter()
    request = asyncio.create_task(asyncio.to_thread(cause))
    for socket in sockets:
        await socket.recv()
    taken = time.perf_counter() - start
    await request
    return 1000 * taken


def _spread(times):
    return f"median {median(times):.0f} ms, slowest {max(times):.0f} ms"


def listeners(folder):
    async def measure(network):
        async with AsyncExitStack() as stack:
            sockets = await _crowd(stack, network, "/studio/air")
            edit = partial(played, network, "edits", edits=[setting(swing=9)])
            times = [await _until_all_hear(sockets, edit) for _ in range(CHANGES)]
            return times, memory(network)

    def memory(network):
        heap = network.http.get("/probe/memory").json()["wasm_bytes"] / 2**20
        return _resident_mib(network), heap

    with _network(folder) as network:
        played(network, "edits", edits=[{"op": "load", "preset": "dub"}])
        played(network, "air", on=True)
        before = memory(network)
        times, after = asyncio.run(measure(network))
    yield f"a change reaches {SOCKETS:,}", _spread(times)
    for name, old, new in zip(("workerd, resident", "the wasm heap"), before, after, strict=True):
        yield name, f"{new:.0f} MiB, from {old:.0f}"


def watchers(folder):
    def appends(network):
        start = time.perf_counter()
        network.http.get("/probe/append?batches=1000&size=10").raise_for_status()
        return 10_000 / (time.perf_counter() - start)

    async def measure(network):
        async def drain(socket):
            async for _ in socket:
                pass

        async with AsyncExitStack() as stack:
            sockets = await _crowd(stack, network, "/ledger/live")
            call = partial(network.http.get, "/api/stations")
            times = [await _until_all_hear(sockets, call) for _ in range(CHANGES)]
            draining = [asyncio.create_task(drain(socket)) for socket in sockets]
            rate = median([await asyncio.to_thread(appends, network) for _ in range(3)])
        await asyncio.gather(*draining)
        return times, rate

    with _network(folder) as network:
        unwatched = median(appends(network) for _ in range(4))
        times, watched = asyncio.run(measure(network))
    yield f"a call's event reaches {SOCKETS:,}", _spread(times)
    yield "appends in tens, watched", f"{watched:,.0f}/s against {unwatched:,.0f}/s"


def audio_load(folder):
    """The time to render a patch offline, as a share of the time that it plays."""
    patches = PRESETS | {f"heaviest {voice}": heaviest(voice) for voice in VOICES}
    with Network(folder) as network, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)
        studio = Listener(Visitor(browser), network.band("studio"), reduced_motion="reduce")
        studio.page.goto(network.band("studio"))
        studio.play()
        for name, patch in patches.items():
            studio.page.goto(network.band("studio") + link_to(patch))
            studio.hear(0.1, settle=2)
            start = time.perf_counter()
            studio.hear(0.1, settle=7.9)
            yield name, f"{(time.perf_counter() - start) / 8:.0%} of a core"
