"""The page that a browser is shown at /mcp."""

from datspace_contract.protocols.mcp import CONNECT_PAGE
from support.small_site import build_site


def test_a_network_with_no_ai_band_has_the_page(tmp_path):
    page = build_site(tmp_path, {}).page(CONNECT_PAGE)
    assert page.css_first(".endpoint code").text().endswith("/mcp")
    assert not page.css('a[href="/ai"]')
