"""The dev band says one thing at a time, and keeps what it has checked."""

import re
import shlex
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from support.browser import axe_violations, scrolls_sideways
from support.command import datspace
from support.damage import UNGUARD
from support.dev_band import TOUCH, check, open_forged, saved, verdict
from support.forgery import Forgery
from support.tamperings import edit

pytestmark = pytest.mark.slow
__all__ = ["datspace"]

EDITED = "Broken: event 12 does not match its hash"


def trust_anew(page):
    return page.get_by_role("button", name="Trust this ledger anew")


def test_a_returning_visitor_is_told_the_event_at_the_top_of_the_page(visit, network):
    ledger = Forgery(25)
    page = open_forged(visit, network, ledger, **TOUCH)
    expect(page.locator("#deployed td").first).to_have_text("1")
    page.goto(network.url + "/llms.txt")
    edit(ledger)
    ledger.sign_as_served()
    page.go_back()
    expect(page.locator("#standing a")).to_have_text(EDITED)
    expect(page.locator("#standing")).to_be_in_viewport()
    page.locator("#standing a").tap()
    expect(page.locator("#javascript .verdict")).to_be_in_viewport()
    expect(trust_anew(page)).to_be_hidden()
    assert axe_violations(page) == [] and not scrolls_sideways(page)


def test_a_row_damaged_in_the_store_is_named_after_a_reload(visit, network, memory):
    def answer(route):
        url = urlsplit(route.request.url)
        reply = memory.http.get(f"{url.path}?{url.query}")
        route.fulfill(status=reply.status_code, body=reply.content)

    memory.deploy()
    page = visit()
    page.route(re.compile(r":\d+/ledger[./]"), answer)
    page.goto(network.band("dev"))
    assert verdict(page).startswith("Intact")
    damage = "UPDATE events SET data = 'tampered' WHERE seq = 3; DELETE FROM tree"
    memory.sql("Ledger").executescript(UNGUARD + damage)
    memory.objects.hosts["ledger"].restart()
    page.reload()
    assert verdict(page) == "Broken: event 3 does not match its hash"


def test_a_deploy_that_nothing_vouches_for_is_not_listed(visit, network):
    ledger = Forgery(25)
    ledger.events[24] |= {"type": "deploy", "data": {"commit": "f0463d0"}}
    ledger.rehash(25, 25)
    page = open_forged(visit, network, ledger)
    assert verdict(page).startswith("Broken: from event 25 on")
    expect(page.locator("#deploys")).to_contain_text("because the ledger is broken")
    expect(page.locator("#deployed td")).to_have_count(0)

    ledger.entries.pop()
    assert check(page) == "Intact: 25 events"
    assert page.locator("#deployed td:nth-child(4)").all_inner_texts() == ["c0ffee0"]


def test_no_verdict_outlives_its_look(visit, network):
    visit.expect_error("429|503")
    ledger = Forgery(25, page_size=10)
    page = open_forged(visit, network, ledger)
    edit(ledger)
    assert check(page, "python") == verdict(page) == EDITED
    ledger.write(25)
    assert check(page) == "Intact: 25 events"
    expect(page.locator("#python .verdict")).to_have_text("Not run")

    ledger.write(20)
    assert check(page, "python").endswith("events 21 to 25 are missing")
    expect(trust_anew(page)).to_be_visible()
    ledger.write(25)
    ledger.replies["/ledger.json"] = (503, "")
    assert check(page, "python") == "Could not check"
    expect(page.locator("#python .detail")).to_contain_text("the server failed with error 503")

    ledger.replies.clear()
    wait = {"status": 429, "headers": {"retry-after": "1"}}
    page.context.route("**/ledger/key", lambda route: route.fulfill(**wait))
    assert check(page, "python") == "Could not check"
    expect(page.locator("#python .detail")).to_contain_text("try again in 1 second")


def test_python_that_fails_or_stalls_leaves_the_rest_standing(visit, network):
    visit.expect_error("503")
    page = visit()
    Forgery(1).serve(page)
    page.clock.install()
    page.goto(network.band("dev"))
    verdict(page)
    page.context.route("**/pyodide.mjs", lambda route: route.fulfill(status=503))
    assert check(page, "python") == "Could not check"
    expect(page.locator("#standing a")).to_have_text("Intact: 1 event")
    expect(page.locator("#prove")).to_be_visible()

    page.context.route("**/pyodide.mjs", lambda route: None)
    page.get_by_role("button", name="Run it in Python").click()
    verdict(page)
    page.clock.fast_forward(120_000)
    # On a slow machine the worker's own limit, on a clock that is not this one, may come first.
    late = re.compile("did not download in 120 seconds|did not answer for 15 seconds")
    expect(page.locator("#python .detail")).to_contain_text(late)


def test_a_reset_stays_broken_until_it_is_trusted_anew_and_the_evidence_stays(visit, network):
    ledger = Forgery(25)
    page, evidence = open_forged(visit, network, ledger, **TOUCH), ledger.trust()
    expect(trust_anew(page)).to_be_hidden()
    ledger.write(13)
    for _ in range(2):
        page.reload()
        assert verdict(page).endswith("now has 13: events 14 to 25 are missing")

    edit(ledger)
    trust_anew(page).tap()
    assert verdict(page) == EDITED
    ledger.write(13)
    assert check(page).startswith("Broken: the ledger had 25 events")

    trust_anew(page).tap()
    assert verdict(page) == "Intact: 13 events"
    ledger.write(12)
    page.reload()
    assert verdict(page).endswith("now has 12: event 13 is missing")
    page.get_by_text("Checkpoints that you replaced").tap()
    assert "\n\n".join(evidence.values()) in saved(page, "Save them").path().read_text()
    assert axe_violations(page) == [] and not scrolls_sideways(page)


def test_a_damaged_kept_checkpoint_is_not_blamed_on_the_ledger(visit, network):
    page = open_forged(visit, network, Forgery(25))
    for damage in ("kept.replace('n25', 'n26')", "kept.slice(9)"):
        page.evaluate(
            f"const kept = localStorage['ledger-trust']; localStorage['ledger-trust'] = {damage}"
        )
        for _ in range(2):
            page.reload()
            assert verdict(page) == "Intact: 25 events"
            expect(page.get_by_text("no fault of the ledger")).to_be_visible()
        trust_anew(page).click()
        verdict(page)
    check(page)
    expect(page.locator("#javascript .detail")).to_contain_text("It extends the checkpoint")


def test_the_saved_proof_is_the_one_checked_and_its_command_passes(visit, network, datspace):
    ledger = Forgery(25)
    page = open_forged(visit, network, ledger, **TOUCH)
    page.get_by_label("Seq").fill("12")
    page.get_by_role("button", name="Prove it").tap()
    expect(page.locator("#prove output")).to_contain_text("Proved")
    checked = ledger.body("/ledger/proof/12", {})
    ledger.replies["/ledger/proof/12"] = (200, "edited since")

    file = saved(page, "Save the proof")
    assert file.path().read_text() == checked
    file.path().rename(file.suggested_filename)
    assert page.inner_text("#proof-key code") == ledger.trust()["key"]
    ran = datspace(*shlex.split(page.inner_text("#proof-command code"))[1:])
    assert ran.code == 0 and "Event 12 is among 25" in ran.out
    assert not scrolls_sideways(page)

    page.get_by_role("button", name="Prove it").tap()
    expect(page.locator("#prove output")).to_contain_text("Could not check")
    expect(page.get_by_role("link", name="Save the proof")).to_be_hidden()
