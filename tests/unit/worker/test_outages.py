"""What callers see, and what is kept, while a part is down."""

import pytest

from datspace_ai.calls.recorder import MAX_QUEUED, Recorder
from datspace_contract.ledger.events import fact
from support.calls import MESSAGE, assert_stored_chain_holds, json_call, working_examples
from support.example import CATALOG
from support.network import bearer


def stored(network):
    """From the table: a read through the Worker would send the queue itself."""
    return len(assert_stored_chain_holds(network))


def test_a_call_is_recorded_after_its_reply(network):
    start = stored(network)
    json_call(network, "get_graph")
    assert stored(network) == start
    network.pass_time(0.1)
    assert stored(network) == start + 1


def test_a_drain_that_is_killed_does_not_stop_the_next(network):
    start, network.clock.to_kill = stored(network), 1
    json_call(network, "get_profile")
    network.pass_time(3)
    assert (network.clock.to_kill, stored(network)) == (0, start)
    json_call(network, "get_profile")
    network.pass_time(1)
    assert stored(network) == start + 2


def test_with_the_ledger_down_the_content_tools_answer_and_the_queue_is_bounded(network, caplog):
    start, ledger = stored(network), network.objects.hosts["ledger"]
    ledger.is_down = True
    for name, example in working_examples(network, CATALOG).items():
        reply = json_call(network, name, example)
        assert reply.status_code == {"get_ledger": 503, "transmit": 201}.get(name, 200)
    assert network.http.get("/live.json").json()["error"]["code"] == "internal"
    assert network.owner("GET", "/admin/version")["ledger"] == "unknown"
    recorder, call = network.app.services.get(Recorder), {"surface": "json", "tool": "x"}
    for _ in range(MAX_QUEUED):
        recorder.record(fact("agent.call", call))
    assert "oldest event was dropped" in caplog.text
    ledger.is_down = False
    network.pass_time(10)
    assert stored(network) == start + 10_000


def test_an_outage_that_outlasts_a_drain_loses_nothing(network):
    start, ledger = stored(network), network.objects.hosts["ledger"]
    ledger.is_down = True
    json_call(network, "get_graph")
    network.pass_time(30)
    assert not network.clock.running, "workerd would have ended it"
    ledger.is_down = False
    json_call(network, "get_graph")
    network.pass_time(1)
    assert stored(network) == start + 2


@pytest.mark.parametrize("part", ["database", "blobs"])
def test_a_receipt_that_cannot_be_stored_is_not_promised(network, part):
    holder = bearer(network.mint("transmit")["token"])
    getattr(network.ports, part).is_down = True
    reply = json_call(network, "transmit", {"body": "x" * 40_000}, holder)
    assert (reply.status_code, "x-datspace-receipt" in reply.headers) == (503, False)
    assert network.query("D1", "SELECT * FROM invocations") == []


def test_mail_is_given_up_after_nine_tries_and_the_message_kept(network):
    network.objects.mailer.errors = ["E_DELIVERY_FAILED"] * 99
    id = json_call(network, "transmit", MESSAGE).json()["id"]
    network.pass_time(7 * 86_400)
    [message] = network.owner("GET", "/admin/messages")["messages"]
    given_up = message["delivery"]
    assert (message["id"], given_up["status"]) == (id, "failed")
    assert (given_up["attempts"], "nextAt" in given_up) == (9, False)
