"""`POST /decide` in workerd, with rate limits on and a stand-in behind the AI binding."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from datspace_fm.decision import draw
from datspace_fm.models import Answers, Decided
from support import example
from support.listening import about
from support.network import ROOT, Network, new_client
from support.snapshots import alone

BUDGET, LEFT = 20_000, 50
FAULTS = ["throws", "stalls", "nothing", "null", "prose", "stream", "wrapped", "partial", "nan"]
FAULTY = dict(zip(FAULTS, example.CONTENT.bank.questions[-len(FAULTS) :], strict=True))
_unasked = itertools.product(itertools.combinations(range(1, 11), 2), "abcd", "abcd")


def fresh():
    """A request that no cache has seen, from the first ten questions."""
    numbers, *letters = next(_unasked)
    answers = [{"q": f"q{n:03}", "a": letter} for n, letter in zip(numbers, letters, strict=True)]
    return {"v": 1, "answers": answers}


@pytest.fixture(scope="module")
def fm(tmp_path_factory):
    network = alone(Network(tmp_path_factory.mktemp("fm"), rate_limits=True), "ai")
    network.stand_in("AI", ROOT / "tests/support/model_stand_in.js")
    faults = {question.text: fault for fault, question in FAULTY.items()}
    network.configs["stand-in-ai"]["vars"] = {"FAULTS": faults}
    network.seed(
        "Budget",
        f"""CREATE TABLE spend (name TEXT, day TEXT, count INTEGER, PRIMARY KEY (name, day));
        INSERT INTO spend VALUES ('clef-flash', date('now'), {BUDGET - LEFT}),
                                 ('clef-flash', date('now', '+1 day'), {BUDGET - LEFT});""",
    )
    with network:
        # The Budget's cold start can outlast its deadline on a busy machine.
        assert any(decide(network, fresh())["source"] == "clef-flash" for _ in range(5))
        yield network


def decide(network, request):
    headers = new_client() | {"host": f"fm.localhost:{network.port}"}
    reply = network.http.post("/decide", json=request, headers=headers)
    assert (reply.status_code, reply.headers["cache-control"]) == (200, "no-store")
    return reply.json()


def spent(network):
    [(count,)] = network.query("Budget", "SELECT count FROM spend WHERE day = date('now')")
    return count


def model_calls(network):
    """The stand-in's count of its calls, this one included."""
    return decide(network, fresh())["inputTokens"]


def assert_drawn(reply, request, reason):
    assert (reply["source"], reply["reason"], reply["cached"]) == ("local", reason, False)
    assert reply["decision"] == about(draw(Answers(**request)).plain())
    assert "costUsd" not in reply


@pytest.mark.slow
def test_the_model_decides(fm):
    before = time.time() * 1000
    reply = decide(fm, fresh())
    assert reply.pop("apiVersion") == "2026-10-30"
    decided = Decided(**reply)
    assert (decided.source, decided.cached, "reason" in reply) == ("clef-flash", False, False)
    assert decided.costUsd == pytest.approx(decided.inputTokens * 0.038e-6)
    assert before - 1000 < decided.serverTime < time.time() * 1000 + 1000
    chosen = decided.decision
    assert (chosen.system, chosen.scale, chosen.bpm) == ("sine", "wholetone", 120)
    assert (chosen.density, chosen.sigma) == (0.75, pytest.approx(0.2))


@pytest.mark.slow
def test_a_cache_hit_costs_no_model_call_and_no_budget(fm):
    request = {"v": 1, "answers": [*fresh()["answers"], {"q": "q011", "a": "a"}]}
    first = decide(fm, request)
    budget = spent(fm)
    second = decide(fm, request | {"answers": request["answers"][::-1]})
    assert (first["cached"], second["cached"], spent(fm)) == (False, True, budget)
    assert all(first[name] == second[name] for name in ("decision", "source", "key", "costUsd"))
    assert model_calls(fm) == first["inputTokens"] + 1


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.slow
def test_a_failing_model_is_replaced_by_the_draw(fm, fault):
    request, budget = {"v": 1, "answers": [{"q": FAULTY[fault].id, "a": "a"}]}, spent(fm)
    assert_drawn(decide(fm, request), request, "unavailable")
    assert spent(fm) == budget + 1


# Last, because it leaves the network no budget.
@pytest.mark.slow
def test_parallel_requests_never_overspend(fm):
    remembered = fresh()
    assert decide(fm, remembered)["source"] == "clef-flash"
    left = BUDGET - spent(fm)
    requests = [fresh() for _ in range(left + 20)]
    with ThreadPoolExecutor(16) as pool:
        replies = list(pool.map(lambda request: decide(fm, request), requests))
    refused = [pair for pair in zip(replies, requests, strict=True) if "reason" in pair[0]]
    assert (len(refused), spent(fm)) == (20, BUDGET)
    for reply, request in refused:
        assert_drawn(reply, request, "over_budget")
    assert decide(fm, remembered)["cached"]
