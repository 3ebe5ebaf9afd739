"""MCP without sessions, in the handshake revisions and in 2026-07-28. There is no I/O here:
a message goes in, and a reply or a tool call comes out.

A result is kept as its members' JSON text without the braces, so that a fixed one is written once.
"""

import re
from base64 import b64decode
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol

from pydantic_core import to_json

from datspace_contract import API_VERSION
from datspace_contract.content.addresses import locate
from datspace_contract.core.errors import Problem, echo, nearest
from datspace_contract.core.schema import Json
from datspace_contract.registry.network import Network
from datspace_contract.tools import FIRST_TOOLS

MODERN_PROTOCOL = "2026-07-28"
LEGACY_PROTOCOLS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07")
MAX_BATCH = 20
RESOURCES_PAGE = 100
RECEIPT_META = "datspace/receipt"
# What a browser is shown at /mcp. A file at /mcp itself would stop the web Worker's redirect.
CONNECT_PAGE = "/mcp/connect"

_VERSION = "io.modelcontextprotocol/protocolVersion"
_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
_CLIENT_INFO = "io.modelcontextprotocol/clientInfo"
_SERVER_INFO = "io.modelcontextprotocol/serverInfo"
# The parameter that the Mcp-Name header repeats.
_NAMED_BY = {"tools/call": "name", "resources/read": "uri", "prompts/get": "name"}
_LONGEST_URI = 2000
_ADVICE = (
    "Start with list_stations or search. fetch reads any entry, get_profile the CV and "
    "availability, and check_skills shows the evidence for skills."
)
_CACHED_MS = 60_000

Id = str | int
Headers = Mapping[str, str]


class Listed(Hashable, Protocol):
    """A tool, as the protocol knows it."""

    @property
    def name(self) -> str: ...

    def listing(self, *, names_dialect: bool = True) -> Json: ...


@dataclass(slots=True)
class Answered:
    """A JSON-RPC reply, and the HTTP status that it has when it travels alone."""

    id: Id | None
    text: str
    status: int = 200


@dataclass(slots=True)
class ToolCall:
    """For the caller to run, and to hand back to `Server.finish`."""

    id: Id
    tool: Listed
    arguments: Json
    is_modern: bool


class RpcError(Exception):
    def __init__(self, code: int, message: str, status: int = 200, data: Any = None) -> None:
        self._status = status
        self._error = {"code": code, "message": message}
        if data:
            self._error["data"] = data

    def answer(self, id: Id | None = None) -> Answered:
        reply: Json = {"jsonrpc": "2.0"}
        if id is not None:
            reply["id"] = id
        return Answered(id, to_json(reply | {"error": self._error}).decode(), self._status)


def tool_result(result: Json) -> str:
    content = [{"type": "text", "text": to_json(result, indent=2).decode()}]
    return _members({"content": content, "structuredContent": result})


def tool_error(problem: Problem) -> str:
    content = [{"type": "text", "text": to_json(problem.envelope()).decode()}]
    return _members({"content": content, "isError": True})


def check_batch(batch: list[Any], headers: Headers) -> None:
    if not 0 < len(batch) <= MAX_BATCH or not all(map(_is_message, batch)):
        raise RpcError(-32600, f"A batch holds 1 to {MAX_BATCH} JSON-RPC messages.", 400)
    if any(_is_modern(message, headers) for message in batch):
        raise RpcError(-32600, f"Protocol {MODERN_PROTOCOL} has no batches.", 400)
    _check_legacy(headers)


def client_name(message: Json) -> str:
    """What the client calls itself. The handshake revisions say so only once, in `initialize`."""
    info = _meta(message).get(_CLIENT_INFO)
    return str(info.get("name", "")) if isinstance(info, dict) else ""


