"""Parts that fail, and parts that were never set up: here there is no WEB, D1, R2 or key."""

import json
import re
from pathlib import Path

import pytest

from datspace_cli.project.toolchain import NPM_PACKAGES
from support.calls import (
    MESSAGE,
    assert_stored_chain_holds,
    audited,
    json_call,
    over_mcp,
    working_examples,
)
from support.example import CATALOG
from support.network import COMMIT, OWNER, Network, bearer, eventually, new_client
from support.snapshots import alone

SUPPORT = Path(__file__).parents[1] / "support"
ALWAYS = 10**6


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    secrets = {"INBOX_TO": "owner@example.com", "LEDGER_KEY": None, "DEPLOY_TOKEN": None}
    network = alone(Network(tmp_path_factory.mktemp("faulty"), secrets=secrets), "ai")
    del network.configs["ai"]["d1_databases"], network.configs["ai"]["r2_buckets"]
    network.with_main(SUPPORT / "faulty_main.py").stand_in("MAIL", SUPPORT / "mail_stand_in.js")
    with network:
        yield network


def faults(network, **counts):
    return network.http.get("/faults", params=counts).json()


def call_object(network, *call):
    return network.http.post("/rpc", json=call).raise_for_status().json()["result"]


def delivery(network, id):
    messages = network.http.get("/admin/messages", headers=OWNER).json()["messages"]
    return next(message["delivery"] for message in messages if message["id"] == id)


@pytest.mark.parametrize("when", ["before", "after"])
def test_an_append_that_fails_is_retried_with_no_gap_and_no_duplicate(faulty, when):
    start = faulty.settled_head()
    faults(faulty, **{when: 3})
    tools = ["list_stations", "get_profile"] * 5
    assert all(json_call(faulty, tool).status_code == 200 for tool in tools)
    eventually(lambda: faults(faulty)["queued"] == 0)
    assert faults(faulty)[when] == 0
    rows = assert_stored_chain_holds(faulty)[start:]
    assert [json.loads(row[3])["tool"] for row in rows] == tools
    eventually(lambda: any(f"injected fault: {when}" in line for line in faulty.log))


def test_with_web_down_and_no_database_the_seven_tools_work(faulty):
    assert [faulty.http.get(path).status_code for path in ("/", "/lost")] == [200, 503]
    for name, example in working_examples(faulty, CATALOG, new_client()).items():
        assert "error" not in over_mcp(faulty, name, example, new_client())
    assert faulty.http.get("/llms.txt").status_code == 200
    assert audited(faulty).trust is None


@pytest.mark.parametrize(
    ("path", "headers", "status", "needs"),
    [
        ("/ledger/checkpoint", {}, 404, "LEDGER_KEY"),
        ("/api/graph", bearer("dsp_0"), 503, "RECEIPTS"),
        ("/admin/tokens", OWNER, 503, "RECEIPTS"),
        ("/admin/version", {"authorization": "Bearer"}, 401, "DEPLOY_TOKEN"),
    ],
)
def test_a_missing_part_says_what_it_needs(faulty, path, headers, status, needs):
    reply = faulty.http.get(path, headers=headers)
    assert reply.status_code == status
    assert needs in reply.json()["error"]["fix"]


