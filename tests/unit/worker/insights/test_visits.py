"""Calls by day, tool and surface: counted as they come, on the screen and in the command."""

import functools
import json
from contextlib import closing
from pathlib import Path

import pytest

from datspace_contract.core.errors import unavailable
from datspace_contract.ledger.api import LedgerApi
from datspace_objects.ledger import visits
from support.backups import restore
from support.calls import assert_stored_chain_holds, json_call, mcp_call
from support.console import signed_in, texts
from support.memory_app import MemoryNetwork
from support.memory_objects import MemorySql
from support.network import OWNER, bearer
from support.old_ledger import old_rows
from support.original_tables import EVENTS_TABLE
from support.receipts import by_json, read

DAY = 86_400
RELEASED_LEDGER = Path(__file__).parents[3] / "stored_data" / "released" / "ledger.sql"


def report(network, query=""):
    return network.owner("GET", f"/admin/visits?{query}")


def counts(rows):
    return [tuple(row.values()) for row in rows if row["calls"]]


@pytest.fixture
def visited(network):
    json_call(network, "search", {"query": "harbour"})
    json_call(network, "fetch", {"id": "work:none"})
    network.pass_time(2 * DAY)
    mcp_call(network, "search", {"query": "harbour"})
    mcp_call(network, "search")
    mcp_call(network, "fetch", {"id": "work:none"}, bearer(network.mint("fetch")["token"]))
    return network


def test_calls_and_failures_are_counted_by_day_tool_and_surface(visited):
    found = report(visited)
    assert (found["calls"], found["failed"], len(found["days"])) == (5, 3, 30)
    assert counts(found["days"]) == [("2026-11-01", 2, 1), ("2026-11-03", 3, 2)]
    assert counts(found["tools"]) == [("search", 3, 1), ("fetch", 2, 2)]
    assert counts(found["surfaces"]) == [("mcp", 3, 2), ("json", 2, 1)]
    assert report(visited) == found
    assert report(visited, "days=2")["calls"] == 3
    assert counts(report(visited, "tool=fetch&surface=json")["days"]) == [("2026-11-01", 1, 1)]


def test_the_public_ledger_does_not_tell_which_call_failed(visited):
    calls = [event["data"] for event in visited.events() if event["type"] == "agent.call"]
    assert [set(call) for call in calls[:4]] == [{"surface", "tool"}] * 4


def test_a_batch_that_is_sent_again_is_counted_once(network):
    call = ["agent.call", '{"surface":"mcp","tool":"search"}']
    for size, failed in ((2, [1]), (2, [1]), (3, [1, 2])):
        batch = "writer", 0, json.dumps([call] * size), failed
        network.wait_for(network.objects.ledger.call(LedgerApi.append_batch, *batch))
    assert counts(report(network)["tools"]) == [("search", 3, 2)]


def test_failures_wait_out_an_outage_with_their_events(network):
    network.objects.hosts["ledger"].is_down = True
    json_call(network, "get_graph")
    json_call(network, "fetch", {"id": "work:none"})
    network.pass_time(1)
    network.objects.hosts["ledger"].is_down = False
    assert counts(report(network)["tools"]) == [("fetch", 1, 1), ("get_graph", 1, 0)]


@pytest.mark.parametrize("has_landed", [False, True])
def test_a_failure_outlives_one_hiccup_of_the_ledger(network, has_landed):
    report(network)
    ledger = network.objects.hosts["ledger"].target
    append_batch = ledger.append_batch

    @functools.wraps(append_batch)
    def hiccup(*batch, **named):
        del ledger.append_batch
        if has_landed:
            append_batch(*batch, **named)
        raise unavailable("A hiccup.", "None.")

    ledger.append_batch = hiccup
    json_call(network, "fetch", {"id": "work:none"})
    network.pass_time(3)
    assert "append_batch" not in vars(ledger)
    assert counts(report(network)["tools"]) == [("fetch", 1, 1)]


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_failure_counts_once_if_its_receipt_brings_the_event(network, is_killed):
    token = network.mint("fetch")["token"]
    network.objects.hosts["ledger"].is_down = True
    id = by_json(network, "fetch", {"id": "work:none"}, token)
    if is_killed:
        network.wait_for(network.clock.cancel())
        network.restart()
    network.objects.hosts["ledger"].is_down = False
    read(network, id)
    assert counts(report(network)["tools"]) == [("fetch", 1, 1)]