class Server:
    def __init__(self, network: Network, *, for_owner: str = "") -> None:
        """With `for_owner`, those are its instructions, and it has none of the visitors' tools."""
        self._network = network
        self._listed = {} if for_owner else network.tools
        self._callable = {} if for_owner else network.every_tool
        self._info = {"name": network.site.name, "version": API_VERSION}
        self._about = {
            "capabilities": {"tools": {}, "resources": {}},
            "instructions": for_owner or f"{network.site.description} {_ADVICE}",
        }

    def read(
        self, message: Any, headers: Headers, origin: str, opened: Sequence[Listed] = ()
    ) -> Answered | ToolCall | None:
        """None for a notification. `headers` have lower-case names.

        `opened` are the further tools that this caller may use.
        """
        id = _id_of(message)
        try:
            if not _is_message(message):
                raise RpcError(-32600, "The body is not a JSON-RPC 2.0 message.", 400)
            is_modern = _is_modern(message, headers)
            if not is_modern:
                _check_legacy(headers)
            if id is None or "method" not in message:
                return None
            if is_modern:
                _check_modern(message, headers)
            method, params = message["method"], message.get("params")
            if params is None:
                params = {}
            if not isinstance(params, dict):
                raise RpcError(-32602, "params must be an object.")
            if method == "tools/call":
                return ToolCall(id, *self._call(params, opened), is_modern)
            members = self._describe(method, params, origin, is_modern, opened)
        except RpcError as error:
            return error.answer(id)
        cache_scope = "private" if opened and method == "tools/list" else "public"
        return self._result(id, members, is_modern, ttlMs=_CACHED_MS, cacheScope=cache_scope)

    def finish(self, call: ToolCall, members: str, receipt: str | None = None) -> Answered:
        """`members` is from `tool_result` or `tool_error`."""
        return self._result(call.id, members, call.is_modern, receipt)

    def _result(
        self, id: Id, members: str, is_modern: bool, receipt: str | None = None, **caching: Any
    ) -> Answered:
        meta: Json = {RECEIPT_META: receipt} if receipt else {}
        if is_modern:
            meta = {_SERVER_INFO: self._info} | meta
            members += f",{_members({'resultType': 'complete', **caching, '_meta': meta})}"
        elif meta:
            members += f",{_members({'_meta': meta})}"
        text = f'{{"jsonrpc":"2.0","id":{to_json(id).decode()},"result":{{{members}}}}}'
        return Answered(id, text)

    def _call(self, params: Json, opened: Sequence[Listed]) -> tuple[Listed, Json]:
        name, arguments = str(params.get("name")), params.get("arguments")
        tool = next((t for t in opened if t.name == name), None) or self._callable.get(name)
        if not tool:
            names = [*self._listed, *(each.name for each in opened)]
            meant = nearest(name, names)
            hint = f"Did you mean {meant}?" if meant else f"The tools are {', '.join(names)}."
            raise RpcError(-32602, f"There is no tool {echo(name)}. {hint}")
        if not isinstance(arguments, dict | None):
            raise RpcError(-32602, "arguments must be an object.")
        return tool, arguments or {}

    def _describe(
        self, method: str, params: Json, origin: str, is_modern: bool, opened: Sequence[Listed]
    ) -> str:
        """Any result but a call's."""
        if method.endswith("/list") and method != "resources/list" and params.get("cursor"):
            raise RpcError(-32602, "This list is one page, so no cursor is valid.")
        match method:
            case "initialize" if not is_modern:
                asked = params.get("protocolVersion")
                version = asked if asked in LEGACY_PROTOCOLS else LEGACY_PROTOCOLS[0]
                return _members(
                    {"protocolVersion": version, "serverInfo": self._info, **self._about}
                )
            case "ping" if not is_modern:
                return ""
            case "server/discover" if is_modern:
                return _members({"supportedVersions": [MODERN_PROTOCOL], **self._about})
            case "tools/list":
                return _listed(*self._listed.values(), *opened)
            case "resources/list":
                return _members(self._resources(params.get("cursor"), origin))
            case "resources/templates/list":
                return _members({"resourceTemplates": []})
            case "resources/read":
                return self._resource(str(params.get("uri")), origin, is_modern)
        raise RpcError(-32601, f"There is no method {echo(method)}.", 404 if is_modern else 200)

    def _resources(self, cursor: Any, origin: str) -> Json:
        """A cursor is how many resources came before its page."""
        catalog = self._network.catalog
        if cursor and not (isinstance(cursor, str) and re.fullmatch("[0-9]{1,9}", cursor)):
            raise RpcError(-32602, "The cursor must be the nextCursor of the page before.")
        start = int(cursor or 0)
        clauses = "WHERE has_page AND NOT is_unlisted ORDER BY row LIMIT ? OFFSET ?"
        found = catalog.listings(clauses, RESOURCES_PAGE + 1, start)
        if start and not found:
            raise RpcError(-32602, "The cursor is past the end of the list.")
        page: Json = {
            "resources": [
                {
                    "uri": origin + catalog.resource_of(entry),
                    "name": entry.slug,
                    "title": entry.title,
                    "description": entry.summary,
                    "mimeType": "text/markdown",
                }
                for entry in found[:RESOURCES_PAGE]
            ]
        }
        if len(found) > RESOURCES_PAGE:
            page["nextCursor"] = str(start + RESOURCES_PAGE)
        return page

    def _resource(self, uri: str, origin: str, is_modern: bool) -> str:
        try:
            entry, _ = locate(self._network.catalog, uri[:_LONGEST_URI], origin)
        except Problem:
            message = f"There is no resource {echo(uri)}. resources/list gives them all."
            code = -32602 if is_modern else -32002
            raise RpcError(code, message, data={"uri": uri[:200]}) from None
        text = {"uri": uri, "mimeType": "text/markdown", "text": entry.markdown}
        return _members({"contents": [text]})


