"""MCP's messages and refusals."""

import pytest

from support.calls import rpc

PING = rpc("ping")
NOTIFICATION = {"jsonrpc": "2.0", "method": "notifications/initialized"}


def post(network, body, path="/mcp", **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return network.http.post(path, json=body, headers=named)


@pytest.mark.parametrize(
    ("asked", "given"), [("2024-11-05", "2024-11-05"), ("1999", "2025-11-25"), ([], "2025-11-25")]
)
def test_initialize_echoes_a_known_version(network, asked, given):
    reply = post(network, rpc("initialize", {"protocolVersion": asked}))
    assert reply.json()["result"]["protocolVersion"] == given
    assert reply.json()["result"]["serverInfo"] == {"name": "lantern", "version": "2026-10-30"}
    assert "mcp-session-id" not in reply.headers


@pytest.mark.parametrize("id", [0, -1, 2**60, "", 'a"b'])
def test_an_id_comes_back_as_sent(network, id):
    assert post(network, rpc("ping", id=id)).json() == {"jsonrpc": "2.0", "id": id, "result": {}}


@pytest.mark.parametrize(
    ("body", "headers", "status", "code"),
    [
        (rpc("nothing"), {}, 200, -32601),
        (rpc("tools/call", {"name": "serch"}), {}, 200, -32602),
        (rpc("tools/call", {"name": ["search"]}), {}, 200, -32602),
        (rpc("tools/call", {"name": "search", "arguments": []}), {}, 200, -32602),
        (rpc("tools/call", ["search"]), {}, 200, -32602),
        (rpc("tools/list", {"cursor": "2"}), {}, 200, -32602),
        (rpc("resources/read", {"uri": "file:///x"}), {}, 200, -32002),
        (rpc("ping", id=None), {}, 400, -32600),
        (rpc("ping", id=True), {}, 400, -32600),
        ({"method": "ping"}, {}, 400, -32600),
        ([], {}, 400, -32600),
        ([PING] * 21, {}, 400, -32600),
        ([PING], {"mcp_protocol_version": "2026-07-28"}, 400, -32600),
        (PING, {"mcp_protocol_version": "2026-07-28"}, 400, -32602),
        (PING, {"mcp_protocol_version": "1999-01-01"}, 400, -32022),
        (PING, {"host": "example.com"}, 403, -32000),
        *((PING, {"origin": o}, 403, -32000) for o in ("null", "https://localhost.example.com")),
        (PING, {"content_type": "text/plain"}, 415, -32000),
    ],
)
def test_refusals(network, body, headers, status, code):
    reply = post(network, body, **headers)
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)


@pytest.mark.parametrize("method", ["GET", "DELETE"])
def test_there_is_no_stream_and_no_session(network, method):
    reply = network.http.request(method, "/mcp")
    assert (reply.status_code, reply.headers["allow"]) == (405, "POST")


def test_what_the_original_refused_is_taken(network):
    assert post(network, PING, "/mcp/", accept="application/json").json()["result"] == {}
    assert (
        post(
            network, PING, host="dev.lantern.example", origin="https://fm.lantern.example"
        ).status_code
        == 200
    )


def test_a_client_that_takes_only_a_stream_gets_one(network):
    reply = post(network, PING, accept="text/event-stream")
    assert reply.headers["content-type"] == "text/event-stream"
    assert reply.text == 'event: message\ndata: {"jsonrpc":"2.0","id":1,"result":{}}\n\n'


def test_batches_and_notifications(network):
    batch = [rpc("ping", id="a"), NOTIFICATION, rpc("nothing", id="b")]
    assert [reply["id"] for reply in post(network, batch).json()] == ["a", "b"]
    for body in (NOTIFICATION, [NOTIFICATION]):
        reply = post(network, body)
        assert (reply.status_code, reply.content) == (202, b"")


@pytest.mark.parametrize(
    "body", [PING, rpc("initialize", {"protocolVersion": "2025-11-25"}), NOTIFICATION, [PING]]
)
def test_an_unknown_version_is_told_the_supported_ones(network, body):
    reply = post(network, body, mcp_protocol_version="2099-01-01")
    error = reply.json()["error"]
    assert (reply.status_code, error["code"]) == (400, -32022)
    assert error["data"]["requested"] == "2099-01-01"
    modern, *others = error["data"]["supported"]
    assert (modern, others[0]) == ("2026-07-28", "2025-11-25")
    for version in others:
        assert version in error["message"]
        assert post(network, body, mcp_protocol_version=version).is_success


def test_the_list_of_tools_is_under_15_kb(network):
    assert len(post(network, rpc("tools/list")).content) < 15_000
