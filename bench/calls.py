"""Calls a second, beside the JavaScript baseline; and memory after many of them."""

import json
import re
import subprocess
import time
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import quote

from datspace_site.loading.content import load
from support.calls import in_parallel, json_call, mcp_call, rpc
from support.network import OWNER, PROJECT, ROOT, Network, bearer
from support.snapshots import alone

HERE = Path(__file__).parent
PASSES, SECONDS = 11, 5
CONTENT = load(ROOT)
# What the network's own cases search for first, or else its first work.
QUERIES = [case.input["query"] for case in CONTENT.cases if "query" in case.input]
WORD = QUERIES[0] if QUERIES else CONTENT.works[0].title
CALLS = {
    "/api/stations": None,
    f"/api/search?q={quote(WORD)}": None,
    "/mcp": json.dumps(rpc("tools/call", {"name": "list_stations", "arguments": {}})),
}
TRANSPORT_HEADERS = ("content-encoding", "content-length", "transfer-encoding")
MIXED = [
    ("list_stations", {}),
    ("get_work", {"slug": CONTENT.works[0].slug}),
    ("get_work", {"slug": "nothing"}),
    ("search", {"query": WORD}),
    ("search", {"query": ""}),
    ("get_profile", {}),
    ("get_ledger", {"limit": 5}),
]


def baseline(folder, replies):
    network = Network(folder)
    ours = network.configs["ai"]
    config = {name: ours[name] for name in ("compatibility_date", "ratelimits")}
    network.configs = {
        "baseline": config
        | {
            "name": "baseline",
            "main": str(HERE / "baseline.js"),
            "compatibility_flags": ["nodejs_compat"],
            "durable_objects": {"bindings": ours["durable_objects"]["bindings"][:1]},
            "exports": {"Ledger": ours["exports"]["Ledger"]},
            "vars": {"REPLIES": replies},
        }
    }
    return network


def quiet_head(network):
    head = None
    while head != (head := network.head()):
        time.sleep(0.3)
    return head


def rate(network, path, expected, seconds=SECONDS):
    """Replies that were right, and whose calls reached the Ledger, a second."""
    before = quiet_head(network)
    command = ["wrk", "-t1", "-c10", f"-d{seconds}s", "-s", HERE / "check_replies.lua"]
    command += [f"http://127.0.0.1:{network.port}{path}", "--", expected]
    out = subprocess.check_output(command + [CALLS[path]] * bool(CALLS[path]), text=True)
    right, _, micros = map(int, re.search(r"counted (\d+) (\d+) (\d+)", out).groups())
    network.log.clear()
    return min(right, quiet_head(network) - before) / micros * 1e6


def tracing(network, is_on):
    network.server.environment["X_LOCAL_OBSERVABILITY"] = str(is_on).lower()
    return network


def traced_throughput(folder):
    """With wrangler's local trace store, which is on by default and off in `datspace dev`."""
    return throughput(folder, is_traced=True)


def without_router(folder):
    """With `[assets]`, wrangler runs Cloudflare's router Worker in front, on the same thread."""
    network = Network(folder, project=PROJECT)
    del network.configs["ai"]["assets"]
    return network


def reply_to(network, path):
    url, body = f"http://127.0.0.1:{network.port}{path}", CALLS[path]
    headers = {"content-type": "application/json"}
    reply = network.http.request("POST" if body else "GET", url, content=body, headers=headers)
    kept = {k: v for k, v in reply.headers.items() if k not in TRANSPORT_HEADERS}
    return {"body": reply.raise_for_status().text, "headers": kept}


def compared(ours, others):
    low, ratio, high = quantiles(x / y for x, y in zip(ours, others, strict=True))
    spread = f"quartiles {low:.2f} and {high:.2f}"
    return f"{median(ours):.0f}/s against {median(others):.0f}/s: {ratio:.2f}x ({spread})"


def throughput(folder, is_traced=False):
    with (
        tracing(Network(folder / "ours", project=PROJECT), is_traced) as ours,
        tracing(without_router(folder / "bare"), is_traced) as bare,
    ):
        replies = {path.partition("?")[0]: reply_to(ours, path) for path in CALLS}
        with tracing(baseline(folder / "baseline", replies), is_traced) as other:
            for path in CALLS:
                # A reply can name its origin, so each of ours has its own.
                expected = {n: n.folder / "expected" for n in (ours, other, bare)}
                for network, file in expected.items():
                    file.write_text(reply_to(bare if network is bare else ours, path)["body"])
                    rate(network, path, file, seconds=8)  # until V8 has compiled the hot paths
                passes = [[rate(n, path, expected[n]) for n in expected] for _ in range(PASSES)]
                as_shipped, others, like_for_like = zip(*passes, strict=True)
                yield path, compared(as_shipped, others)
                yield f"{path}, neither behind a router", compared(like_for_like, others)


def memory(folder):
    with alone(Network(folder, project=PROJECT), "ai").with_main(
        HERE / "probed_main.py"
    ) as network:
        wanted = {"label": "bench", "scope": ["search"]}
        minted = network.http.post("/admin/tokens", json=wanted, headers=OWNER).json()

        def call(number):
            tool, arguments = MIXED[number % len(MIXED)]
            headers = bearer(minted["token"]) if number % 101 == 0 else None
            (mcp_call if number % 2 else json_call)(network, tool, arguments, headers)

        for done in range(10_000, 50_001, 10_000):
            in_parallel(10_000, call, workers=10)
            quiet_head(network)
            used = network.http.get("/probe/memory").json()
            used["wasm_bytes"] = f"{used['wasm_bytes'] / 2**20:.0f} MiB"
            yield f"after {done:,} calls", ", ".join(f"{k} {v}" for k, v in used.items())
