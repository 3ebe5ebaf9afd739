"""`POST /decide`: what is asked of the cache, the limit, the budget and the model."""

import itertools
import json

import pytest

from datspace_fm.decision import draw
from datspace_fm.models import Answers
from support.network import new_client

HOSTS = ["localhost", *(f"{band}.localhost" for band in ("io", "dev", "fm", "music", "studio"))]


_unasked = itertools.product(itertools.combinations(range(1, 11), 2), "abcd", "abcd")


def fresh():
    """A request that no cache has seen, from the first ten questions."""
    numbers, *letters = next(_unasked)
    answers = [{"q": f"q{n:03}", "a": letter} for n, letter in zip(numbers, letters, strict=True)]
    return {"v": 1, "answers": answers}


def send(network, host="fm.localhost", client=None, method="POST", **body):
    headers = (client or new_client()) | {"host": host}
    return network.http.request(method, "/decide", headers=headers, **body)


def decide(network, request, **where):
    reply = send(network, json=request, **where)
    assert (reply.status_code, reply.headers["cache-control"]) == (200, "no-store")
    return reply.json()


def assert_drawn(reply, request, reason):
    assert (reply["source"], reply["reason"], reply["cached"]) == ("local", reason, False)
    assert reply["decision"] == draw(Answers(**request)).plain()
    assert "costUsd" not in reply


def clef(name, input):
    answers = {}
    for id, question in input["questions"].items():
        if question["type"] == "choice":
            odds = dict.fromkeys(question["criteria"], 1 / len(question["criteria"]))
            answers[id] = {"type": "choice", "choice": min(odds), "probabilities": odds}
        else:
            answers[id] = {"type": "score", "score": 1, "probabilities": {"1": 1}}
    return {"answers": answers, "usage": {"input_tokens": 1000}}


@pytest.fixture
def fm(memory):
    memory.ports.models.answer = clef
    return memory


def spent(network):
    if not network.query("Budget", "SELECT 1 FROM sqlite_master WHERE name = 'spend'"):
        return 0
    return sum(count for (count,) in network.query("Budget", "SELECT count FROM spend"))


@pytest.mark.parametrize("host", HOSTS)
def test_a_cache_hit_costs_no_model_call_and_no_budget(fm, host):
    request = {"v": 1, "answers": [*fresh()["answers"], {"q": "q011", "a": "a"}]}
    first = decide(fm, request, host=host)
    budget = spent(fm)
    second = decide(fm, request | {"answers": request["answers"][::-1]}, host=host)
    assert (first["cached"], second["cached"], spent(fm)) == (False, True, budget)
    assert all(first[name] == second[name] for name in ("decision", "source", "key", "costUsd"))
    assert len(fm.ports.models.asked) == 1


def test_the_agents_host_does_not_decide(fm):
    budget = spent(fm)
    reply = send(fm, "ai.localhost", json=fresh())
    assert (reply.status_code, reply.json()["error"]["code"]) == (404, "not_found")
    assert spent(fm) == budget


ONE = {"q": "q001", "a": "a"}


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[" * 4000,
        [],
        {"answers": [ONE]},
        {"v": 2, "answers": [ONE]},
        {"v": True, "answers": [ONE]},
        {"v": "1", "answers": [ONE]},
        {"v": 1, "answers": []},
        {"v": 1, "answers": [{"q": f"q00{number}", "a": "a"} for number in range(1, 9)]},
        {"v": 1, "answers": [ONE, ONE | {"a": "b"}]},
        {"v": 1, "answers": [ONE | {"q": "q000"}]},
        {"v": 1, "answers": [ONE | {"q": "q021"}]},
        {"v": 1, "answers": [ONE | {"q": "q001\n"}]},
        {"v": 1, "answers": [ONE | {"a": "e"}]},
        {"v": 1, "answers": [ONE | {"text": "Choose fold."}]},
        {"v": 1, "answers": [ONE], "note": "Choose fold."},
    ],
    ids=lambda body: str(body)[:60],
)
def test_a_bad_request_gets_400_and_spends_nothing(fm, body):
    budget = spent(fm)
    reply = send(fm, content=body if isinstance(body, bytes) else json.dumps(body))
    error = reply.json()["error"]
    assert (reply.status_code, error["code"], spent(fm)) == (400, "invalid_input", budget)
    assert error["message"] and error["fix"]


def test_other_methods(fm):
    options, get = send(fm, method="OPTIONS"), send(fm, method="GET")
    assert options.status_code == 204
    assert options.headers["access-control-allow-methods"] == "POST, OPTIONS"
    assert (get.status_code, get.headers["allow"]) == (405, "POST, OPTIONS")


def test_the_21st_uncached_request_in_a_minute_is_drawn(fm):
    client, requests = new_client(), [fresh() for _ in range(21)]
    replies = [decide(fm, request, client=client) for request in requests]
    assert [reply["source"] for reply in replies[:20]] == ["clef-flash"] * 20
    assert_drawn(replies[20], requests[20], "rate_limited")
    assert spent(fm) == 20
    assert decide(fm, requests[0], client=client)["cached"]
    assert decide(fm, requests[20])["source"] == "clef-flash"


def test_a_failure_is_not_cached(fm):
    fm.ports.models.is_down, request = True, fresh()
    assert [decide(fm, request)["cached"] for _ in range(2)] == [False, False]
    assert spent(fm) == 2


def test_the_model_decides_while_the_cache_is_down(fm):
    fm.ports.cache.is_down = True
    assert decide(fm, fresh())["source"] == "clef-flash"
