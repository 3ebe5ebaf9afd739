"""A token's own limits, for people who share one address. All requests here come from one."""

from unittest.mock import patch

import pytest

from support.calls import MESSAGE, json_call, rpc
from support.network import bearer


@pytest.fixture
def tight(memory):
    memory.ports.limiter.limits.update(AGENT_LIMIT=3, TOKEN_LIMIT=5, FEED_LIMIT=20)
    return memory


def holder(network, **more):
    return bearer(network.mint("get_graph", "transmit", **more)["token"])


def served(network, headers=None, tries=10):
    """How many pings are answered. A ping is answered whatever token it bears."""
    replies = [network.http.post("/mcp", json=rpc("ping"), headers=headers) for _ in range(tries)]
    return sum(reply.is_success for reply in replies)


def counting_reads(network):
    database = network.ports.database
    return patch.object(database, "batch", wraps=database.batch)


def test_tokens_and_the_address_do_not_use_each_other_up(tight):
    first, second = holder(tight), holder(tight)
    assert [served(tight, headers) for headers in (first, None, second)] == [5, 3, 5]
    assert "TOKEN_LIMIT" in tight.http.get("/api/graph", headers=first).json()["error"]["fix"]
    assert "AGENT_LIMIT" in tight.http.get("/api/graph").json()["error"]["fix"]
    assert tight.http.options("/mcp").status_code == 204
    tight.pass_time(60)
    assert tight.http.get("/api/graph", headers=first).status_code == 200


def test_each_message_of_a_batch_counts_against_the_token_with_one_read(tight):
    headers = holder(tight)
    with counting_reads(tight) as reads:
        replies = tight.http.post("/mcp", json=[rpc("ping")] * 8, headers=headers).json()
    assert ["result" in reply for reply in replies] == [True] * 5 + [False] * 3
    assert (reads.call_count, served(tight)) == (1, 3)


def test_a_dead_token_is_counted_against_the_address_at_once(tight):
    expiring, minted = holder(tight, expires_in=60), tight.mint("get_graph")
    revoked = bearer(minted["token"])
    assert served(tight, expiring, 1) + served(tight, revoked, 1) == 2
    tight.owner("POST", f"/admin/tokens/{minted['id']}/revoke")
    tight.pass_time(60)
    assert [served(tight, headers) for headers in (expiring, revoked, None)] == [3, 0, 0]


def test_made_up_tokens_gain_nothing_and_cause_few_reads(tight):
    known = holder(tight)
    assert served(tight, known, 1) == 1
    tight.pass_time(60)
    with counting_reads(tight) as reads:
        assert sum(served(tight, bearer(f"dsp_{n}"), 1) for n in range(100)) == 3
    # A look-up each while FEED_LIMIT lasts, and then one list of the live tokens.
    assert reads.call_count == 21
    with counting_reads(tight) as reads:
        assert served(tight, known, 50) == 5
    assert reads.call_count == 5


def test_a_request_with_no_token_of_ours_reads_nothing(tight):
    with counting_reads(tight) as reads:
        assert served(tight, None, 1) + served(tight, bearer("a-gateways-own")) == 3
    assert reads.call_count == 0


def test_with_the_database_down_the_address_is_counted(tight):
    headers = holder(tight)
    tight.ports.database.is_down = True
    assert served(tight, headers) == 3


def test_a_neighbours_wrong_guesses_do_not_lock_a_token_out(tight):
    headers = holder(tight)
    receipt = tight.http.get("/api/graph", headers=headers).headers["x-datspace-receipt"]
    guesses = [tight.http.get("/admin/version", headers=bearer(n)) for n in range(4)]
    assert guesses[-1].status_code == 429
    assert tight.http.get(f"/receipts/{receipt}", headers=headers).status_code == 200


def test_a_token_is_a_sender_of_its_own(memory):
    for headers in (holder(memory), None, holder(memory)):
        replies = [json_call(memory, "transmit", MESSAGE, headers) for _ in range(4)]
        assert [reply.status_code for reply in replies] == [201, 201, 201, 429]