def test_failed_mail_is_retried_by_alarm_with_back_off(faulty):
    def send(body):
        message = MESSAGE | {"body": body, "name": "Ada"}
        return json_call(faulty, "transmit", message, new_client()).raise_for_status().json()["id"]

    once, always = send("fail 1"), send("fail 99")
    eventually(lambda: delivery(faulty, once) == {"status": "sent", "attempts": 2})
    waiting = eventually(lambda: (d := delivery(faulty, always))["attempts"] == 2 and d)
    assert waiting["status"] == "pending"
    assert "E_DELIVERY_FAILED" in waiting["error"]
    pause = (
        "SELECT due / 1000 - unixepoch(max(at)) FROM outbox JOIN mail_attempts USING (message_id)"
    )
    assert faulty.query("Inbox", pause)[0][0] in (7, 8)
    [line] = eventually(
        lambda: [line for line in faulty.log if "delivered" in line and once in line]
    )
    assert json.loads(re.search("{.*}", line)[0]) == {
        "from": {"email": "transmit@lantern.example", "name": "lantern"},
        "to": "owner@example.com",
        "replyTo": MESSAGE["reply_to"],
        "subject": "lantern: message from Ada",
        "text": f"fail 1\n\n---\nFrom: Ada <sender@example.com>\nSurface: json\nMessage: {once}\n"
        f"Answer in the console: https://ai.lantern.example/console/inbox/{once}",
    }
    faulty.http.delete(f"/admin/messages/{always}", headers=OWNER).raise_for_status()
    assert faulty.query("Inbox", "SELECT * FROM outbox") == []


def test_a_call_of_the_originals_worker_is_served_or_fails_and_stores_nothing(faulty):
    head, before = faulty.settled_head(), call_object(faulty, "inbox", "list", 200)
    for call in (
        ["ledger", "append", {"type": "deploy", "data": {"commit": "abcdef0"}}],
        ["ledger", "recent", {"limit": 50}],
        ["inbox", "transmit", {"message": MESSAGE, "surface": "json", "senderKey": "k"}],
    ):
        assert faulty.http.post("/rpc", json=call).status_code == 500
    assert (faulty.head(), call_object(faulty, "inbox", "list", 200)) == (head, before)
    assert call_object(faulty, "ledger", "version") == COMMIT
    spent = [call_object(faulty, "budget", "spend", "x", 1) for _ in range(2)]
    assert [(answer["ok"], answer["used"]) for answer in spent] == [(True, 1), (False, 1)]


def test_calls_queue_while_the_ledger_is_down_and_arrive_in_batches(faulty):
    start = faulty.settled_head()
    faults(faulty, down=ALWAYS)
    assert json_call(faulty, "get_ledger").status_code == 503
    faulty.http.get("/flood?count=1500")
    assert faults(faulty, down=0)["queued"] == 1501
    eventually(lambda: faults(faulty)["queued"] == 0)
    assert len(assert_stored_chain_holds(faulty)) == start + 1501


def test_the_event_loop_is_tuned_for_this_pyodide_and_keeps_its_order(faulty):
    probe = faulty.http.get("/loop").json()
    assert probe["pyodide"] == probe["writtenFor"]
    assert f"pyodide@{probe['pyodide']}" in NPM_PACKAGES
    assert probe["isTuned"] is True
    assert probe["order"] == ["first", "second", "spun", "timer", "timed out", "interrupted"]
    assert probe["tunesAnother"] is False


def test_an_object_whose_data_is_newer_than_the_code_says_so(tmp_path):
    newer = "CREATE TABLE meta (name, value); INSERT INTO meta VALUES ('schema_version', '99')"
    with alone(Network(tmp_path), "ai").seed("Inbox", newer) as network:
        reply = json_call(network, "transmit", MESSAGE, new_client())
    assert reply.status_code == 503 and "from a newer release" in reply.text


def test_an_overloaded_ledger_is_left_alone_and_then_gets_every_event(faulty):
    start = faulty.settled_head()
    faults(faulty, overloaded=ALWAYS)
    assert json_call(faulty, "list_stations").status_code == 200
    eventually(lambda: faults(faulty)["overloaded"] < ALWAYS)
    # Each of these would first send the queue.
    for reply in [faulty.http.get("/ledger.json") for _ in range(3)]:
        assert reply.status_code == 503 and 1 <= int(reply.headers["retry-after"]) <= 5
    assert faults(faulty)["overloaded"] == ALWAYS - 1
    faults(faulty, overloaded=0)
    eventually(lambda: faults(faulty)["queued"] == 0)
    assert len(assert_stored_chain_holds(faulty)) == start + 1
