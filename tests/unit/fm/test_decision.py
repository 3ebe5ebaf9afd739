"""Answers to a model request, and a reply or a draw to a decision."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from datspace_fm.bank import Bank
from datspace_fm.clef import read_reply, request_for
from datspace_fm.decision import draw, key_of
from datspace_fm.models import RATINGS, SCALES, SYSTEMS, Answers
from support.listening import about

WRITTEN = {
    "questions": [
        {"id": f"q{n:03}", "text": f"Question {n}?", "answers": [f"{n}{a}" for a in "abcd"]}
        for n in range(1, 154)
    ]
}
BANK = Bank.model_validate(WRITTEN)


def answers(*codes):
    return Answers(v=1, answers=[{"q": code[:4], "a": code[4]} for code in codes])


def reply(systems=None, scales=None, **scores):
    choices = {"system": systems or {"fold": 1}, "scale": scales or {"dorian": 1}}
    return {
        "answers": {name: {"choice": "?", "probabilities": p} for name, p in choices.items()}
        | {name: {"score": scores.get(name, 2)} for name in ("tempo", *RATINGS)}
    }


def test_the_draw_is_the_originals(shared):
    cases = json.loads((shared / "fixtures/original/decide.json").read_text())
    assert cases
    for case in cases:
        asked, expected = Answers(**case["request"]), case["response"]
        assert key_of(asked) == expected["key"]
        drawn = draw(asked).plain()
        assert list(drawn) == list(expected["decision"])
        assert drawn == about(expected["decision"])


def test_the_order_of_answers_does_not_matter():
    one, other = answers("q001a", "q150d", "q042b"), answers("q042b", "q001a", "q150d")
    assert (key_of(one), draw(one)) == (key_of(other), draw(other))
    assert json.dumps(request_for(one, BANK)) == json.dumps(request_for(other, BANK))


def test_the_draw_and_the_shuffle_favour_no_system():
    singles = [answers(question.id + letter) for question in BANK.questions for letter in "abcd"]
    drawn = Counter(draw(single).system for single in singles)
    options = (request_for(single, BANK)["questions"]["system"]["criteria"] for single in singles)
    listed_first = Counter(next(iter(criteria)) for criteria in options)
    for counts in (drawn, listed_first):
        assert all(0.11 < counts[system] / len(singles) < 0.23 for system in SYSTEMS)


def test_the_model_reads_the_banks_wording():
    request = request_for(answers("q002d", "q001b"), BANK)
    first, second = BANK.questions[:2]
    assert request["state"]["answers"] == [
        {"question": first.text, "answer": first.answers[1]},
        {"question": second.text, "answer": second.answers[3]},
    ]
    sizes = {name: len(question["criteria"]) for name, question in request["questions"].items()}
    assert sizes == {"system": 6, "scale": 7, "tempo": 8} | dict.fromkeys(RATINGS, 5)


def test_known_options_are_renormalised_and_the_rest_dropped():
    decision = read_reply(reply({"grain": 0.3, "bits": 0.1, "polka": 0.6})).decision
    assert (decision.system, decision.sigma) == ("grain", pytest.approx(1 / 3))
    assert decision.systems == pytest.approx(
        dict.fromkeys(SYSTEMS, 0) | {"grain": 0.75, "bits": 0.25}
    )


def test_no_preference_is_a_tie_that_the_first_wins():
    decision = read_reply(reply({"fold": 0}, {"lydian": 0})).decision
    assert (decision.system, decision.scale, decision.sigma) == (SYSTEMS[0], SCALES[0], 1)


@pytest.mark.parametrize(("score", "bpm"), [(-3, 60), (0.49, 60), (0.5, 72), (2.5, 96), (99, 150)])
def test_tempo_rounds_half_up_within_its_range(score, bpm):
    assert read_reply(reply(tempo=score)).decision.bpm == bpm


def test_ratings_run_from_0_to_1():
    decision = read_reply(reply(density=-1, brightness=1, space=4, motion=9)).decision
    assert [getattr(decision, rating) for rating in RATINGS] == [0, 0.25, 1, 1]


def test_cost_follows_the_tokens_and_is_absent_without_them():
    assert read_reply(reply() | {"usage": {"input_tokens": 10**6}}).costUsd == pytest.approx(0.038)
    assert read_reply(reply()).plain().keys() == {"decision", "source"}


@pytest.mark.parametrize(
    "odd",
    [
        None,
        "fold",
        {"answers": {}},
        {"result": reply()},
        reply({"fold": 1.5}),
        reply({"fold": -0.1}),
        reply({"fold": "0.5"}),
        reply(tempo=float("nan")),
        reply(tempo=True),
        reply(space=None),
        reply() | {"usage": {"input_tokens": -1}},
    ],
)
def test_an_odd_reply_is_refused(odd):
    with pytest.raises(ValueError):
        read_reply(odd)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(SYSTEMS), st.floats(0, 1), min_size=1))
def test_any_probabilities_make_a_sound_decision(systems):
    decision = read_reply(reply(systems)).decision
    assert tuple(decision.systems) == SYSTEMS
    assert sum(decision.systems.values()) == pytest.approx(1)
    assert decision.systems[decision.system] == max(decision.systems.values())


def test_a_small_bank_has_a_house_station_of_its_own():
    small = Bank(questions=BANK.questions[:7])
    assert [answer.q for answer in small.house] == ["q001", "q002", "q003"]
    assert [answer.q for answer in BANK.house] == ["q007", "q008", "q009"]


@pytest.mark.parametrize(
    ("questions", "complaint"),
    [
        (WRITTEN["questions"][:6], "at least 7"),
        (WRITTEN["questions"][:7] * 2, "two questions have the id q001"),
        ([{**q, "answers": q["answers"][:3]} for q in WRITTEN["questions"][:7]], "at least 4"),
    ],
)
def test_a_faulty_bank_is_refused(questions, complaint):
    with pytest.raises(ValidationError, match=complaint):
        Bank(questions=questions)
