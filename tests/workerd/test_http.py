"""Hosts, and requests that are not what they should be."""

import socket

import pytest

AS_JSON = {"content-type": "application/json"}
BAD_BODIES = {
    "cut off": (b'{"reply_to": ', 400),
    "empty": (b"", 400),
    "very deep": (b"[" * 60_000, 400),
    "deep": (b'{"a":' * 33 + b"1" + b"}" * 33, 400),
    "nan": (b'{"body": NaN}', 400),
    "lone surrogate": (b'{"body": "\\ud800"}', 400),
    "not utf-8": (b'{"body": "\xff"}', 400),
    "huge number": (b"9" * 60_000, 400),
    "too large": (b" " * (64 * 1024 + 1), 413),
}


def page(network, host, path="/"):
    return network.http.get(path, headers={"host": host})


@pytest.mark.parametrize("band", ["io", "ai", "dev", "fm", "music", "studio"])
def test_each_band_is_at_the_root_of_its_hosts(network, band):
    expected = network.http.get("/" if band == "io" else f"/{band}").raise_for_status().text
    assert page(network, f"{band}.localhost", "/?utm=x").text == expected
    assert page(network, f"{band}.lantern.example").text == expected


def test_workers_dev_shows_how_to_connect(network):
    assert page(network, "lantern-ai.example.workers.dev").text == network.http.get("/ai").text


def test_a_miss_is_a_404_page_with_the_security_headers(network):
    reply = network.http.get("/no/such/page")
    assert reply.status_code == 404
    assert reply.headers["content-type"].startswith("text/html")
    assert "default-src" in reply.headers["content-security-policy"]


def test_the_originals_redirects(network):
    index, studies = network.http.get("/index"), network.http.get("/s/1-bit-studies")
    assert (index.status_code, index.headers["location"]) == (308, "/index/")
    assert (studies.status_code, studies.headers["location"]) == (301, "/s/harbour#studies")


@pytest.mark.parametrize("chunked", [False, True], ids=["declared", "chunked"])
@pytest.mark.parametrize(("body", "status"), BAD_BODIES.values(), ids=BAD_BODIES)
def test_a_bad_body_is_refused_and_the_next_request_served(network, body, status, chunked):
    def post(path):
        return network.http.post(path, content=iter([body]) if chunked else body, headers=AS_JSON)

    over_json, over_mcp = post("/api/transmit"), post("/mcp")
    assert (over_json.status_code, over_json.json()["error"]["code"]) == (status, "invalid_input")
    code = -32700 if status == 400 else -32000
    assert (over_mcp.status_code, over_mcp.json()["error"]["code"]) == (status, code)
    assert network.http.get("/api/stations").status_code == 200


def test_a_body_of_exactly_the_limit_is_read_and_a_bom_is_passed_over(network):
    body = b'\xef\xbb\xbf{"jsonrpc":"2.0","id":1,"method":"ping"}'.ljust(64 * 1024)
    assert network.http.post("/mcp", content=body, headers=AS_JSON).json()["result"] == {}


def test_a_huge_declared_body_is_refused_before_it_arrives(network):
    with socket.create_connection(("127.0.0.1", network.port), timeout=30) as connection:
        head = "POST /api/transmit HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999\r\n\r\n{"
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_an_unread_body_does_not_fail_the_next_request(network):
    for path in ["/api/stations", "/", "/admin/deploy"] * 5:
        assert network.http.request("GET", "/api/graph", content=b"x" * 50).status_code == 200
        assert 400 < network.http.post(path, content=b"x" * 200_000).status_code < 500


def test_head_has_the_headers_and_no_body(network):
    head, get = network.http.head("/api/graph"), network.http.get("/api/graph")
    assert (head.status_code, head.content, head.headers["etag"]) == (200, b"", get.headers["etag"])
