"""The per-minute limits and the Inbox's."""

import time
from collections import Counter
from hashlib import sha256

from support.calls import MESSAGE, json_call, over_mcp, rpc
from support.network import DEPLOYER, OWNER, SECRETS, bearer, new_client

DAY = 86_400


def send(network, headers, **fields):
    return json_call(network, "transmit", MESSAGE | fields, headers)


def statuses(replies):
    return Counter(reply.status_code for reply in replies)


def test_120_a_minute_for_each_client_with_each_message_of_a_batch_counted(memory):
    client = new_client()
    assert statuses(memory.http.get("/api/graph", headers=client) for _ in range(10)) == {200: 10}
    batches = [memory.http.post("/mcp", json=[rpc("ping")] * 20, headers=client) for _ in range(6)]
    assert Counter("result" in reply for batch in batches for reply in batch.json()) == {
        True: 110,
        False: 10,
    }
    for path in ("/api/graph", "/mcp", "/receipts/x"):
        refused = memory.http.get(path, headers=client)
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "60")
        assert refused.json()["error"]["code"] == "rate_limited"
    assert memory.http.get("/api/graph", headers=new_client()).status_code == 200
    assert memory.http.get("/live.json", headers=client).status_code == 200
    memory.pass_time(60)
    assert memory.http.get("/api/graph", headers=client).status_code == 200


def test_failed_admin_attempts_are_limited_and_so_is_every_other_route(memory):
    memory.ports.limiter.limits["FEED_LIMIT"] = 200
    client = new_client()
    guesses = [memory.http.get("/admin/version", headers=client | bearer(n)) for n in range(125)]
    assert statuses(guesses) == {401: 120, 429: 5}
    assert memory.http.get("/admin/version", headers=client | DEPLOYER).status_code == 429
    assert memory.http.get("/admin/version", headers=new_client() | DEPLOYER).status_code == 200
    reads = [memory.http.get("/llms.txt", headers=client) for _ in range(80)]
    assert statuses(reads) == {200: 200 - 126, 429: 6}
    for path in ("/admin/version", "/live.json", "/ledger/key", "/llms.txt", "/confirm/x"):
        assert memory.http.get(path, headers=client | DEPLOYER).status_code == 429


def test_an_ipv6_network_is_one_sender(memory):
    replies = [send(memory, {"cf-connecting-ip": f"2001:db8::{n}"}) for n in range(4)]
    assert [reply.status_code for reply in replies] == [201, 201, 201, 429]
    assert send(memory, {"cf-connecting-ip": "2001:db8:0:1::1"}).status_code == 201


def test_over_mcp_an_identical_message_is_a_retry_for_ten_minutes(memory):
    client = new_client()
    [id] = {over_mcp(memory, "transmit", MESSAGE, client)["id"] for _ in range(5)}
    assert over_mcp(memory, "transmit", MESSAGE, new_client())["id"] != id
    assert over_mcp(memory, "transmit", MESSAGE | {"body": "Another"}, client)["id"] != id
    [(expires,)] = memory.query("Inbox", "SELECT expires FROM repeats WHERE id = ?", id)
    assert expires / 1000 - memory.clock.now() == 600
    memory.http.delete(f"/admin/messages/{id}", headers=OWNER).raise_for_status()
    assert over_mcp(memory, "transmit", MESSAGE, client)["id"] != id


def test_the_24_hours_roll_over_midnight_and_old_rows_go(memory):
    yesterdays, expired = "192.0.2.10", "192.0.2.11"
    now = memory.clock.now()
    # As the original keeps them.
    memory.sql("Inbox").execute(
        "CREATE TABLE limits (sender_key TEXT PRIMARY KEY, window_start INTEGER, count INTEGER)"
    )
    for address, at, count in [(yesterdays, now // DAY * DAY - 1, 2), (expired, now - DAY - 5, 3)]:
        day = time.strftime("%Y-%m-%d", time.gmtime(at))
        key = sha256(f"{SECRETS['SENDER_SALT']}:{day}:{address}".encode()).hexdigest()
        memory.query("Inbox", "INSERT INTO limits VALUES (?, ?, ?)", key, int(at * 1000), count)
    client = {"cf-connecting-ip": yesterdays}
    assert [send(memory, client).status_code for _ in range(2)] == [201, 429]
    assert send(memory, {"cf-connecting-ip": expired}).status_code == 201
    assert memory.query("Inbox", "SELECT * FROM sends WHERE at < ?", (now - DAY - 1) * 1000) == []
    assert memory.query("Inbox", "SELECT count FROM limits") == [(2,)]
    assert yesterdays not in "".join(memory.sql("Inbox").iterdump())
    memory.pass_time(DAY / 2)
    assert [send(memory, client).status_code for _ in range(3)] == [201, 201, 429]
