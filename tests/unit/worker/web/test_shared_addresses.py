"""What one client can and cannot use up for others at its address, or in its IPv6 range."""

from unittest.mock import patch

import pytest

from datspace_ai.built_in import BUILT_IN
from datspace_contract.registry.extension import Registry
from datspace_contract.registry.routes import Route
from support.network import OWNER, bearer

LONG = {"OWNER_TOKEN": "o" * 32, "DEPLOY_TOKEN": "d" * 32}
ANSWERS = {"v": 1, "answers": [{"q": "q001", "a": "a"}]}


@pytest.fixture
def tight(memory):
    memory.ports.limiter.limits.update(AGENT_LIMIT=2, FEED_LIMIT=6, FM_LIMIT=1)
    return memory


def at(subnet, home=1):
    return {"cf-connecting-ip": f"2001:db8:{home}:{subnet}::1"}


def status(network, path, headers=None):
    return network.http.get(path, headers=headers).status_code


def test_every_route_refuses_a_client_that_is_past_its_limits(memory):
    memory.ports.limiter.limits.update(AGENT_LIMIT=0, FEED_LIMIT=0)
    for route in Registry(BUILT_IN).routes.routes:
        path = route.path.format_map(dict.fromkeys(route.fields, "1")).replace("*", "x")
        assert memory.http.request(route.method, path, content="{").status_code == 429, route
    with pytest.raises(Exception, match="limit must be one of"):
        Route("GET", "/free", print, limit=None)


@pytest.mark.parametrize(("path", "most"), [("/api/graph", 10), ("/llms.txt", 30)])
def test_a_48_has_five_times_an_addresss_limit(tight, path, most):
    replies = [tight.http.get(path, headers=at(n)) for n in range(most + 3)]
    assert [reply.status_code for reply in replies] == [200] * most + [429] * 3
    assert "/48" in replies[-1].json()["error"]["message"]
    assert status(tight, path, at(0, home=2)) == 200
    tight.pass_time(60)
    assert status(tight, path, at(0)) == 200


def test_what_one_64_is_refused_costs_its_48_nothing(tight):
    assert [status(tight, "/api/graph", at(0)) for _ in range(20)].count(200) == 2
    assert [status(tight, "/api/graph", at(n)) for n in range(1, 20)].count(200) == 8


@pytest.mark.parametrize(
    ("address", "calls"), [("192.0.2.1", 20), ("::ffff:192.0.2.1", 20), ("2001:db8::1", 24)]
)
def test_the_limiter_is_called_once_a_request_and_a_fifth_more_for_ipv6(memory, address, calls):
    limiter = memory.ports.limiter
    with patch.object(limiter, "allows", wraps=limiter.allows) as allows:
        for _ in range(20):
            status(memory, "/api/graph", {"cf-connecting-ip": address})
    assert allows.call_count == calls


def test_a_48_has_five_times_an_addresss_model_calls(tight):
    replies = [tight.http.post("/decide", json=ANSWERS, headers=at(n)) for n in range(7)]
    assert [reply.json()["reason"] for reply in replies][4:] == [
        "unavailable",
        *["rate_limited"] * 2,
    ]


def test_decide_reads_no_body_that_is_slow_to_refuse(memory):
    assert memory.http.post("/decide", json={f"k{n}": 0 for n in range(500)}).status_code == 413


def test_guesses_at_a_short_token_are_not_renewed_by_a_new_64(tight):
    guesses = [status(tight, "/admin/version", at(n) | bearer(n)) for n in range(11)]
    assert guesses == [401] * 10 + [429]
    assert status(tight, "/admin/version", at(99) | OWNER) == 429
    assert status(tight, "/admin/version", at(99, home=2) | OWNER) == 200


@pytest.mark.parametrize("flood", [None, bearer("x" * 32)])
def test_a_long_token_works_whatever_its_address_has_sent(tight, flood):
    token = bearer(tight.mint("get_graph")["token"])
    receipt = tight.http.get("/api/graph", headers=token).headers["x-datspace-receipt"]
    tight.settings.update(LONG)
    owner, deployer = map(bearer, LONG.values())
    for _ in range(8):
        last = [status(tight, path, flood) for path in ("/admin/version", "/receipts/x")]
    assert last == [429, 429]
    assert status(tight, "/admin/version", deployer) == 200
    assert status(tight, "/admin/tokens", deployer) == 429
    for headers in (owner, token):
        assert status(tight, f"/receipts/{receipt}", headers) == 200
        assert status(tight, f"/confirm/{receipt}", headers) == 200
    # It is not without a limit: it has one of its own.
    assert [status(tight, "/admin/tokens", owner) for _ in range(6)] == [200] * 5 + [429]


def test_a_token_one_character_short_keeps_the_lock_out(tight):
    tight.settings["OWNER_TOKEN"] = "o" * 31
    assert [status(tight, "/admin/version") for _ in range(3)] == [401, 401, 429]
    assert status(tight, "/admin/version", bearer("o" * 31)) == 429


def test_made_up_tokens_do_not_shut_out_a_live_one_that_this_isolate_never_saw(tight):
    first, revoked = tight.mint("get_graph"), tight.mint("get_graph")
    tight.owner("POST", f"/admin/tokens/{revoked['id']}/revoke")
    for n in range(10):
        status(tight, "/api/graph", bearer(f"dsp_{n}"))
    later = tight.mint("get_graph")
    assert status(tight, "/api/graph", bearer(first["token"])) == 200
    assert status(tight, "/api/graph", bearer(revoked["token"])) == 429
    tight.pass_time(5)
    assert status(tight, "/api/graph", bearer(later["token"])) == 200
