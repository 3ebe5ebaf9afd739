"""Which requests reach a handler."""

import pytest

from support.calls import MESSAGE, rpc


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/api/work/%", 400),
        ("GET", "/api/work/%ff", 400),
        ("GET", "/api/work/bellows%0A", 400),
        ("GET", "/api/work/", 404),
        ("GET", "/api/stations/", 404),
        ("GET", "/api/search?q=" + "x" * 9000, 414),
        ("GET", "/api/transmit", 405),
        ("PURGE", "/api/stations", 405),
        ("POST", "/ledger/key", 405),
        ("GET", "/ledger/other", 404),
        ("GET", "/admin/deploy", 404),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_route_is_refused_in_the_envelope(network, method, path, status):
    reply = network.http.request(method, path)
    assert reply.status_code == status
    assert list(reply.json()["error"]) == ["code", "message", "fix"]
    assert ("allow" in reply.headers) == (status == 405)


def test_a_form_on_another_site_cannot_transmit(network):
    headers = {"origin": "https://example.com", "content-type": "text/plain"}
    assert network.http.post("/api/transmit", json=MESSAGE, headers=headers).status_code == 415


@pytest.mark.parametrize("path", ["/mcp", "/api/transmit", "/receipts/x"])
def test_a_browser_may_send_what_the_protocols_need(network, path):
    reply = network.http.options(path)
    allowed = set(reply.headers["access-control-allow-headers"].split(", "))
    assert reply.status_code == 204
    assert allowed >= {"authorization", "idempotency-key", "mcp-name", "x-datspace-client"}


def test_a_bearer_token_that_is_not_ours_is_ignored(network):
    headers = {"authorization": "Bearer from-some-gateway"}
    call = rpc("tools/call", {"name": "get_graph"})
    assert network.http.get("/api/graph", headers=headers).status_code == 200
    assert "isError" not in network.http.post("/mcp", json=call, headers=headers).json()["result"]
