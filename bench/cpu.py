"""The CPU that Cloudflare limits: that of the Worker's import, and that of each visitor's call."""

import copy
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

from cold_start import empty
from scale import COUNT, large_project

from support.calls import rpc
from support.network import PROJECT, Network
from support.snapshots import alone, from_snapshot

STARTS, WARM_CALLS = 5, 9
ONE_LINE = "import js\nasync def on_fetch(request): return js.Response.new('')\n"
# The limiter's place is taken by a Worker in the other process, so that its work is not counted.
LIMITER = """
import { WorkerEntrypoint } from "cloudflare:workers";
export default class extends WorkerEntrypoint { limit() { return { success: true }; } }
"""
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}}
SEARCH = {"name": "search", "arguments": {"query": "sound"}}
# A path to GET, or a name and the message to POST to /mcp.
CALLS = {
    **dict.fromkeys(["/api/stations", "/api/search?q=sound", "/api/entries", "/api/graph"]),
    **dict.fromkeys(["/api/fetch?id=/about", "/api/profile", "/api/skills?skills=python"]),
    **dict.fromkeys(["/llms.txt", "/openapi.json", "/ledger.json", "/ledger/checkpoint"]),
    **dict.fromkeys(["/contact/new"]),
    "MCP initialize": rpc("initialize", HELLO),
    "MCP tools/list": rpc("tools/list"),
    "MCP search": rpc("tools/call", SEARCH),
}
OPENERS = ("/api/stations", "MCP initialize", "MCP search")


def _workerd(network):
    """The /proc folder of the process that runs the Worker. wrangler's proxy is the smaller one."""
    sizes = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            name, _, rest = (process / "stat").read_text().rpartition(") ")
            if "workerd" in name and int(rest.split()[2]) == network.server.group:
                sizes[process] = int(rest.split()[21])
    return max(sizes, key=sizes.get)


def _seconds(process, threads="*"):
    """The CPU that it has used. A Worker's own clock cannot tell."""
    counters = process.glob(f"task/{threads}/schedstat")
    return sum(int(counter.read_text().split()[0]) for counter in counters) / 1e9


def import_cpu(folder):
    """From launch to the first reply, with no snapshot, less the same for a Worker of one line."""
    projects = {"default": PROJECT, "large": large_project(folder)[0]}
    networks = [alone(Network(folder / name, project=p), "ai") for name, p in projects.items()]
    bindings = set(networks[0].configs["ai"]) - {"durable_objects", "exports"}
    networks += [empty(folder / name, *bindings) for name in ("pydantic", "one-line")]
    Path(networks[-1].configs["ai"]["main"]).write_text(ONE_LINE)

    def seconds(network):
        with network:
            return _seconds(_workerd(network))

    starts = [[seconds(network) for network in networks] for _ in range(STARTS)]
    *whole, bare = map(median, zip(*starts, strict=True))
    ours, large, floor = (each - bare for each in whole)
    yield "ours, against pydantic alone", f"{ours:.2f} s against {floor:.2f} s: {ours / floor:.2f}x"
    yield f"{COUNT:,} entries", f"{large:.2f} s against {ours:.2f} s: {large / ours:.2f}x"


def _apart(folder):
    """Our Worker in one workerd, and in another all that Cloudflare does not count against it."""
    front, rest = (Network(folder / name, project=PROJECT) for name in ("front", "rest"))
    (folder / "limiter.js").write_text(LIMITER)
    rest.stand_in("LIMIT", folder / "limiter.js")
    front.configs = {"ai": (config := copy.deepcopy(front.configs["ai"]))}
    for binding in config["durable_objects"]["bindings"]:
        binding["script_name"] = config["name"]
    limits = config.pop("ratelimits")
    config["services"] += [{"binding": b["name"], "service": "stand-in-limit"} for b in limits]
    config["name"] = "front"
    del config["exports"]
    registry = "WRANGLER_REGISTRY_PATH"
    front.server.environment[registry] = rest.server.environment[registry]
    return front, rest


def _unused(network):
    """Has it start from a snapshot, and run no Python until it is called: a page is a file."""
    server = from_snapshot(network).server
    server.wait_until_ready = partial(server.wait_until_ready, "/about")
    return network


def _call_ms(network, name):
    """Until the main thread rests, so with what the call left to do after its reply."""
    process = _workerd(network)
    before = used = _seconds(process, process.name)
    message = CALLS.get(name)
    reply = network.http.post("/mcp", json=message) if message else network.http.get(name)
    reply.raise_for_status()
    while True:
        time.sleep(0.06)
        last, used = used, _seconds(process, process.name)
        if used - last < 1e-4:
            return 1000 * (used - before)


def route_cpu(folder):
    """Each start makes every call, and begins at another, as an isolate's first costs the most."""
    (front, rest), names = _apart(folder), list(CALLS)
    firsts, warm = {name: [] for name in names}, {}
    with _unused(empty(folder / "empty", "assets")) as floor:
        first, *later = (_call_ms(floor, "/api/stations") for _ in range(WARM_CALLS))
        yield "an empty Worker", f"{first:.1f} ms first of all, {median(later):.1f} ms warm"
    with rest:
        rest.deploy()
        _unused(front)
        for opener in OPENERS:
            with front:
                yield f"first of all: {opener}", f"{_call_ms(front, opener):.1f} ms"
                for name in names:
                    if name != opener:
                        firsts[name].append(_call_ms(front, name))
                if opener == OPENERS[-1]:
                    warm = {n: median(_call_ms(front, n) for _ in range(WARM_CALLS)) for n in names}
    for name in names:
        yield name, f"{median(firsts[name]):.1f} ms at first, {warm[name]:.1f} ms warm"
