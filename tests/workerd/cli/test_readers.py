"""The reader commands and the Python client, against the real Worker."""

import json
import os
import pty
import signal
import subprocess
import sys

import pytest

from datspace_cli import ApiError, Client
from datspace_contract import API_VERSION
from datspace_contract.tools import TOOLS
from support.command import COMMAND
from support.network import OWNER, eventually, new_client

PARITY = [
    ("list_stations", {}, ["ls"]),
    ("get_work", {"slug": "orchard"}, ["show", "orchard"]),
    ("get_work", {"slug": "no-such-work"}, ["show", "no-such-work"]),
    ("get_work", {"slug": "Not a/slug?"}, ["show", "Not a/slug?"]),
    ("search", {"query": "music agents", "limit": 2}, ["search", "music", "agents", "--limit=2"]),
    ("search", {"query": "zzyzx & ü"}, ["search", "zzyzx & ü"]),
    ("search", {"query": "music", "limit": 0}, ["search", "music", "--limit", "0"]),
    ("get_graph", {}, ["graph"]),
    ("get_profile", {}, ["profile"]),
    ("get_ledger", {"type": "publish", "limit": 2}, ["ledger", "--type=publish", "--limit=2"]),
    ("get_ledger", {"before": 3}, ["ledger", "--before", "3"]),
    ("get_ledger", {"type": "gossip"}, ["ledger", "--type", "gossip"]),
    ("transmit", {"reply_to": "x", "body": "Hi"}, ["transmit", "--reply-to=x", "--body=Hi"]),
    ("fetch", {"id": "/s/orchard"}, ["fetch", "/s/orchard"]),
    ("fetch", {"id": "nothing"}, ["fetch", "nothing"]),
    ("list_entries", {"kind": "work", "limit": 2}, ["entries", "--kind=work", "--limit=2"]),
    ("check_skills", {"skills": ["Kotlin", "Scala"]}, ["skills", "Kotlin,Scala"]),
    ("get_message", {"id": "1", "key": "2"}, ["get-message", "1", "--key=2"]),
    ("erase_message", {"id": "1", "key": "2"}, ["erase-message", "1", "--key=2"]),
]


def test_the_parity_table_covers_every_tool():
    assert {tool for tool, _, _ in PARITY} == set(TOOLS)


@pytest.mark.parametrize(("tool", "arguments", "words"), PARITY)
def test_mcp_json_and_the_command_agree(datspace, network, tool, arguments, words):
    spec, params = TOOLS[tool], {"name": tool, "arguments": arguments}
    body = None if spec.read_only else arguments
    over_json = network.http.request(spec.method, spec.target(arguments), json=body).json()
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    over_mcp = network.http.post("/mcp", json=call).json()["result"]
    assert {"apiVersion": API_VERSION} | json.loads(over_mcp["content"][0]["text"]) == over_json

    ran = datspace(*words, "--json", "--api", network.url)
    if error := over_json.get("error"):
        assert (ran.code, ran.out) == (1, "")
        assert ran.err == f"datspace: {error['message']}\n{error['fix']}\n"
    else:
        assert ran.json == over_json


def test_text_views(datspace, network, monkeypatch):
    monkeypatch.setenv("DATSPACE_API", f"{network.band('ai')}/")
    monkeypatch.setenv("COLUMNS", "60")
    stations = network.http.get("/api/stations").json()["stations"]
    rows = datspace("ls").out.splitlines()
    assert [row[:5] for row in rows] == [f"{s['frequency']:5.1f}" for s in stations]
    lit = [(row, s) for row, s in zip(rows, stations, strict=True) if s["status"] == "live"]
    assert len({row.index(s["summary"]) for row, s in lit}) == 1
    story = datspace("show", "orchard").out.partition("\nLinks")[0]
    assert all(f"\n{beat}" in story for beat in ("Question", "Prototype", "Finding", "Future"))
    assert max(map(len, story.splitlines())) <= 60
    assert "(bellows)\n  " in datspace("search", "SuperCollider").out
    assert datspace("search", "zzyzx").code == 0
    assert list(datspace("graph").json) == ["nodes", "edges"]
    assert network.http.get("/api/profile").json()["contact"]["email"] in datspace("profile").out
    assert "deploy" in datspace("ledger", "--type", "deploy").out
    assert datspace("show", "orchard.md").code == 1


