"""The console's Reviews."""

import pytest

from support.console import signed_in, texts
from support.reviewing import RELEASED, keep, review


@pytest.fixture
def browser(network):
    network.ports.models.answer = review
    return signed_in(network)


def test_a_review_is_queued_and_then_shows_its_scores_gaps_and_drafts(network, browser):
    assert "No entry has been reviewed" in browser.get("/console/reviews").text
    assert "1 in the queue" in browser.post("/console/reviews", slug="harbour").text
    network.pass_time(1)
    [row] = texts(browser.get("/console/reviews"), ".rows li")
    assert "fails" in row and "3 gaps" in row
    screen = browser.get("/console/reviews?entry=harbour")
    assert texts(screen, ".scores td") == ["9", "8", "3"]
    assert texts(screen, ".gaps li") == ["who uses it", "../../what it cost", "what comes next"]
    assert any(draft.startswith("Revision") for draft in texts(screen, ".rows h3"))


def test_a_draft_stands_beside_the_present_text_and_stays_text(network, browser):
    def hostile(name, input):
        if "response_format" in input:
            return review(name, input)
        return {"response": "Drafted <script>alert(1)</script>"}

    network.ports.models.answer = hostile
    reviews = network.owner("POST", "/admin/reviews", {"slug": "harbour"})["reviews"]
    id = next(each["id"] for each in reviews if each["of"] == "revision")
    screen = browser.get(f"/console/reviews/{id}")
    draft, present = texts(screen, ".beside .verbatim")
    assert draft == "Drafted <script>alert(1)</script>"
    assert present == " ".join(network.network.catalog.entry("work:harbour").body.split())
    assert f"datspace review --accept {id[:12]}" in screen.text


def test_released_reviews_show_even_of_an_entry_that_is_gone(network, browser):
    keep(network, RELEASED, RELEASED | {"id": "rev_ffffffffffffffff", "slug": "gone"})
    gone, edited = texts(browser.get("/console/reviews"), ".rows li")
    assert "no longer published" in gone and "edited since" in edited
    for path in (f"/{RELEASED['id']}", "?entry=work:gone"):
        assert texts(browser.get(f"/console/reviews{path}"), ".scores td") == ["8", "6", "\u2013"]


def test_an_unknown_entry_is_refused_and_what_was_typed_is_kept(browser):
    refused = browser.post("/console/reviews", slug="harbor")
    assert (refused.status_code, 'value="harbor"' in refused.text) == (404, True)
    for path in ("?entry=work:none", "?entry=none", "/rev_0000"):
        assert browser.get(f"/console/reviews{path}").status_code == 404
