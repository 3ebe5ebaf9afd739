"""A call is repaired once, and a receipt gets one event, in parallel and across kills."""

import itertools
import random

import pytest

from datspace_ai.features.receipts import reading
from datspace_ai.features.receipts.reruns import CLAIM_SECONDS
from support.backups import assert_every_reference_holds, rows_of
from support.calls import MESSAGE
from support.interleaving import cut_short, jitter, send, together
from support.network import OWNER, bearer, new_client
from support.receipts import act, by_json, read


def failed_call(network, tool):
    return by_json(network, tool, {}, network.mint(tool)["token"])


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search", lambda n: {"query": "tide"}),
        ("transmit", lambda n: MESSAGE),
        ("transmit", lambda n: MESSAGE | {"body": f"Text {n}"}),
    ],
    ids=["a read", "one text", "differing texts"],
)
def test_of_eight_parallel_repairs_one_succeeds(network, tool, arguments):
    path = f"/receipts/{failed_call(network, tool)}/repair"
    bodies = ({"arguments": arguments(n)} for n in range(8))
    with jitter(network, random.Random(4)):
        repairs = (send(network, "POST", path, OWNER | new_client(), body) for body in bodies)
        replies = together(network, *repairs)
    assert sorted(status for status, *_ in replies) == [201, *[409] * 7]
    assert len(rows_of(network, "messages")) == (tool == "transmit")
    assert len(rows_of(network, "invocations")) == 2


def test_a_repair_that_is_killed_at_any_step_sends_one_message(network):
    refusals = set()
    for steps in itertools.count():
        id, letter = failed_call(network, "transmit"), MESSAGE | {"reply_to": f"{steps}@a.example"}
        request = "POST", f"/receipts/{id}/repair", OWNER | new_client(), {"arguments": letter}
        if cut_short(network, steps, *request):
            break
        network.pass_time(CLAIM_SECONDS)
        for arguments in (letter | {"body": "Other text"}, letter):
            reply = act(network, id, "repair", OWNER | new_client(), arguments=arguments)
            assert reply.status_code in (201, 409)
            refusals.add(reply.json().get("error", {}).get("message", "")[:14])
        assert "repaired_by" in read(network, id)["lineage"]
        assert len(rows_of(network, "messages")) == steps + 1
    assert "An interrupted" in refusals


@pytest.mark.parametrize("healer", ["reading it", "the next call"])
def test_a_receipt_that_a_kill_left_with_no_event_gets_one(network, run, healer):
    token = network.mint("search")["token"]
    for steps in itertools.count():
        assert not cut_short(network, steps, "GET", "/api/search?q=tide", bearer(token))
        if found := rows_of(network, "invocations"):
            break
    id = found[0]["id"]
    assert network.http.get(f"/confirm/{id}").status_code == 404
    if healer == "reading it":
        assert "matches its commitment" in run("receipt", id).err
    else:
        by_json(network, "search", {"query": "tide"}, token)
    assert network.http.get(f"/confirm/{id}").status_code == 200
    assert_every_reference_holds(network)


def test_an_event_that_was_only_late_is_not_appended_twice(network):
    token, ledger = network.mint("search")["token"], network.objects.hosts["ledger"]
    ledger.is_down = True
    id = by_json(network, "search", {"query": "tide"}, token)
    ledger.is_down = False
    assert read(network, id)["commitment"]["holds"] is True
    network.pass_time(30)
    assert len(assert_every_reference_holds(network)) == 1


def test_replays_past_a_page_are_counted_and_can_be_listed(network, run):
    id = by_json(network, "get_graph", {}, network.mint("get_graph")["token"])
    replays = [f"inv_{n:032x}" for n in range(reading.MAX_REPLAYS_LISTED + 2)]
    insert = "INSERT INTO invocations (id, replay_of) VALUES (?, ?)"
    network.sql("D1").executemany(insert, [(replay, id) for replay in replays])
    assert read(network, id)["lineage"] == {"replayed_by": replays[:-2], "more_replays": 2}
    assert f"and by 2 more: add --replays-after {replays[-3]}" in run("receipt", id).out
    rest = run("receipt", id, "--replays-after", replays[-3], "--json").json
    assert rest["lineage"] == {"replayed_by": replays[-2:]}
