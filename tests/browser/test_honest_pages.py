"""A page says only what is so: before its script comes, after a call, and when a part fails."""

import pytest
from playwright.sync_api import expect

from support.browser import until
from support.dev_band import check, open_forged, verdict
from support.forgery import Forgery

pytestmark = pytest.mark.slow


def said_before_script(page, url):
    """What a page says while its scripts are on their way."""
    page.route("**/assets/**/*.js", lambda route: None)
    page.goto(url, wait_until="commit")
    expect(page.locator("h1")).to_be_attached()
    styled = "[...document.querySelectorAll('[rel=stylesheet]')].every((link) => link.sheet)"
    until(page, f"document.readyState !== 'loading' && {styled}")
    # However slow the machine, the page is still within the time that it gives its script.
    page.locator("[data-script]").evaluate("(root) => root.style.setProperty('--grace', '1000s')")
    return page.inner_text("body")


@pytest.mark.parametrize(
    ("path", "claims"),
    [
        ("/tape", ["is blank"]),
        ("/#92.3", ["tape 0", "87.5", "1.00", "20.0 db", "bar\n0"]),
        ("/ai", ["needs javascript"]),
        ("/dev", ["needs javascript"]),
    ],
)
def test_a_page_claims_nothing_that_only_its_script_can_know(visit, network, path, claims):
    page = visit(f"{network.url}/#88.7")
    expect(page.get_by_role("link", name="Tape 1")).to_be_visible()
    page.goto(f"{network.url}/llms.txt")
    said = said_before_script(page, network.url + path).lower()
    assert [claim for claim in claims if claim in said] == []


@pytest.mark.parametrize("band", ["ai", "dev"])
def test_a_band_says_how_to_get_the_command(visit, network, band):
    note = visit(network.band(band)).locator("p", has_text="pipx install .")
    expect(note).to_be_visible()
    expect(note.get_by_role("link").last).to_have_attribute("href", "/contact")


def test_a_tools_label_follows_its_effect(visit, network):
    page = open_forged(visit, network, Forgery(1))
    tools = ("search", "get_message", "transmit", "erase_message")
    labels = [page.text_content(f"#{tool} summary .label") for tool in tools]
    assert labels == ["read-only", "read-only", "writes", "erases"]


def test_the_count_follows_the_pages_own_calls_and_a_proof_stays(visit, network):
    visit.expect_error("40[04].*/api/(transmit|work/no-such-work)")
    before = network.settled_head()
    page = visit(network.band("dev"))
    standing = page.locator("#standing a")
    expect(standing).to_have_text(f"Intact: {before:,} events")
    page.get_by_role("button", name="Prove it").click()
    expect(page.locator("#proved")).to_be_visible()

    page.click("#run")
    expect(page.locator("#score")).to_have_text("8 of 8 answered")
    expect(standing).to_have_text(f"Intact: {before + 8:,} events")
    page.click("#search summary")
    page.get_by_role("button", name="Show the output").click()
    expect(standing).to_have_text(f"Intact: {before + 9:,} events")
    expect(page.locator("#proved")).to_be_visible()


def test_a_call_does_not_stop_a_check_and_both_counts_follow_it(visit, network):
    ledger, held = Forgery(3), []
    page = open_forged(visit, network, ledger)
    page.context.route("**/python-worker.*.js", lambda route: held.append(route))
    page.get_by_role("button", name="Run it in Python").click()
    assert verdict(page) == "Intact: 3 events"
    ledger.write(4)
    page.click("#search summary")
    page.get_by_role("button", name="Show the output").click()
    expect(page.locator("#search .example output")).to_have_text("Answered 200")
    expect(page.locator("#python .verdict")).to_have_text("Checking")
    held[0].continue_()
    expect(page.locator(".verdict")).to_have_text(["Intact: 4 events"] * 2, timeout=120_000)


def test_a_proof_that_cannot_be_had_is_refused_in_words(visit, network):
    visit.expect_error("40[034]")
    page = visit(network.band("dev"))
    page.route("**/ledger/proof/2", lambda route: route.fulfill(status=403))
    for seq, cause in [
        ("1e30", "there is no signed event 1e+30"),
        (2**53, f"there is no signed event {2**53}"),
        (2**53 - 1, f"there is no signed event {2**53 - 1}"),
        (2, "the server refused with error 403"),
    ]:
        page.get_by_label("Seq").fill(str(seq))
        page.get_by_role("button", name="Prove it").click()
        expect(page.locator("#prove output")).to_have_text(f"Could not check: {cause}.")


@pytest.mark.parametrize(
    ("file", "reply", "cause"),
    [
        ("pyodide.asm.wasm", {"status": 503}, "the server failed with error 503"),
        ("pyodide.asm.wasm", {"body": "<p>Sign in to this Wi-Fi"}, "it did not start"),
        ("python_stdlib.zip", {"status": 404}, "the server refused with error 404"),
        ("python_stdlib.zip", {"body": "<p>Sign in to this Wi-Fi"}, "it did not start"),
        ("pyodide-lock.json", {"status": 503}, "the server failed with error 503"),
        ("pyodide.asm.mjs", {"status": 503}, "the server failed with error 503"),
        ("verifier.*.zip", {"status": 403}, "the server refused with error 403"),
    ],
)
def test_python_says_at_once_which_way_its_download_failed(visit, network, file, reply, cause):
    visit.expect_error("")
    page = open_forged(visit, network, Forgery(1))
    page.context.route(f"**/{file}", lambda route: route.fulfill(**reply))
    assert check(page, "python") == "Could not check"
    assert f"Python could not run ({cause})" in page.inner_text("#python .detail")
