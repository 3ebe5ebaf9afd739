"""What 1,000 entries cost the Worker's heap."""

import json
from pathlib import Path

from large import entries, write_project

from datspace_cli.project.project import Project
from support.calls import in_parallel, rpc
from support.network import Network

HERE = Path(__file__).parent
COUNT = 1000
COMMON_WORDS = "thes ofs tos ands ins bes its thats withs fors ons ass ors bys thi ans?"


def large_project(folder):
    written = entries(COUNT, 5000)
    write_project(folder / "project", written)
    return Project(folder / "project"), written


def _probed(folder, project):
    return Network(folder, project=project).with_main(HERE / "probed_main.py")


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
    project, written = large_project(folder)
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