def test_a_command_is_recorded_as_cli_and_the_library_as_json(datspace, network):
    start = network.settled_head()
    datspace("--json", "--api", network.url, "profile")
    with Client(network.url) as client:
        assert client.get_work(client.list_stations().stations[0].slug).story.question
        with pytest.raises(ApiError) as refused:
            client.search("music", limit=21)
    assert (refused.value.code, refused.value.status) == ("invalid_input", 400)
    network.settled_head()
    calls = [(e["data"]["surface"], e["data"]["tool"]) for e in network.events(start)[:2]]
    assert calls == [("cli", "get_profile"), ("json", "list_stations")]


def test_the_client_has_a_method_for_each_tool():
    assert [tool for tool in TOOLS if not hasattr(Client, tool)] == []


def test_the_npm_clients_requests(network):
    headers = new_client() | {"accept": "application/json", "x-datspace-client": "cli/0.2.0"}
    start = network.settled_head()

    def get(path):
        return network.http.get(path, headers=headers).json()

    assert {"frequency", "title", "domain", "status", "summary"} < set(
        get("/api/stations")["stations"][0]
    )
    assert {"title", "frequency", "story", "markdown", "links"} < set(get("/api/work/orchard"))
    assert set(get("/api/search?q=apple+trees&limit=1")["hits"][0]) == {"slug", "title", "snippet"}
    assert {"nodes", "edges"} < set(get("/api/graph"))
    assert {"message", "fix"} < set(get("/api/work/nothing")["error"])
    message = {"reply_to": "npm@example.com", "name": "N", "body": "From the npm client"}
    sent = network.http.post("/api/transmit", json=message, headers=headers).json()
    assert "id" in sent and "error" not in sent
    network.settled_head()
    calls = [event["data"] for event in network.events(start) if event["type"] == "agent.call"]
    assert len(calls) == 7 and {call["surface"] for call in calls} == {"cli"}


def test_transmit_takes_a_pipe_or_prompts(network):
    words = [*COMMAND, "transmit", "--api", network.url]
    piped = subprocess.check_output([*words, "--reply-to=pipe@example.com"], input="é\n2".encode())
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"typed@example.com\nTyped in\n")
    typed = subprocess.run(words, stdin=terminal, capture_output=True, check=True)
    assert b"address" in typed.stderr

    stored = network.http.get("/admin/messages", headers=OWNER).json()["messages"]
    found = {f"{m['id']}\n".encode(): (m["reply_to"], m["body"], m["surface"]) for m in stored}
    assert found[piped] == ("pipe@example.com", "é\n2", "cli")
    assert found[typed.stdout] == ("typed@example.com", "Typed in", "cli")


@pytest.mark.slow
def test_watch_misses_nothing_in_a_burst_and_adds_nothing(network, tmp_path):
    start, log = network.settled_head(), tmp_path / "watched"
    words = [*COMMAND, "watch", "--json", "--interval=0.1", "--api", network.url]

    def seen():
        return [json.loads(line)["seq"] for line in log.read_text().split("\n")[:-1]]

    with log.open("w") as file, subprocess.Popen(words, stdout=file) as watcher:
        try:
            eventually(lambda: start in seen())
            watcher.send_signal(signal.SIGSTOP)
            for _ in range(110):
                network.http.get("/api/stations")
            end = network.settled_head()
            watcher.send_signal(signal.SIGCONT)
            eventually(lambda: end in seen())
        finally:
            watcher.kill()
    assert seen()[seen().index(start) :] == list(range(start, end + 1))
    assert network.head() == start + 111


def test_ls_leaves_the_build_side_alone(network):
    words = [sys.executable, "-X", "importtime", *COMMAND[1:], "ls", "--api", network.url]
    log = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    heavy = {
        "datspace_site",
        "datspace_fm",
        "jinja2",
        "yaml",
        "capnp",
        "cryptography",
        "watchfiles",
    }
    assert "datspace_contract" in imported and not imported & heavy
