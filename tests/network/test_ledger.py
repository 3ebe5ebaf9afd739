"""What enters the Ledger, what proves it, and the admin routes that write to it."""

import asyncio
import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from datspace_contract.verifier import merkle
from datspace_contract.verifier.note import Proof, VerifierKey, decode
from support.calls import (
    assert_stored_chain_holds,
    audited,
    check_signature,
    in_parallel,
    over_json,
    over_mcp,
    rpc,
)
from support.network import COMMIT, DEPLOYER, OWNER, SECRETS, bearer


def test_200_parallel_calls_are_200_events_and_hold_nothing_of_the_callers(network):
    marker, start = "marker-7f3a9c", network.settled_head()
    headers = {"user-agent": marker, "x-datspace-client": marker, "cf-connecting-ip": "192.0.2.77"}
    surfaces = [over_json, over_mcp]
    answers = in_parallel(
        200, lambda n: surfaces[n % 2](network, "search", {"query": marker}, headers)
    )
    assert all("hits" in answer for answer in answers)
    assert network.settled_head() == start + 201
    counts = Counter(json.dumps(event["data"]) for event in network.events(start)[:200])
    assert counts == {json.dumps({"surface": s, "tool": "search"}): 100 for s in ("json", "mcp")}
    assert len(assert_stored_chain_holds(network)) == start + 201
    stored = network.stored_bytes()
    assert b'"tool":"search"' in stored
    assert marker.encode() not in stored
    assert b"192.0.2.77" not in stored


def test_a_failed_call_is_logged_and_what_is_no_call_is_not(network):
    start = network.settled_head()
    for path in ("/api/nothing", "/api/transmit", "/live.json", "/ledger/checkpoint", "/llms.txt"):
        network.http.get(path)
    network.http.get("/ledger/proof/1")
    network.http.post("/api/transmit", content="not json")
    network.http.post("/mcp", json=[rpc("tools/list"), rpc("tools/call", {"name": "nothing"})])
    network.http.get("/api/work/nothing")
    assert network.settled_head() == start + 2
    assert network.events(start)[0]["data"] == {"surface": "json", "tool": "get_work"}


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET type = 'x'",
        "DELETE FROM events",
        "REPLACE INTO events SELECT * FROM events WHERE seq = 1",
        "DELETE FROM tree",
    ],
)
def test_the_tables_refuse_edits(network, statement):
    live = sqlite3.connect(f"{network.database('Ledger').as_uri()}?mode=ro", uri=True)
    with closing(live), closing(sqlite3.connect(":memory:")) as copy:
        live.backup(copy)
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            copy.execute(statement)


def test_the_type_filter_uses_its_index(network):
    query = "SELECT * FROM events WHERE type = 'deploy' AND seq < 9 ORDER BY seq DESC"
    [plan] = network.query("Ledger", f"EXPLAIN QUERY PLAN {query}")
    assert "events_by_type (type=? AND rowid<?)" in plan[-1]


def test_feeds_page_as_the_originals_do(network):
    in_parallel(101, lambda _: network.http.get("/api/graph"))
    head = network.settled_head()

    def seqs(path):
        return [event["seq"] for event in network.http.get(path).json()["events"]]

    assert seqs("/live.json") == list(range(head, head - 50, -1))
    assert seqs("/ledger.json?before=4") == [3, 2, 1]
    assert seqs("/ledger.json?before=1") == []
    for ignored in ("", "0", "-3", "x", "1.5", "9" * 40):
        assert seqs(f"/ledger.json?before={ignored}") == list(range(head, head - 100, -1))


def test_an_auditor_follows_the_ledger_as_it_grows(network):
    first = audited(network)
    head = network.settled_head()
    second = audited(network, first.trust)
    assert first.signed < second.signed == second.events == head


def test_proofs_verify_offline(network):
    head, events = network.settled_head(), network.events()
    key = VerifierKey.parse(network.http.get("/ledger/key").text)
    assert key.name == "localhost/ledger"
    for seq in (1, 2, head // 2, head):
        proof = Proof.parse(network.http.get(f"/ledger/proof/{seq}").text)
        signed = asyncio.run(proof.check(key, check_signature))
        proved = {name: events[seq - 1][name] for name in ("seq", "at", "type", "data")}
        assert (json.loads(proof.entry), proof.index, signed.size) == (proved, seq - 1, head)
    first = merkle.leaf(Proof.parse(network.http.get("/ledger/proof/1").text).entry)
    hashes = network.http.get(f"/ledger/consistency?from=1&to={head}").json()["proof"]
    assert merkle.is_consistent(1, first, head, signed.root, list(map(decode, hashes)))


@pytest.mark.parametrize(
    ("path", "status"),
    [
        *((f"proof/{seq}", 400) for seq in ("0", "-1", "x", "1.5", "1e1", "٣", "1%0A", "9" * 30)),
        ("proof/9007199254740991", 404),
        ("proof/99999999", 404),
        *((f"consistency?{q}", 400) for q in ("", "from=1", "from=0&to=1", "from=2&to=1")),
        ("consistency?from=x&to=2", 400),
        ("consistency?from=1&to=9007199254740991", 404),
    ],
)
def test_sizes_out_of_range(network, path, status):
    assert network.http.get(f"/ledger/{path}").status_code == status


def test_a_deploy_publishes_each_work_once_and_a_repeat_adds_nothing(network):
    newest, head = network.deploy(), network.settled_head()
    assert network.deploy() == {
        "apiVersion": "2026-10-30",
        "event": newest["event"],
        "published": [],
    }
    assert network.head() == head
    published = over_json(network, "get_ledger", {"type": "publish"})["events"]
    assert len(published) == 6
    for event in published:
        work = over_json(network, "get_work", {"slug": event["data"]["slug"]})
        expected = {"commit": COMMIT, "hash": work["hash"], "revision": 1, "slug": work["slug"]}
        assert event["data"] == expected


@pytest.mark.parametrize("commit", ["abc", "ABCDEF0", "abcdef0\n", 1234567, None])
def test_a_deploy_needs_a_commit(network, commit):
    reply = network.http.post("/admin/deploy", json={"commit": commit}, headers=DEPLOYER)
    assert reply.status_code == 400


def test_version_takes_either_token_and_sends_no_cors_header(network):
    for headers in (DEPLOYER, OWNER):
        reply = network.http.get("/admin/version", headers=headers)
        assert (reply.json()["worker"], reply.json()["ledger"]) == (COMMIT, COMMIT)
        assert "access-control-allow-origin" not in reply.headers
    for headers in ({}, bearer("wrong"), {"authorization": SECRETS["DEPLOY_TOKEN"]}):
        reply = network.http.get("/admin/version", headers=headers)
        assert (reply.status_code, reply.json()["error"]["code"]) == (401, "invalid_input")
        assert "access-control-allow-origin" not in reply.headers


def test_the_deploy_token_opens_three_routes_and_no_more(network):
    listed = network.http.get("/admin/nothing").json()["error"]["fix"]
    routes = listed.removeprefix("The routes are ").removesuffix(".").split(", ")
    opened = [
        route
        for route in routes
        if network.http.request(*route.split(), headers=DEPLOYER).status_code != 401
    ]
    assert len(routes) > 15
    assert opened == ["GET /admin/version", "POST /admin/deploy", "GET /admin/messages"]
