"""MCP over Streamable HTTP, without sessions, in the handshake revisions and in 2026-07-28."""

from base64 import b64decode
from typing import Any

from pydantic_core import to_json

from datspace_ai import limits
from datspace_ai.content import DOMAINS, is_loopback
from datspace_ai.http import JSON, Reply, Request, host_of, text_reply
from datspace_ai.mcp_methods import Exchange, RpcError, answer
from datspace_ai.runtime import Runtime
from datspace_contract.discovery import LEGACY_PROTOCOLS, MODERN_PROTOCOL
from datspace_contract.errors import Problem, echo

MAX_BATCH = 20
_VERSION = "io.modelcontextprotocol/protocolVersion"
_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
# The parameter that the Mcp-Name header repeats.
_NAMED_BY = {"tools/call": "name", "resources/read": "uri", "prompts/get": "name"}


async def serve_mcp(runtime: Runtime) -> Reply:
    request = runtime.request
    try:
        _check_transport(request)
        body = await _read(runtime)
    except RpcError as error:
        allow = {"allow": "POST"} if error.status == 405 else {}
        return text_reply(error.as_reply(None), JSON, error.status).with_headers(allow)
    exchange = Exchange(runtime)
    if isinstance(body, list):
        replies = [await _answer(exchange, message, number) for number, message in enumerate(body)]
        texts = [text for text, _ in replies if text]
        text, status = f"[{','.join(texts)}]" if texts else "", 200
    else:
        text, status = await _answer(exchange, body)
        texts = [text]
    if not text:
        return Reply(None, 202, {"access-control-allow-origin": "*"})
    if status == 200 and _takes_only_a_stream(request):
        stream = "".join(f"event: message\ndata: {text}\n\n" for text in texts)
        return text_reply(stream, "text/event-stream").with_headers(exchange.headers)
    return text_reply(text, JSON, status).with_headers(exchange.headers)


def _takes_only_a_stream(request: Request) -> bool:
    accept = request.headers.get("accept", "").lower()
    return "text/event-stream" in accept and "application/" not in accept and "*/*" not in accept


def _check_transport(request: Request) -> None:
    # Against DNS rebinding: a page on another site must not reach a local server.
    host, origin = request.host, request.headers.get("origin")
    on_workers_dev = host.endswith(".workers.dev")
    if not (host in DOMAINS or on_workers_dev or is_loopback(host)):
        raise RpcError(-32000, f"The host {echo(host)} is not one of this network's.", 403)
    if origin is not None:
        name = host_of(origin)
        is_sibling = on_workers_dev and name.partition(".")[2] == host.partition(".")[2]
        if not (name in DOMAINS or is_sibling or is_loopback(name)):
            raise RpcError(-32000, f"Pages on {echo(origin)} may not call this server.", 403)
    if request.method != "POST":
        raise RpcError(-32000, "This server has no sessions and no stream. Use POST.", 405)
    if not request.has_json:
        raise RpcError(-32000, "Set content-type: application/json.", 415)


async def _read(runtime: Runtime) -> Any:
    try:
        body = await runtime.json()
    except Problem as problem:
        code = -32000 if problem.status == 413 else -32700
        raise RpcError(code, f"{problem.message} {problem.fix}", problem.status) from None
    if not isinstance(body, list):
        return body
    if not 0 < len(body) <= MAX_BATCH or not all(map(_is_message, body)):
        raise RpcError(-32600, f"A batch holds 1 to {MAX_BATCH} JSON-RPC messages.", 400)
    if any(_is_modern(runtime.request, message) for message in body):
        raise RpcError(-32600, f"Protocol {MODERN_PROTOCOL} has no batches.", 400)
    return body


def _id_of(message: Any) -> str | int | None:
    id = message.get("id") if isinstance(message, dict) else None
    return id if type(id) in (str, int) else None


def _is_message(message: Any) -> bool:
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        return False
    if "method" not in message:
        return "result" in message or "error" in message
    has_good_id = "id" not in message or _id_of(message) is not None
    return isinstance(message["method"], str) and has_good_id


def _meta(message: dict[str, Any]) -> dict[str, Any]:
    params = message.get("params")
    meta = params.get("_meta") if isinstance(params, dict) else None
    return meta if isinstance(meta, dict) else {}


def _is_modern(request: Request, message: dict[str, Any]) -> bool:
    header = request.headers.get("mcp-protocol-version")
    return header == MODERN_PROTOCOL or _VERSION in _meta(message)


async def _answer(exchange: Exchange, message: Any, number: int = 0) -> tuple[str, int]:
    """The reply to one message, empty for a notification, and its HTTP status."""
    id, request = _id_of(message), exchange.runtime.request
    try:
        if not _is_message(message):
            raise RpcError(-32600, "The body is not a JSON-RPC 2.0 message.", 400)
        modern = _is_modern(request, message)
        if not modern:
            _check_legacy(request.headers)
        if id is None or "method" not in message:
            return "", 202
        if modern:
            _check_modern(request.headers, message)
        if number:
            await _count(exchange.runtime)
        members = await answer(exchange, message["method"], message.get("params"), modern)
    except RpcError as error:
        return error.as_reply(id), error.status
    return f'{{"jsonrpc":"2.0","id":{to_json(id).decode()},"result":{{{members}}}}}', 200


async def _count(runtime: Runtime) -> None:
    """The request paid for a batch's first message; each further one counts too."""
    try:
        await limits.take(runtime, limits.AGENT_LIMIT)
    except Problem as problem:
        raise RpcError(429, problem.message, data=problem.envelope()["error"]) from None


def _check_legacy(headers: dict[str, str]) -> None:
    version = headers.get("mcp-protocol-version")
    if version is not None and version not in LEGACY_PROTOCOLS:
        known = ", ".join([MODERN_PROTOCOL, *LEGACY_PROTOCOLS])
        raise RpcError(-32000, f"Protocol {echo(version)} is not one of {known}.", 400)


def _check_modern(headers: dict[str, str], message: dict[str, Any]) -> None:
    meta, method = _meta(message), message["method"]
    version = meta.get(_VERSION)
    if not isinstance(version, str) or not isinstance(meta.get(_CAPABILITIES), dict):
        raise RpcError(-32602, f"params._meta needs {_VERSION} and {_CAPABILITIES}.", 400)
    if headers.get("mcp-protocol-version") != version:
        raise RpcError(-32020, "MCP-Protocol-Version must equal the version in _meta.", 400)
    if version != MODERN_PROTOCOL:
        data = {"supported": [MODERN_PROTOCOL], "requested": version[:40]}
        raise RpcError(-32022, f"Protocol {echo(version)} is not supported.", 400, data)
    if headers.get("mcp-method") != method:
        raise RpcError(-32020, "Mcp-Method must equal the body's method.", 400)
    if field := _NAMED_BY.get(method):
        name = _decoded(headers.get("mcp-name"))
        if name is None or name != message["params"].get(field):
            raise RpcError(-32020, f"Mcp-Name must equal params.{field}.", 400)


def _decoded(header: str | None) -> str | None:
    if not (header and header.startswith("=?base64?") and header.endswith("?=")):
        return header
    try:
        return b64decode(header[len("=?base64?") : -2], validate=True).decode()
    except ValueError:
        return None