@lru_cache(maxsize=8)
def _listed(*tools: Listed) -> str:
    return _members({"tools": [t.listing(names_dialect=t.name in FIRST_TOOLS) for t in tools]})


def _members(result: Json) -> str:
    return to_json(result).decode()[1:-1]


def _id_of(message: Any) -> Id | None:
    id = message.get("id") if isinstance(message, dict) else None
    return id if type(id) in (str, int) else None


def _is_message(message: Any) -> bool:
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        return False
    if "method" not in message:
        return "result" in message or "error" in message
    has_good_id = "id" not in message or _id_of(message) is not None
    return isinstance(message["method"], str) and has_good_id


def _meta(message: Json) -> Json:
    params = message.get("params")
    meta = params.get("_meta") if isinstance(params, dict) else None
    return meta if isinstance(meta, dict) else {}


def _is_modern(message: Json, headers: Headers) -> bool:
    return headers.get("mcp-protocol-version") == MODERN_PROTOCOL or _VERSION in _meta(message)


def _check_legacy(headers: Headers) -> None:
    version = headers.get("mcp-protocol-version")
    if version is not None and version not in LEGACY_PROTOCOLS:
        raise _unsupported(version, [MODERN_PROTOCOL, *LEGACY_PROTOCOLS])


def _unsupported(version: str, supported: list[str]) -> RpcError:
    # The message names them too, as it is all that a client of the handshake revisions shows.
    message = f"Protocol {echo(version)} is not supported. Use {', '.join(supported)}."
    return RpcError(-32022, message, 400, {"supported": supported, "requested": version[:40]})


def _check_modern(message: Json, headers: Headers) -> None:
    meta, method = _meta(message), message["method"]
    version = meta.get(_VERSION)
    if not isinstance(version, str) or not isinstance(meta.get(_CAPABILITIES), dict):
        raise RpcError(-32602, f"params._meta needs {_VERSION} and {_CAPABILITIES}.", 400)
    if headers.get("mcp-protocol-version") != version:
        raise RpcError(-32020, "MCP-Protocol-Version must equal the version in _meta.", 400)
    if version != MODERN_PROTOCOL:
        raise _unsupported(version, [MODERN_PROTOCOL])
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