def test_a_failure_during_a_restore_is_added_to_the_restored_ones(network, run, tmp_path):
    json_call(network, "fetch", {"id": "work:none"})
    report(network)
    run("export", tmp_path / "export.jsonl")
    with MemoryNetwork(settings={"RESTORE": "yes"}) as restored, restored.taking_every_request():
        for _ in range(2):
            json_call(restored, "fetch", {"id": "work:none"})
            restored.pass_time(1)
        restore(restored, tmp_path / "export.jsonl")
        assert counts(report(restored)["tools"]) == [("fetch", 3, 3)]


def test_the_counts_survive_export_and_restore(visited, run, tmp_path):
    before = report(visited)
    run("export", tmp_path / "export.jsonl")
    with MemoryNetwork(settings={"RESTORE": "yes"}) as restored, restored.taking_every_request():
        restored.pass_time(2 * DAY)
        restore(restored, tmp_path / "export.jsonl")
        assert report(restored) == before


def test_a_released_ledger_opens_and_its_calls_are_counted():
    with MemoryNetwork() as network:
        network.objects.hosts["ledger"].sql = MemorySql(RELEASED_LEDGER.read_text())
        [(calls,)] = network.query("Ledger", "SELECT count(*) FROM events WHERE type='agent.call'")
        found = report(network)
        assert calls and counts(found["days"]) == [("2026-11-01", calls, None)]
        assert "Failures were not counted" in signed_in(network).get("/console/visits").text


def test_a_long_old_ledger_is_counted_in_steps_with_no_visitor():
    calls = visits.STEP + 50
    with MemoryNetwork() as network, closing(network.sql("Ledger")) as db:
        db.executescript(EVENTS_TABLE)
        db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", old_rows(100 + calls))
        first = report(network)
        assert (first["calls"], first["counting"]) == (visits.STEP, True)
        network.pass_time(1)
        assert network.query("Ledger", "SELECT sum(calls) FROM visits") == [(calls,)]
        assert report(network)["counting"] is False


def test_appends_leave_the_screen_few_events_to_count(network):
    facts = json.dumps([["agent.call", '{"surface":"mcp","tool":"search"}']] * 300)
    for batch in range(9):
        network.wait_for(
            network.objects.ledger.call(LedgerApi.append_batch, "w", 300 * batch, facts)
        )
    [(counted,)] = network.query("Ledger", "SELECT sum(calls) FROM visits")
    assert 2700 - 1000 < counted <= 2700 == report(network)["calls"]
    assert_stored_chain_holds(network)


def test_the_screen_narrows_to_a_tool(visited):
    browser = signed_in(visited)
    assert texts(browser.get("/console/visits"), ".lede") == [
        "5 calls in 30 days, of which 3 failed."
    ]
    narrowed = browser.get("/console/visits?days=7&tool=search")
    assert texts(narrowed, ".lede") == ["3 calls to search in 7 days, of which 1 failed."]
    hostile = browser.get("/console/visits?tool=%22><b id=x>")
    assert (hostile.status_code, texts(hostile, "#x")) == (200, [])


@pytest.mark.parametrize("query", ["days=0", "days=367", "days=x", "surface=post"])
def test_a_bad_choice_is_refused(network, query):
    assert network.http.get(f"/admin/visits?{query}", headers=OWNER).status_code == 400


def test_the_command_shows_the_same(visited, run):
    assert run("visits", "--json").json["days"] == report(visited)["days"]
    lines = [line.split()[:3] for line in run("visits", "--surface", "mcp").out.splitlines()]
    assert lines[0] == ["3", "calls,", "2"]
    assert ["search", "2", "1"] in lines
