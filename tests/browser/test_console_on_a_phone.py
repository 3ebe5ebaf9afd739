"""Every screen of the console, on workerd and in Chromium at 360 px."""

import pytest

from support.browser import PHONE, axe_violations, scrolls_sideways
from support.calls import json_call
from support.console import sign_in_link
from support.network import Network, eventually
from support.receipts import by_json

pytestmark = pytest.mark.slow
MESSAGE = {"name": "Ada", "reply_to": "ada@example.org", "body": "Is the orchard open in May?"}
SPILLING = "all => all.filter(e => e.scrollHeight > e.clientHeight).map(e => e.textContent)"


def test_every_screen_passes_axe_and_fits(tmp_path, visit):
    """The screenshots are left in `tmp_path`."""
    faults = {}

    def look(name):
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)
        faults[name] = axe_violations(page) + ["too wide"] * scrolls_sideways(page)
        faults[name] += page.locator("figcaption").evaluate_all(SPILLING)

    def press(name):
        with page.expect_navigation():
            page.get_by_role("button", name=name, exact=True).click()

    with Network(tmp_path) as network:
        network.deploy()
        json_call(network, "transmit", MESSAGE)
        minted = network.mint("get_work", label="AnAgentWhoseLabelHasNoSpaceOrHyphenToBreakAt")
        by_json(network, "get_work", {"slug": "nothing"}, minted["token"])
        page = visit(f"{network.url}/console/sign-in", viewport=PHONE)
        look("sign-in")
        page.goto(sign_in_link(network))
        look("link")
        with page.expect_navigation():
            page.locator("main form button.primary").click()
        menu = page.locator("nav a[href^='/console/']").evaluate_all("all => all.map(a => a.href)")
        assert f"{network.url}/console/health" in menu
        for address in menu:
            assert page.goto(address).ok
            look(address.rpartition("/")[2])

        page.goto(f"{network.url}/console/health")
        with page.expect_navigation():
            page.get_by_role("link", name="See the backups").click()
        press("Back up now")
        eventually(lambda: page.reload() and page.get_by_role("link", name="Download").count())
        page.locator("summary", has_text="Delete").click()
        look("backups")

        page.goto(f"{network.url}/console/tokens")
        page.get_by_text("Mint a token").click()
        page.get_by_label("Who or what it is for").fill("A recruiter")
        look("minting")
        press("Mint")
        look("minted")
        page.reload()  # Which must not mint another.
        assert len(network.owner("GET", "/admin/tokens")["tokens"]) == 2

        page.goto(f"{network.url}/console/tokens/{minted['id']}")
        look("token")
        with page.expect_navigation():
            page.get_by_role("link", name="get_work").click()
        for fold in ("Repair", "Share"):
            page.locator("summary", has_text=fold).click()
        look("receipt")
        press("Make a link")
        link = page.locator("pre").first.inner_text()
        press("Replay")
        look("replay")
        page = visit(link, viewport=PHONE)
        look("shared")
    assert {name: found for name, found in faults.items() if found} == {}
