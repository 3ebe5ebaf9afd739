"""What 1,000 entries cost the Worker: the CPU of its import, and its heap."""

import json
import os
from contextlib import suppress
from pathlib import Path
from statistics import median

from large import entries, write_project

from datspace_cli.project.project import Project
from support.calls import in_parallel, rpc
from support.network import PROJECT, Network
from support.snapshots import alone

HERE = Path(__file__).parent
COUNT, STARTS = 1000, 5
COMMON_WORDS = "thes ofs tos ands ins bes its thats withs fors ons ass ors bys thi ans?"


def _large(folder):
    written = entries(COUNT, 5000)
    write_project(folder / "project", written)
    return Project(folder / "project"), written


def _probed(folder, project):
    return Network(folder, project=project).with_main(HERE / "probed_main.py")


def _workerd_seconds(network):
    """The CPU that this network's workerd processes have used. A Worker's clock cannot tell."""
    ticks = 0
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            name, _, rest = stat.read_text().rpartition(") ")
            fields = rest.split()
            if "workerd" in name and int(fields[2]) == network.server.group:
                ticks += int(fields[11]) + int(fields[12])
    return ticks / os.sysconf("SC_CLK_TCK")


def import_cpu(folder):
    """From launch to the first reply, with no snapshot, less the same for a Worker of one line."""
    projects = {"large": _large(folder)[0], "default": PROJECT, "bare": PROJECT}
    networks = [alone(Network(folder / name, project=p), "ai") for name, p in projects.items()]
    (main := folder / "one-line" / "main.py").parent.mkdir()
    main.write_text("import js\nasync def on_fetch(request): return js.Response.new('')\n")
    networks[-1].configs["ai"]["main"] = str(main)
    del networks[-1].configs["ai"]["durable_objects"], networks[-1].configs["ai"]["exports"]

    def seconds(network):
        with network:
            return _workerd_seconds(network)

    starts = [[seconds(network) for network in networks] for _ in range(STARTS)]
    large, default, bare = map(median, zip(*starts, strict=True))
    large, default = large - bare, default - bare
    yield f"{COUNT:,} entries", f"{large:.2f} s against {default:.2f} s: {large / default:.2f}x"


def _costliest(written):
    """Each tool's largest answer, and MCP's own lists."""
    words = written[0].text.split()[-60:]
    calls = [
        ("get_graph", {}),
        ("list_entries", {"limit": 100}),
        ("get_ledger", {"limit": 100}),
        ("search", {"query": COMMON_WORDS, "limit": 20}),
        ("search", {"query": " ".join(words)[:200], "limit": 20}),
        ("check_skills", {"skills": words[:30]}),
    ]
    messages = [rpc("tools/call", {"name": name, "arguments": given}) for name, given in calls]
    return [*messages, rpc("resources/list"), rpc("tools/list")]


def heap(folder):
    project, written = _large(folder)
    with _probed(folder, project) as network:

        def used():
            return f"{network.http.get('/probe/memory').json()['wasm_bytes'] / 2**20:.0f} MiB"

        def get(path, **options):
            network.http.get(path, **options).raise_for_status()

        def batch(message):
            replies = network.http.post("/mcp", json=[message] * 20).raise_for_status().json()
            assert "isError" not in replies[0]["result"], json.dumps(replies[0])

        yield "after the import", used()
        network.deploy()
        in_parallel(COUNT, lambda n: get("/api/fetch", params={"id": written[n].path}), 10)
        for path in ("/llms-full.txt", "/llms.txt", "/openapi.json", "/ledger.json?limit=1000"):
            in_parallel(20, lambda n, path=path: get(path, headers={"host": f"h{n}.localhost"}), 10)
        for message in _costliest(written):
            in_parallel(10, lambda _, message=message: batch(message), 10)
        yield "after the costliest requests", used()
