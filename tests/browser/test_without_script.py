"""With JavaScript off, or a script that fails, a page says so and shows no dead control."""

import pytest
from playwright.sync_api import expect

from support.example import BUNDLE

pytestmark = pytest.mark.slow

PATHS = ["/tape", "/cv", "/s/harbour", *(f"/{band}" for band in BUNDLE.site.bands)]
CONTROLS = "button:enabled:visible, input:enabled:visible, [role=slider]:visible"
OWN_SCRIPTS = "**/assets/{*/page,*/*-page,*/studio,*/studies}.*.js"


def note(page):
    return page.get_by_text("JavaScript is off, or did not load")


def throw(route):
    route.fulfill(body="throw new Error('planted')", content_type="text/javascript")


@pytest.mark.parametrize("fault", ["off", "lost", "throws"])
def test_every_page_says_why_it_has_no_controls(visit, network, fault):
    visit.expect_error("planted|ERR_FAILED")
    page = visit(java_script_enabled=fault != "off")
    page.route(OWN_SCRIPTS, throw if fault == "throws" else lambda route: route.abort())
    for path in PATHS:
        page.goto(network.url + path)
        assert (path, note(page).is_visible(), page.locator(CONTROLS).count()) == (path, True, 0)


def test_the_note_waits_for_a_slow_script_and_goes_when_it_comes(visit, network):
    page, held = visit(), []
    page.route("**/assets/**/*.js", lambda route: held.append(route))
    page.goto(f"{network.url}/music", wait_until="commit")
    expect(page.get_by_role("heading")).to_be_visible()
    page.evaluate("document.getAnimations().forEach((wait) => (wait.currentTime = 0))")
    assert not note(page).is_visible()
    page.evaluate("document.getAnimations().forEach((wait) => wait.finish())")
    expect(note(page)).to_be_visible()
    page.unroute_all()
    expect(note(page)).to_be_hidden()
    expect(page.get_by_role("button", name="LTN001")).to_be_enabled()


def test_the_skip_link_leaves_the_fragment(visit, network):
    page = visit(f"{network.url}/#99.5")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("main")).to_be_focused()
    assert page.url == f"{network.url}/#99.5"
