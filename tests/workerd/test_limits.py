"""The per-minute limits and the Inbox's, with mail through wrangler's own local binding."""

import re
import time
from collections import Counter

import pytest

from support.calls import MESSAGE, in_parallel, json_call, rpc
from support.network import DEPLOYER, OWNER, Network, bearer, eventually, new_client
from support.snapshots import alone

DAY = 86_400


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    folder, secrets = tmp_path_factory.mktemp("limited"), {"INBOX_TO": "owner@example.com"}
    with alone(Network(folder, rate_limits=True, secrets=secrets), "ai") as network:
        yield network


def send(network, headers, **fields):
    return json_call(network, "transmit", MESSAGE | fields, headers)


def statuses(replies):
    return Counter(reply.status_code for reply in replies)


def test_the_limiter_refuses_one_client_and_keeps_no_address(limited):
    client = {"cf-connecting-ip": "192.0.2.10"}
    assert send(limited, client).status_code == 201
    # More than two minutes allow, as the clock may start another on the way.
    batches = [
        limited.http.post("/mcp", json=[rpc("ping")] * 20, headers=client) for _ in range(14)
    ]
    assert [batch.status_code for batch in batches[:6]] == [200] * 6
    assert 429 in statuses(batches)
    assert limited.http.get("/api/graph", headers=new_client()).status_code == 200
    assert b"192.0.2.10" not in limited.stored_bytes()


def test_a_message_is_stored_logged_and_mailed(limited):
    reply = send(limited, new_client(), reply_to=" Zoë <a&b@münchen.example>", body=" Two\nlines ")
    id = reply.json()["id"]
    assert reply.status_code == 201
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", reply.json()["at"])
    assert "message.received" in [event["type"] for event in limited.events()[-2:]]

    def mailed():
        [newest] = limited.http.get("/admin/messages?limit=1", headers=DEPLOYER).json()["messages"]
        return newest["delivery"]["status"] == "sent" and newest

    assert eventually(mailed) == MESSAGE | {
        "id": id,
        "at": reply.json()["at"],
        "name": "Zoë",
        "reply_to": "a&b@xn--mnchen-3ya.example",
        "body": "Two\nlines",
        "surface": "json",
        "delivery": {"status": "sent", "attempts": 1},
    }
    eventually(lambda: "Subject: lantern: message from Zoë" in "\n".join(limited.log))


def test_parallel_sends_stop_at_three_and_a_delete_frees_nothing(limited):
    client = new_client()
    replies = in_parallel(10, lambda _: send(limited, client))
    assert statuses(replies) == {201: 3, 429: 7}
    id = next(reply.json()["id"] for reply in replies if reply.is_success)
    assert limited.http.delete(f"/admin/messages/{id}", headers=OWNER).status_code == 200
    assert limited.http.delete(f"/admin/messages/{id}", headers=OWNER).status_code == 404
    refused = send(limited, client)
    assert DAY - 600 < int(refused.headers["retry-after"]) <= DAY
    assert "Try again after 20" in refused.json()["error"]["fix"]


def test_an_idempotency_key_is_the_senders_own(limited):
    key = {"idempotency-key": "k1"}
    client = new_client() | key
    [id] = {reply.json()["id"] for reply in in_parallel(5, lambda _: send(limited, client))}
    assert send(limited, client, body="Another").status_code == 422
    assert send(limited, new_client() | key).json()["id"] != id
    assert send(limited, client | {"idempotency-key": "k" * 256}).status_code == 400
    others = [send(limited, client | {"idempotency-key": f"k{n}"}) for n in (2, 3, 4)]
    assert [reply.status_code for reply in others] == [201, 201, 429]
    assert send(limited, client).json()["id"] == id
    attempts = "SELECT 1 FROM mail_attempts WHERE message_id = ?"
    assert len(eventually(lambda: limited.query("Inbox", attempts, id))) == 1


def test_parallel_sends_stop_at_twenty_a_range_and_past_thirty_wait_for_the_digest(limited):
    midnight = time.time() // DAY * DAY * 1000
    [(used,)] = limited.query("Inbox", "SELECT count(*) FROM sends WHERE at >= ?", midnight)
    home = in_parallel(24, lambda n: send(limited, {"cf-connecting-ip": f"2001:db8:1:{n}::1"}))
    assert statuses(home) == {201: 20, 429: 4}
    assert statuses(in_parallel(12, lambda _: send(limited, new_client()))) == {201: 12}
    assert limited.query("Inbox", "SELECT count(*) FROM outbox WHERE kind = 'digest'") == [
        (used + 2,)
    ]
    ids, query = [], {"limit": 7}
    while query.get("before", True):
        page = limited.http.get("/admin/messages", params=query, headers=OWNER).json()
        ids += [message["id"] for message in page["messages"]]
        query["before"] = page.get("nextBefore")
    stored = limited.query("Inbox", "SELECT id FROM messages ORDER BY at DESC, id DESC")
    assert ids == [id for (id,) in stored]


def test_a_token_is_served_at_an_address_that_is_over_its_limit(limited):
    client, token = new_client(), bearer(limited.mint("get_graph")["token"])

    def only_the_token_is_served():
        limited.http.post("/mcp", json=[rpc("ping")] * 20, headers=client)
        assert limited.http.get("/api/graph", headers=client | token).status_code == 200
        return limited.http.get("/api/graph", headers=client | bearer("dsp_0")).status_code == 429

    eventually(only_the_token_is_served)
    assert limited.http.get("/api/graph", headers=client | token).status_code == 200
