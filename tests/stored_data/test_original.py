"""The original's stored data, opened by our objects."""

import json

import pytest

from datspace_contract.verifier import merkle
from datspace_contract.verifier.chain import entry
from datspace_contract.verifier.note import encode
from support import original_tables
from support.calls import MESSAGE, assert_stored_chain_holds, audited, json_call
from support.conversations import listed
from support.example import ENTRIES
from support.killed_migrations import kill_in_each_migration, open_every_store, versions
from support.lived_in import ANSWERS
from support.network import DEPLOYER, Network, eventually, new_client
from support.old_ledger import seed_old_ledger
from support.snapshots import alone

OLD_EVENTS = 60_000
OBJECTS = ("Ledger", "Inbox", "Budget")
SPENT_TODAY = "SELECT total(count) FROM spend WHERE day = date('now')"


@pytest.fixture(params=["made here", pytest.param("dumped", marks=pytest.mark.slow)])
def original(request):
    """SQL for each of the original's objects, and its reply to /ledger.json."""
    if request.param == "made here":
        return original_tables.scripts(), original_tables.ledger_reply()
    folder = request.getfixturevalue("shared") / "fixtures" / "original"
    scripts = {name: (folder / f"{name.lower()}.sql").read_text() for name in OBJECTS}
    return scripts, (folder / "ledger.json").read_text().strip()


def seeded(folder, scripts):
    network = alone(Network(folder), "ai")
    for name in OBJECTS:
        network.seed(name, scripts[name])
    return network


def assert_it_opens_verifies_and_takes_new_rows(network, ledger_reply):
    columns = ("id", "at", "name", "reply_to", "body", "surface")
    old_messages = network.query("Inbox", f"SELECT {', '.join(columns)} FROM messages ORDER BY 2")
    [(old_events,)] = network.query("Ledger", "SELECT count(*) FROM events")
    [(spent_today,)] = network.query("Budget", SPENT_TODAY)
    assert old_messages and old_events
    with network:
        assert network.http.get("/ledger.json").text == ledger_reply
        before = audited(network)
        assert before.signed == old_events
        assert json_call(network, "transmit", MESSAGE, new_client()).status_code == 201
        assert len(network.deploy()["published"]) == len(ENTRIES)
        head = network.settled_head()
        assert audited(network, before.trust).signed == head == old_events + 4 + len(ENTRIES)
        _, *messages = network.http.get("/admin/messages", headers=DEPLOYER).json()["messages"]
        assert [tuple(map(message.get, columns)) for message in messages] == old_messages[::-1]
        assert len(listed(network)) == len(old_messages) + 1
        network.http.post("/decide", json=ANSWERS).raise_for_status()
        assert network.query("Budget", SPENT_TODAY) == [(spent_today + 1,)]
    assert_stored_chain_holds(network)


def test_the_tables_open(original, tmp_path):
    scripts, ledger_reply = original
    assert_it_opens_verifies_and_takes_new_rows(seeded(tmp_path, scripts), ledger_reply)


@pytest.mark.slow
def test_the_tables_open_after_a_kill_in_each_migration(tmp_path):
    whole, killed = (seeded(tmp_path / name, original_tables.scripts()) for name in "ab")
    with whole:
        open_every_store(whole.http)
    assert kill_in_each_migration(killed, versions(whole.state)) == len(OBJECTS)
    assert_it_opens_verifies_and_takes_new_rows(killed, original_tables.ledger_reply())


@pytest.mark.slow
def test_building_the_tree_takes_appends_and_resumes_to_the_same_root_after_a_kill(tmp_path):
    network = seed_old_ledger(
        alone(Network(tmp_path, secrets={"SENDER_SALT": None}), "ai"), OLD_EVENTS
    )

    def tree_size():
        return network.query("Ledger", "SELECT count(*) FROM tree")[0][0]

    with network:
        assert network.deploy()["event"]["seq"] == OLD_EVENTS + 1
        early = network.http.get(f"/ledger/proof/{OLD_EVENTS}")
        eventually(lambda: tree_size() > OLD_EVENTS / 3)
        network.kill()
    assert (early.status_code, tree_size() < OLD_EVENTS) == (503, True)
    with network:
        # Nothing calls the Ledger: its stored alarm goes on by itself.
        eventually(lambda: tree_size() == OLD_EVENTS + 1 + len(ENTRIES), seconds=90)
        checkpoint = network.http.get("/ledger/checkpoint").text
        unsalted = json_call(network, "transmit", MESSAGE)
    tree = merkle.Frontier()
    for row in assert_stored_chain_holds(network)[: OLD_EVENTS + 1 + len(ENTRIES)]:
        tree.append(entry(*row[:4]))
    assert checkpoint.split("\n")[1:3] == [str(tree.size), encode(tree.root())]
    assert unsalted.status_code == 503
    assert "SENDER_SALT" in json.dumps(unsalted.json())
