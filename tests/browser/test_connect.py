"""/mcp in a browser: as a page, and as the server of a page on another origin."""

import pytest

from support.browser import PHONE, axe_violations, scrolls_sideways, until
from support.calls import rpc


def test_a_person_is_shown_this_hosts_address(visit, network):
    page = visit(f"{network.url}/mcp", viewport=PHONE)
    until(page, "!document.querySelector('.endpoint button').hidden")
    assert page.inner_text(".endpoint code") == page.url == f"{network.url}/mcp"
    assert axe_violations(page) == []
    assert not scrolls_sideways(page)
    assert page.request.get(page.url).status == 405


@pytest.mark.parametrize("header", ["authorization", "mcp-param-region", "baggage"])
def test_a_page_on_another_origin_may_add_headers(visit, network, header):
    page = visit(f"{network.band('dev')}/llms.txt")
    call = """async ([url, headers, body]) =>
        (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).json()"""
    headers = {"content-type": "application/json", header: "1"}
    assert page.evaluate(call, [f"{network.url}/mcp", headers, rpc("ping")])["result"] == {}
