"""The Ledger under parallel calls, its tables on disk, and what proves it."""

import asyncio
import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from datspace_contract.verifier import Broken, merkle
from datspace_contract.verifier.note import Proof, VerifierKey, decode
from support.calls import (
    assert_stored_chain_holds,
    audited,
    check_signature,
    in_parallel,
    over_json,
    over_mcp,
)
from support.damage import DAMAGE, UNGUARD
from support.network import Network
from support.old_ledger import old_rows, seed_old_ledger
from support.snapshots import alone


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
    "path", ["proof/9007199254740991", "consistency?from=1&to=9007199254740991"]
)
def test_the_largest_safe_integer_crosses_to_the_object(network, path):
    assert network.http.get(f"/ledger/{path}").status_code == 404


@pytest.mark.slow
def test_damaged_rows_are_served_by_workerd_and_the_first_is_named(tmp_path):
    network = seed_old_ledger(alone(Network(tmp_path), "ai"), 100)
    changes = [
        f"UPDATE events SET {change} WHERE seq = {100 - at};" for at, change in enumerate(DAMAGE)
    ]
    first = 101 - len(DAMAGE)
    with network.seed("Ledger", UNGUARD + "".join(changes)):
        sound = [hash for *_, hash in old_rows(100)]
        assert [event["hash"] for event in network.events()][: first - 1] == sound[: first - 1]
        assert len(network.http.get("/live.json").json()["events"]) == 50
        assert len(over_mcp(network, "get_ledger", {"limit": 50})["events"]) == 50
        assert network.deploy()["published"]
        with pytest.raises(Broken) as caught:
            audited(network)
        assert caught.value.seq == first


@pytest.mark.slow
def test_a_page_with_over_2_mb_of_damage_is_served(tmp_path):
    network = seed_old_ledger(alone(Network(tmp_path), "ai"), 1000)
    change = "UPDATE events SET data = hex(zeroblob(4000)) WHERE seq >= 200"
    with network.seed("Ledger", UNGUARD + change):
        page = network.http.get("/ledger.json?limit=1000").raise_for_status().text
        assert len(json.loads(page, parse_constant=pytest.fail)["events"]) == 1000
        with pytest.raises(Broken) as caught:
            audited(network)
        assert caught.value.seq == 200
