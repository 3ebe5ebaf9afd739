"""The dev band for a visitor who comes back, and who is told of the witnesses."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from support.bad_days import OLD_DAMAGE, SPREAD_DAMAGE, STAND_INS, damage
from support.dev_band import check, verdict
from support.logs import bookmark, enlist, grow, named

pytestmark = pytest.mark.slow


@pytest.fixture
def ada():
    with named("ada") as log, named("bo") as witness:
        log.deploy()
        grow(log, 1100 - log.head())
        enlist(witness, log)
        log.pass_time(5)
        yield log


@pytest.fixture
def page(visit, network, ada):
    """The band, reading Ada's ledger. It has made one visit."""

    def answer(route):
        url = urlsplit(route.request.url)
        reply = ada.http.get(f"{url.path}?{url.query}")
        kind = reply.headers["content-type"]
        route.fulfill(status=reply.status_code, body=reply.content, content_type=kind)

    page = visit()
    page.context.route(re.compile(r":\d+/(ledger\.json|ledger/)"), answer)
    page.goto(network.band("dev"))
    assert verdict(page) == "Intact: 1,100 events"
    return page


def reloaded(page):
    """What the top of the page says."""
    page.reload()
    verdict(page)
    return page.inner_text("#standing a")


def lengthen(ada, count):
    grow(ada, count)
    ada.pass_time(5)


def stand_in(page, path, body, kind):
    """Returns what takes it away."""
    pattern = f"**{path}*"
    page.context.route(pattern, lambda route: route.fulfill(body=body, content_type=kind))
    return lambda: page.context.unroute(pattern)


def test_every_event_is_read_again_and_the_witness_is_named(page, ada):
    lengthen(ada, 200)
    assert reloaded(page) == "Intact: 1,300 events"
    detail = page.inner_text("#javascript .detail")
    assert "Checked from 1 to 1,300" in detail
    assert "Cosigned by bo.test/witness on 2026-11-01 at 12:00:00 UTC" in detail
    page.get_by_role("button", name="Prove it").click()
    expect(page.locator("#prove output")).to_contain_text("Cosigned by bo.test/witness")


def test_damage_to_old_events_is_named_by_both_verifiers(page, ada):
    recover = bookmark(ada, "ledger")
    for script, said in OLD_DAMAGE.items():
        damage(ada, script)
        assert said in reloaded(page)
        # Python is loaded again after each reload, which is slow.
        assert "event 500" not in said or said in check(page, "python")
        recover()
        assert reloaded(page) == "Intact: 1,100 events"


def test_past_100000_a_sample_is_read_and_a_fault_that_it_could_miss_stays(page, ada):
    lengthen(ada, 100_000 - 1100)
    assert reloaded(page) == "Intact: 100,000 events"
    lengthen(ada, 200)
    assert reloaded(page) == "No fault in 10,440 of 100,200 events"
    assert "10,240 were picked at random" in page.inner_text("#javascript .detail")
    expect(page.locator("#deployed tbody tr").first).to_contain_text("deploy")

    recover = bookmark(ada, "ledger")
    for script, said in SPREAD_DAMAGE.items():
        damage(ada, script)
        assert said in reloaded(page)
        recover()
        page.evaluate("delete localStorage['ledger-fault']")
    damage(ada, "DELETE FROM events WHERE seq = 7")
    assert check(page) == "Broken: event 7 is missing"
    assert [reloaded(page), reloaded(page)] == ["Broken: event 7 is missing"] * 2


def test_a_fault_stays_while_it_cannot_be_checked_again(page, ada):
    recover = bookmark(ada, "ledger")
    damage(ada, "DELETE FROM events WHERE seq = 7")
    reloaded(page)
    recover()
    take_away = stand_in(page, "/ledger.json", *STAND_INS[0])
    assert reloaded(page) == "Broken: event 7 is missing" and verdict(page) == "Could not check"
    expect(page.locator("#stands")).to_be_visible()
    page.evaluate("localStorage['ledger-fault'] = '{'")
    assert reloaded(page) == "Broken: an earlier check found a fault"
    take_away()
    assert reloaded(page) == "Intact: 1,100 events"
    stand_in(page, "/ledger.json", *STAND_INS[0])
    assert reloaded(page) == "Could not check"


def test_a_fault_that_only_python_found_is_not_cleared_by_javascript(page):
    def lie_to_python(route):
        if route.request.resource_type == "xhr":
            return route.fulfill(json={"events": []})
        return route.fallback()

    for clear in ("Run it in Python", "Trust this ledger anew"):
        page.context.route("**/ledger.json*", lie_to_python)
        assert check(page, "python").startswith("Broken: 1100 events are signed and only 0")
        page.context.unroute("**/ledger.json*")
        assert reloaded(page).startswith("Broken") and verdict(page) == "Overruled"
        page.get_by_role("button", name=clear).click()
        expect(page.locator("#standing a")).to_have_text("Intact: 1,100 events", timeout=90_000)
        verdict(page)
        assert reloaded(page) == "Intact: 1,100 events"


def test_a_page_in_place_of_a_reply_is_no_fault(page, ada):
    lengthen(ada, 1)
    for path in ("/ledger/key", "/ledger/checkpoint", "/ledger/consistency", "/ledger.json"):
        for reply in STAND_INS:
            take_away = stand_in(page, path, *reply)
            assert check(page, "python") == verdict(page) == "Could not check", (path, reply)
            take_away()
    take_away = stand_in(page, "/ledger/cosignatures", *STAND_INS[0])
    assert reloaded(page) == "Could not check"
    take_away()
    assert reloaded(page) == "Intact: 1,101 events"
    stand_in(page, "/ledger/proof/", *STAND_INS[0])
    page.get_by_role("button", name="Prove it").click()
    expect(page.locator("#prove output")).to_contain_text("Could not check")


def test_another_history_is_caught(page, ada):
    recover = bookmark(ada, "ledger")
    for tool, count, state in [("search", 10, "Intact"), ("get_work", 20, "Broken")]:
        recover()
        grow(ada, count, tool)
        ada.pass_time(5)
        page.reload()
        assert verdict(page).startswith(state)
    assert "not the ones seen before" in page.inner_text("#javascript")
