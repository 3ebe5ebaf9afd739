"""On the ai and dev bands every request ends, and a failure is told for what it is."""

import re

import pytest
from playwright.sync_api import expect

from support.dev_band import check, open_forged, verdict
from support.forgery import Forgery

pytestmark = pytest.mark.slow


def hang(route):
    """Never answers."""


def limit(route):
    route.fulfill(status=429, headers={"retry-after": "42"}, json={"error": {"code": "x"}})


def with_clock(visit, ledger):
    page = visit()
    ledger.serve(page)
    page.clock.install()
    return page


def test_each_failure_has_its_own_words(modules, visit):
    visit.expect_error("429|502|ERR_")
    ask = """async (path) => (await import("/request.js"))
        .request(path, { seconds: path == "/hang" ? 0.05 : 30 })
        .then((reply) => reply.text(), (f) => [f.kind, f.message, f.retrySeconds])"""
    modules.route("**/hang", hang)
    modules.route("**/limit", limit)
    modules.route("**/fail", lambda route: route.fulfill(status=502))
    modules.route("**/cut", lambda route: route.abort())
    modules.route("**/fine", lambda route: route.fulfill(body="fine"))
    said = [modules.evaluate(ask, f"/{path}") for path in ("hang", "limit", "fail", "cut", "fine")]
    modules.context.set_offline(True)
    assert [*said, modules.evaluate(ask, "/cut")] == [
        ["timeout", "the server did not answer for 0.05 seconds", None],
        ["limited", "this address has asked too often; try again in 42 seconds", 42],
        ["server", "the server failed with error 502", None],
        ["network", "the server could not be reached", None],
        "fine",
        ["network", "this device is offline", None],
    ]


def test_a_check_that_hangs_ends_and_one_that_is_limited_goes_on(visit, network):
    visit.expect_error("429")
    page = with_clock(visit, Forgery(25))
    page.route("**/ledger.json*", hang, times=1)
    with page.expect_request("**/ledger.json*"):
        page.goto(network.band("dev"))
    page.clock.fast_forward(10_000)
    assert verdict(page) == "Could not check"
    expect(page.locator("#javascript .detail")).to_contain_text("did not answer for 10 seconds")

    page.route("**/ledger.json*", limit, times=1)
    page.get_by_role("button", name="Check again").click()
    expect(page.locator("#javascript .detail")).to_contain_text("going on after 42 seconds")
    page.clock.fast_forward(42_000)
    assert verdict(page) == "Intact: 25 events"

    page.route("**/ledger/proof/1", hang)
    with page.expect_request("**/ledger/proof/1"):
        page.get_by_role("button", name="Prove it").click()
    page.clock.fast_forward(10_000)
    expect(page.locator("#prove output")).to_contain_text("Could not check: the server did not")
    assert check(page) == "Intact: 25 events"


def test_questions_that_are_limited_are_not_failed(visit, network):
    visit.expect_error("429")
    page = open_forged(visit, network, Forgery(1))
    page.route(re.compile("/api/"), limit)
    page.click("#run")
    expect(page.locator("#score")).to_have_text(
        "Could not ask: this address has asked too often; try again in 42 seconds."
    )
    expect(page.locator(".result", has_text="fail")).to_have_count(0)


def test_the_feed_goes_off_the_air_and_comes_back(visit, network):
    visit.expect_error("429")
    ledger = Forgery(3)
    page = with_clock(visit, ledger)
    page.goto(network.band("ai"))
    status = page.locator("#feed-status")
    expect(status).to_have_text("On the air")

    def poll(seconds=5):
        with page.expect_request("**/live.json"):
            page.clock.fast_forward(seconds * 1000)

    page.route("**/live.json", hang, times=1)
    poll()
    page.clock.fast_forward(10_000)
    expect(status).to_contain_text("Off the air: the server did not answer")
    page.route("**/live.json", limit, times=1)
    poll()
    expect(status).to_contain_text("try again in 42 seconds")
    asked = len(visit.requests)
    page.clock.fast_forward(6000)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert len(visit.requests) == asked

    for event, data in zip(ledger.events, [{"commit": 7}, None, {"damaged": "x"}], strict=True):
        event["data"] = data
    poll(36)
    expect(status).to_have_text("On the air")
    expect(page.locator("#feed td:nth-child(4)")).to_have_text(["damaged", "damaged", "7"])
