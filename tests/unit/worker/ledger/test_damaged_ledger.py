"""A damaged row is served, so that a verifier can name it. It never passes for an outage."""

import json
import sqlite3

import pytest

from datspace_contract.verifier import Broken
from support.calls import audited, over_json, over_mcp
from support.damage import DAMAGE, UNGUARD
from support.logs import grow


@pytest.fixture
def ledger(memory):
    memory.deploy()
    return memory


def damage(network, script):
    network.sql("Ledger").executescript(UNGUARD + script)
    network.objects.hosts["ledger"].restart()


def fault_in(network, kept=None):
    with pytest.raises(Broken) as caught:
        audited(network, kept)
    return caught.value


def read_strictly(network, path):
    text = network.http.get(path).raise_for_status().text
    return json.loads(text, parse_constant=pytest.fail)["events"]


def test_whatever_the_damage_the_row_is_served_and_named(ledger):
    kept, sound = audited(ledger).trust, ledger.events()[:4]
    ledger.sql("Ledger").execute("CREATE TABLE sound AS SELECT * FROM events WHERE seq = 3")
    for change in DAMAGE:
        damage(ledger, f"UPDATE events SET {change} WHERE seq = 3")
        served = read_strictly(ledger, "/ledger.json?before=5")[::-1]
        assert [e == s for e, s in zip(served, sound, strict=True)] == [True, True, False, True]
        assert over_json(ledger, "get_ledger", {"before": 4})["events"][0] == served[2], change
        assert fault_in(ledger, kept).seq == 3, change
        damage(ledger, "DELETE FROM events WHERE seq = 3; INSERT INTO events SELECT * FROM sound")


@pytest.mark.parametrize("change", ["data = 'tampered'", "data = 'null'", "hash = x'00ff'"])
def test_with_every_row_damaged_and_the_tree_emptied_the_network_goes_on(ledger, change):
    kept, head = audited(ledger).trust, ledger.head()
    damage(ledger, f"UPDATE events SET {change}; DELETE FROM tree")
    assert len(read_strictly(ledger, "/live.json")) == head
    assert len(over_mcp(ledger, "get_ledger", {"limit": 3})["events"]) == 3
    assert ledger.deploy("abcdef1")["event"]["seq"] > head
    assert ledger.http.get("/ledger/proof/2").status_code == 200
    assert fault_in(ledger).seq == fault_in(ledger, kept).seq == 1


@pytest.mark.parametrize("value", ["hex(zeroblob(300))", "printf('%.400c', char(1))"])
def test_a_page_of_more_damage_than_one_value_holds_is_served(ledger, value):
    grow(ledger, 1000)
    sound = ledger.events()[:19]
    changes = ", ".join(f"{name} = {value}" for name in ("at", "type", "data", "prev_hash", "hash"))
    damage(ledger, f"UPDATE events SET {changes} WHERE seq >= 20")
    ledger.sql("Ledger").setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2_000_000)
    served = read_strictly(ledger, "/ledger.json?limit=1000&before=1001")[::-1]
    assert len(served) == 1000 and served[:19] == sound
    assert fault_in(ledger).seq == 20


def test_data_that_is_no_object_is_given_as_its_text(ledger):
    damage(ledger, "UPDATE events SET data = 'tampered' WHERE seq = 2")
    assert ledger.events()[1]["data"] == {"damaged": "tampered"}


@pytest.mark.parametrize("seq", [0, -5, 10**12, 2**62])
def test_a_row_that_is_renumbered_is_missed(ledger, seq):
    damage(ledger, f"UPDATE events SET seq = {seq} WHERE seq = 3")
    assert "events" in over_json(ledger, "get_ledger", {"limit": 100})
    assert fault_in(ledger).seq == min(seq, 3)


@pytest.mark.parametrize("change", ["DELETE FROM tree", "UPDATE tree SET hashes = 'x'"])
def test_a_lost_row_of_the_tree_is_worked_out_again(ledger, change):
    kept = audited(ledger).trust
    damage(ledger, f"{change} WHERE seq IN (4, 7, 8)")
    assert audited(ledger).trust == kept
    ledger.deploy("abcdef1")
    assert audited(ledger, kept).signed == ledger.head()


def test_an_event_that_is_gone_from_both_tables_stops_the_signing_alone(ledger):
    head = ledger.head()
    peak = 1 << head.bit_length() - 1
    damage(ledger, "".join(f"DELETE FROM {t} WHERE seq = {peak};" for t in ("events", "tree")))
    assert ledger.deploy("abcdef1")["event"]["seq"] == head + 1
    for path in ("checkpoint", "proof/1", f"consistency?from=1&to={head}"):
        said = ledger.http.get(f"/ledger/{path}").json()["error"]["message"]
        assert said == f"The Ledger is damaged: event {peak} is missing."
    assert fault_in(ledger).seq == peak


def test_a_missing_event_is_not_given_its_neighbours_proof(ledger):
    damage(ledger, "DELETE FROM events WHERE seq = 3")
    assert "event 3 is missing" in ledger.http.get("/ledger/proof/3").json()["error"]["message"]
