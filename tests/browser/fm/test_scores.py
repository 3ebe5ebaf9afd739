"""The page's pure modules, run in Chromium: the local draw, links and scores."""

import json
import random

import pytest

from datspace_fm.decision import draw, key_of
from datspace_fm.models import SCALES, SYSTEMS, Answers
from support.listening import about, page_with_modules, reply_for

BAR = 851_762_496
EVENTS = """({ key, decision, first, count }) => {
  const { master, parts } = fm.scoreOf(key, decision);
  const bars = Array.from({ length: count }, (_, at) => parts.map(({ voices, notes }) => ({
    voices: voices(first + at),
    notes: Array.from({ length: 16 }, (_, step) => notes(first + at, step)),
  })));
  return JSON.stringify({ master, levels: parts.map(({ level }) => level), bars });
}"""


@pytest.fixture(scope="module")
def page(browser):
    return page_with_modules(browser, "fm", ["fm/draw.js", "fm/link.js", "fm/score.js"])


def events(page, system, *, key="05f4fb1a", first=BAR, count=8, **changes):
    decision = reply_for(system, **changes)["decision"]
    asked = {"key": key, "decision": decision, "first": first, "count": count}
    return json.loads(page.evaluate(EVENTS, asked))


def test_python_and_javascript_make_the_same_1000_draws(page):
    chance = random.Random(1973)
    sets = [
        [
            {"q": f"q{number:03}", "a": chance.choice("abcd")}
            for number in chance.sample(range(1, 154), chance.randint(1, 7))
        ]
        for _ in range(1000)
    ]
    script = (
        "(sets) => JSON.stringify(JSON.parse(sets).map((set) => [fm.keyOf(set), fm.draw(set)]))"
    )
    drawn = json.loads(page.evaluate(script, json.dumps(sets)))
    for chosen, (key, decision) in zip(sets, drawn, strict=True):
        answers = Answers(v=1, answers=chosen)
        assert key == key_of(answers)
        assert decision == about(draw(answers).plain())


@pytest.mark.parametrize(
    ("fragment", "count"),
    [
        ("#q001a", 1),
        ("#q007d.q006c.q005b.q004a.q003a.q002a.q001a", 7),
        ("#q008a.q007d.q006c.q005b.q004a.q003a.q002a.q001a", None),
        ("#q001a.q001b", None),
        ("#q001e", None),
        ("#q009a", None),
        ("#q001a..q002a", None),
        ("", None),
    ],
)
def test_a_link_holds_what_the_server_accepts(page, fragment, count):
    known = [f"q{number:03}" for number in range(1, 9)]
    answers = page.evaluate("([f, ids]) => fm.answersIn(f, new Set(ids))", [fragment, known])
    assert (answers and len(answers)) == count
    if answers:
        assert page.evaluate("(answers) => fm.fragmentOf(answers)", answers) == fragment


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_bar_is_the_same_whenever_a_listener_joined(page, system):
    early, late = events(page, system), events(page, system, first=BAR + 5, count=3)
    assert early["bars"][5:] == late["bars"]
    assert events(page, system, key="05f4fb20")["bars"] != early["bars"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_scale_and_rating_changes_every_system(page, system):
    scales = {str(events(page, system, scale=scale, count=64)["bars"]) for scale in SCALES}
    assert len(scales) == len(SCALES)
    for rating in ("density", "brightness", "motion"):
        low, high = (events(page, system, **{rating: level})["bars"] for level in (0.1, 0.9))
        assert low != high, rating


@pytest.mark.parametrize("system", ["sine", "pulse", "fold", "bits"])
def test_density_adds_notes_and_motion_adds_change(page, system):
    def notes(**changes):
        return [bar[0]["notes"] for bar in events(page, system, count=64, **changes)["bars"]]

    sparse, dense = (sum(len(step) for bar in notes(density=d) for step in bar) for d in (0, 1))
    assert 0 < sparse < 0.6 * dense
    frozen, restless = (len(set(map(str, notes(motion=m)))) for m in (0, 1))
    assert 4 * frozen < restless


@pytest.mark.parametrize(
    ("sigma", "hiss", "levels"),
    [(0.11, 0, [1]), (0.5, 0.02, [1]), (0.54, 0.023328, [1]), (1, 0.08, [1, 0.6])],
)
def test_doubt_brings_hiss_and_then_the_runner_up(page, sigma, hiss, levels):
    score = events(page, "fold", sigma=sigma)
    assert (score["master"]["hiss"], score["levels"]) == (pytest.approx(hiss), levels)


@pytest.mark.parametrize("system", SYSTEMS)
def test_no_station_asks_the_engine_for_an_impossible_number(page, system):
    chance = random.Random(system)
    for scale in SCALES:
        ratings = {name: chance.choice([0, 1]) for name in ("density", "brightness", "motion")}
        key = f"{chance.getrandbits(32):08x}"
        for [part] in events(page, system, key=key, scale=scale, count=32, **ratings)["bars"]:
            notes = [note for step in part["notes"] for note in step]
            for _, controls in [*part["voices"].items(), *notes]:
                # JSON turns NaN into null.
                assert all(value is not None and -1 < value < 16000 for value in controls.values())
