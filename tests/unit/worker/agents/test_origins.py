"""Which pages may call, and what a person who comes to an agent's address is told."""

import re

import pytest

from datspace_contract.protocols.mcp import CONNECT_PAGE
from support.calls import rpc

PUBLIC = "ai.lantern.example"
ORIGINS = [
    "https://claude.ai",
    "https://chatgpt.com",
    "chrome-extension://abcdefghijklmnop",
    "vscode-file://vscode-app",
    "null",
]
BROWSER = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"


def from_a_page(network, host, origin, path="/mcp", method="POST"):
    """The replies to the preflight and to the request."""
    headers = {"host": host, "origin": origin}
    asked = network.http.options(path, headers=headers | {"access-control-request-method": method})
    return asked, network.http.request(method, path, json=rpc("ping"), headers=headers)


@pytest.mark.parametrize("origin", ORIGINS)
@pytest.mark.parametrize("host", [PUBLIC, "lantern-ai.someone.workers.dev"])
def test_any_page_may_call_a_public_host(network, host, origin):
    asked, reply = from_a_page(network, host, origin)
    assert (asked.status_code, reply.json()["result"]) == (204, {})
    assert {"authorization", "*"} <= set(
        asked.headers.get_list("access-control-allow-headers", True)
    )


@pytest.mark.parametrize("origin", ORIGINS)
def test_on_loopback_only_the_setting_lets_it(network, origin):
    for reply in from_a_page(network, "localhost:8787", origin):
        assert reply.status_code == 403
        assert "MCP_ORIGINS" in reply.json()["error"]["message"]
    network.settings["MCP_ORIGINS"] = f"https://other.test, {origin.upper()}/"
    assert [r.status_code for r in from_a_page(network, "localhost:8787", origin)] == [204, 200]
    assert from_a_page(network, "localhost:8787", "https://other.test.example")[1].is_error


def test_a_rebound_name_is_refused_and_a_listed_tunnel_is_not(network):
    network.settings["MCP_ORIGINS"] = "https://tunnel.test"
    rebound = from_a_page(network, "rebound.test:8787", "http://rebound.test:8787")
    assert [reply.status_code for reply in rebound] == [403, 403]
    assert from_a_page(network, "tunnel.test", "https://claude.ai")[1].status_code == 200


def test_no_route_refuses_a_page_that_its_preflight_let_in(network):
    routes = [r for r in network.network.routes.routes if not (r.is_private or r.is_page)]
    assert len(routes) > 20
    for route in routes:
        path = re.sub(r"\{\w+\}|\*", "1", route.path)
        asked, reply = from_a_page(network, "fm.lantern.example", ORIGINS[0], path, route.method)
        assert asked.status_code == 204, route
        assert route.method in asked.headers["access-control-allow-methods"], route
        assert reply.status_code != 403, route
        assert reply.headers["access-control-allow-origin"] == "*", route


@pytest.mark.parametrize("path", ["/mcp", "/mcp/"])
@pytest.mark.parametrize(
    ("accept", "status"),
    [
        (BROWSER, 200),
        ("*/*", 405),
        ("text/event-stream", 405),
        ("text/html, text/event-stream", 405),
        ("text/html;q=0", 405),
    ],
)
def test_a_browser_gets_a_page_that_no_cache_gives_a_client(network, path, accept, status):
    reply = network.http.get(path, headers={"accept": accept})
    assert (reply.status_code, CONNECT_PAGE in reply.text) == (status, status == 200)
    assert (reply.headers["vary"], reply.headers["cache-control"]) == ("accept", "no-store")


def test_a_post_to_the_root_says_where_the_server_is(network):
    asked, reply = from_a_page(network, "fm.lantern.example", ORIGINS[0], "/")
    assert (asked.status_code, reply.status_code) == (204, 405)
    assert f"https://{PUBLIC}/mcp" in reply.json()["error"]["fix"]
