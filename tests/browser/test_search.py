"""A search with no script, in Chromium and workerd. Screenshots go to the test's folder."""

import pytest
from playwright.sync_api import expect

from support.browser import PHONE, axe_violations, scrolls_sideways
from support.network import Network

pytestmark = pytest.mark.slow


def test_a_reader_searches_opens_a_result_and_goes_back(visit, tmp_path):
    with Network(tmp_path) as network:
        page = visit(network.url, viewport=PHONE, java_script_enabled=False)
        page.screenshot(path=tmp_path / "front.png")
        page.get_by_role("link", name="Search").click()
        expect(page.get_by_role("searchbox")).to_be_focused()
        page.keyboard.type("synthesizer pythn")
        page.keyboard.press("Enter")
        expect(page.locator("mark").first).to_be_visible()
        assert page.url == f"{network.url}/search?q=synthesizer+pythn"
        assert page.locator("meta[name=robots]").get_attribute("content") == "noindex"
        results, first = page.url, page.locator(".found a").first
        title = first.inner_text()
        with page.expect_request(lambda request: request.is_navigation_request()) as opened:
            first.click()
        assert opened.value.headers["referer"] == f"{network.url}/"
        page.go_back()
        expect(page.get_by_role("searchbox")).to_have_value("synthesizer pythn")
        expect(first).to_have_text(title)

        # axe is a script.
        visit.expect_error("status of 400")
        states = {"found": results, "empty": f"{network.url}/search/", "long": results + "n" * 200}
        for name, url in states.items():
            page = visit(url)
            for width in (360, 1440):
                page.set_viewport_size({"width": width, "height": 800})
                page.screenshot(path=tmp_path / f"{name}-{width}.png", full_page=True)
                assert (axe_violations(page), scrolls_sideways(page)) == ([], False)
        assert "pythn" not in "".join(network.log)
