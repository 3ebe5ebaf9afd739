"""A model's reviews, run by the owner."""

import json
import re

import pytest

from datspace_ai.features.reviews import chat
from datspace_ai.features.reviews.reviewer import MAX_REVISED, MAX_SHOWN
from datspace_site.loading.content import load
from support import example
from support.calls import over_json
from support.memory_app import MemoryNetwork
from support.network import OWNER
from support.reviewing import GOOD, RELEASED, as_choices, keep, review, shown
from support.small_project import entry, project


@pytest.fixture
def model(network):
    network.ports.models.answer = review
    return network.ports.models


@pytest.mark.parametrize(
    ("slug", "kinds", "calls"),
    [
        ("orchard", ["work"], 1),
        ("harbour", ["work", "revision", "page", "page"], 7),
        ("bellows", ["work", *["revision"] * 2, *["page"] * 4], 13),
    ],
)
def test_a_failing_review_yields_drafts_and_stops_at_its_bound(
    network, run, model, tmp_path, slug, kinds, calls
):
    work = over_json(network, "get_work", {"slug": slug})
    reviews = run("review", slug, "--out", tmp_path / "drafts", "--json").json["reviews"]
    assert [review["of"] for review in reviews] == kinds
    assert {review["by"] for review in reviews} == {"model"}
    assert (len(model.asked), shown(model.asked[0])) == (calls, work)
    assert network.query("Budget", "SELECT sum(count) FROM spend") == [(calls,)]
    assert run("reviews", "--limit", len(kinds), "--json").json["reviews"] == reviews[::-1]
    drafts = [path.read_text() for path in tmp_path.rglob("*.md")]
    assert len(drafts) == len(kinds) - 1
    for draft in drafts:
        assert re.match("> Drafted by a model, @cf/.* No person has checked it", draft)
        assert "\x1b" not in draft
    assert over_json(network, "get_work", {"slug": slug}) == work


def test_nonsense_from_the_model_is_not_kept_as_a_review(network, run, model):
    before = network.owner("GET", "/admin/reviews")
    assert "not what was asked for" in run("review", "rain-radio", code=1).err
    assert network.owner("GET", "/admin/reviews") == before


def test_a_spent_budget_calls_no_model(network, run, model):
    run("review", "orchard")
    network.query("Budget", "UPDATE spend SET count = 97")
    cut_short = json.loads(run("review", "bellows", "--json", code=1).out)
    assert (len(cut_short["reviews"]), "spent" in cut_short["stopped"]) == (2, True)
    refused = network.http.post("/admin/reviews", json={"slug": "orchard"}, headers=OWNER)
    assert (refused.status_code, len(model.asked)) == (429, 1 + 3)
    assert 0 < int(refused.headers["retry-after"]) <= 86_400


def test_each_named_model_reviews_whichever_shape_it_answers_in(network, run, model):
    network.settings["REVIEW_MODEL"] = "@cf/older, @cf/newer,@cf/older"
    reviews = run("review", "harbour", "--json").json["reviews"]
    for name in ("@cf/older", "@cf/newer"):
        own = [(r["of"], r["clarity_score"], r["passed"]) for r in reviews if r["model"] == name]
        assert own == [("work", 3, False), ("revision", 7.5, True), *[("page", 7.5, True)] * 2]
    asked = model.asked[0]["response_format"]["json_schema"]
    assert asked["name"]
    assert "clarity_score" in asked["required"] == asked["schema"]["required"]
    assert "Clarity 7.5" in run("review", "orchard", "--model", "@cf/newer-too").out
    network.settings["REVIEW_MODEL"] = "a b c d e"
    assert "names 5 models" in run("review", "orchard", code=1).err


def test_one_model_s_failure_does_not_stop_another(network, run, model):
    model.answer = lambda name, input: {} if name == "broken" else review(name, input)
    done = run("review", "orchard", "--model", "broken", "--model", "sound", code=1)
    assert "orchard passes" in done.out
    assert "broken: The model's reply was not" in done.err


@pytest.mark.parametrize(
    "reply",
    [
        {"response": GOOD},
        {"response": json.dumps(GOOD), "usage": {"completion_tokens": 40}},
        {"response": f"<think>{{hm}}</think>\n```json\n{json.dumps(GOOD)}\n```"},
        as_choices(json.dumps(GOOD)),
        as_choices(json.dumps(GOOD)) | {"response": None},
        json.dumps(GOOD),
    ],
)
def test_the_scores_are_found_in(reply):
    assert chat.json_in(reply) == GOOD


@pytest.mark.parametrize(
    "reply",
    [
        as_choices(None),
        as_choices("Half a", "length"),
        {"response": "Half a", "usage": {"completion_tokens": chat.MAX_TOKENS}},
        {"response": "<think>It never ends"},
        {"choices": []},
        {"choices": ["text"]},
        None,
    ],
)
def test_no_draft_is_found_in(reply):
    with pytest.raises(ValueError, match=r"no text|^$"):
        chat.text_in(reply)


def test_a_draft_keeps_its_own_blocks_of_code():
    draft = "```\nmake\n```\n\nThen:\n\n```\nmake test\n```"
    assert chat.text_in({"response": draft}) == draft


@pytest.mark.parametrize(
    ("name", "id", "drafts"),
    [
        ("notes", "page:notes", {"revision", "page"}),
        ("page:about", "page:about", {"revision", "page"}),
        ("cv", "cv", {"page"}),
    ],
)
def test_any_entry_is_reviewed(network, run, model, name, id, drafts):
    first, *rest = run("review", name, "--json").json["reviews"]
    assert (first["entry"], first["of"]) == (id, "entry")
    assert shown(model.asked[0])["markdown"] == example.CATALOG.entry(id).body
    assert {each["of"] for each in rest} == drafts
    run("review", "orchard")
    assert run("reviews", "--entry", name, "--json").json["reviews"] == [*rest[::-1], first]


def test_shared_slugs_and_long_entries(tmp_path):
    files = {
        "posts/twin.md": entry("A", "word " * (MAX_REVISED // 4)),
        "pages/twin.md": entry("B", "word " * (MAX_SHOWN // 4)),
    }
    with MemoryNetwork(load(project(tmp_path, files)).network) as network:
        network.ports.models.answer = review
        refused = network.http.post("/admin/reviews", json={"slug": "twin"}, headers=OWNER)
        assert refused.json()["error"]["fix"] == "Name one of post:twin, page:twin."
        for id, is_partial in [("post:twin", False), ("page:twin", True)]:
            reviews = network.owner("POST", "/admin/reviews", {"slug": id})["reviews"]
            assert ("partial" in reviews[0]) == is_partial
            assert "revision" not in {each["of"] for each in reviews}


def test_a_released_review_opens_and_is_found_by_the_start_of_its_id(network, run):
    keep(network, RELEASED, RELEASED | {"id": "rev_0011ffffffffffff", "slug": "gone"})
    opened = RELEASED | {"entry": "work:harbour"}
    assert run("reviews", "--entry", "harbour", "--json").json["reviews"] == [opened]
    assert "harbour fails (JSON 8, English 6)\n  rev_00112233," in run("reviews").out
    found = run("review", "--show", "00112", "--json").json
    assert (found["review"], found["present"]["path"]) == (opened, "/s/harbour")
    assert "present" not in run("review", "--show", "REV_0011f", "--json").json
    assert "more than one review" in run("review", "--show", "0011", code=2).err
    for start in ("9", "%", "rev_"):
        assert "No review" in run("review", "--show", start, code=1).err
