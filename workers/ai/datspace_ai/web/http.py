"""Requests and replies as plain values, and the JSON envelope."""

import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from ipaddress import IPv6Address, IPv6Network
from typing import Any
from urllib.parse import parse_qs, parse_qsl

from pydantic_core import from_json, to_json

from datspace_contract import API_VERSION
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.model import Model
from datspace_contract.core.schema import schema_of
from datspace_contract.hosting.hosts import host_of
from datspace_contract.hosting.labels import N_
from datspace_contract.ledger.events import Surface
from datspace_contract.owner.api import Session
from datspace_contract.receipts.models import Authority
from datspace_contract.registry.usage import from_text, from_texts

MAX_BODY_BYTES = 64 * 1024
# In wasm, pydantic serialises about 48 levels, and a receipt wraps a request in a few more.
MAX_DEPTH = 32
JSON = "application/json; charset=utf-8"
TEXT = "text/plain; charset=utf-8"
MARKDOWN = "text/markdown; charset=utf-8"
READ = ("GET", "HEAD")
# `*` is for the headers that clients add, such as tracing's. It does not cover `authorization`.
_AGENTS_HEADERS = (
    "content-type, x-datspace-client, authorization, idempotency-key, if-none-match, "
    "mcp-protocol-version, mcp-method, mcp-name, mcp-session-id, last-event-id, traceparent, *"
)


Json = dict[str, Any]
# Gives the whole body, or raises `too_large` once it is past this many bytes.
BodyReader = Callable[[int], Awaitable[bytes]]


@dataclass(slots=True)
class Request:
    """`path` and `query` are still percent-encoded. Header names are lower-case."""

    method: str
    origin: str
    host: str
    path: str
    query: str
    headers: dict[str, str]
    _read: BodyReader
    # For `Bearers`, which keeps here the tokens that the database had for this request.
    looked_up: list[Authority] | None = field(default=None, repr=False)
    # The owner's, once a route has admitted the request by its cookie.
    session: Session | None = None
    # The authority that the route admitted, if it has one.
    holder: Authority | None = None
    # For `read_form`, as a body can be read only once.
    form: dict[str, list[str]] | None = field(default=None, repr=False)
    # For the trail: the id of what the handler acted on, where the path does not have it.
    subject: str = ""
    # The name of the MCP client that acts with the owner's authority, if one does.
    client: str = ""

    @classmethod
    def parse(cls, method: str, url: str, headers: dict[str, str], read: BodyReader) -> "Request":
        # workerd has already normalised the URL, so cutting it up is enough.
        address, _, query = url.partition("?")
        origin = address[: address.index("/", len("https://"))]
        return cls(method, origin, host_of(origin), address[len(origin) :], query, headers, read)

    @property
    def target(self) -> str:
        return f"{self.path}?{self.query}" if self.query else self.path

    @property
    def parameters(self) -> dict[str, str]:
        """Of a repeated parameter, the first."""
        return dict(reversed(parse_qsl(self.query, keep_blank_values=True)))

    async def body(self, limit: int = MAX_BODY_BYTES) -> bytes:
        """It can be read once."""
        return await self._read(limit)

    def keep_body(self, body: bytes) -> None:
        """Makes this the body, which can then be read again."""

        async def read(limit: int) -> bytes:
            if len(body) > limit:
                raise too_large(limit)
            return body

        self._read = read

    async def json(self, limit: int = MAX_BODY_BYTES) -> Any:
        return parse_json(await self._read(limit))

    async def arguments(
        self,
        model: type[Model],
        in_path: Mapping[str, str],
        *,
        has_body: bool,
        in_url: Mapping[str, str] = {},
    ) -> Any:
        """What the request gives for `model`, not yet judged. Unknown parameters are ignored.

        `in_url` has the fields that also go by another name in a query string.
        """
        fields = schema_of(model)["properties"]
        known: Json = {
            name: from_text(fields[name], in_path[name]) for name in in_path if name in fields
        }
        if has_body:
            body = await self._json_from_any_origin()
            return body | known if isinstance(body, dict) else body
        if not self.query:
            return known
        given = parse_qs(self.query, keep_blank_values=True)
        for name, schema in fields.items():
            values = given.get(in_url.get(name, name)) or given.get(name)
            if not values or name in known:
                continue
            if schema.get("type") == "array":
                known[name] = from_texts(schema, values)
            else:
                known[name] = from_text(schema, values[0])
        return known

    async def _json_from_any_origin(self) -> Any:
        # A browser sends JSON to another origin only after a preflight; a form needs none.
        if "origin" in self.headers and not self.has_json:
            message = "A request with an Origin header must declare its body as JSON."
            fix = "Set content-type: application/json."
            raise Problem("invalid_input", message, fix, status=415)
        return await self.json()

    @property
    def surface(self) -> Surface:
        """What a call to a JSON route is recorded as."""
        return "cli" if self.headers.get("x-datspace-client", "").startswith("cli/") else "json"

    @property
    def client_and_range(self) -> tuple[str, str | None]:
        """Who limits apply to: an IPv4 address alone, or an IPv6 /64 and its /48."""
        given = self.headers.get("cf-connecting-ip", "local")
        return _networks_of(given) if ":" in given else (given, None)

    @property
    def bearer(self) -> str:
        scheme, _, token = self.headers.get("authorization", "").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""

    @property
    def has_json(self) -> bool:
        media_type = self.headers.get("content-type", "").partition(";")[0]
        return media_type.strip().lower() == "application/json"

    def quality(self, media_type: str) -> float:
        """The `q` that Accept gives this very type, or 0."""
        for choice in self.headers.get("accept", "").lower().replace(" ", "").split(","):
            name, *options = choice.split(";")
            if name == media_type:
                q = next((option[2:] for option in options if option.startswith("q=")), "1")
                return float(q) if q.replace(".", "", 1).isdecimal() else 0
        return 0

    def prefers_markdown(self, over: str) -> bool:
        if "markdown" not in self.headers.get("accept", "").lower():
            return False
        return self.quality("text/markdown") >= max(self.quality(over), 0.001)

    def require(self, *methods: str) -> None:
        if self.method not in methods:
            message = f"{echo(self.path)} does not take the method {echo(self.method)}."
            allow = {"allow": ", ".join(methods)}
            raise Problem("invalid_input", message, f"Use {methods[0]}.", status=405, headers=allow)


# Parsing and printing an address costs more than counting it does.
@lru_cache(maxsize=1000)
def _networks_of(given: str) -> tuple[str, str | None]:
    try:
        address = IPv6Address(given)
    except ValueError:
        return given, None
    if address.ipv4_mapped:
        return str(address.ipv4_mapped), None
    client, ip_range = (str(IPv6Network((int(address), bits), strict=False)) for bits in (64, 48))
    return client, ip_range


@dataclass(slots=True)
class Caller:
    """The request that a tool call came in, and how."""

    request: Request
    surface: Surface
    # A confirmed replay is meant to be a second message.
    is_replay: bool = False
    # The failed call that this one repairs. A repair that is tried again sends one message.
    repairs: str | None = None
    # What tells one showing of the contact form from another, if the message came from there.
    form: str | None = None


@dataclass(slots=True)
class Reply:
    """`body` is text, bytes, the stream of another reply or, with status 101, a WebSocket."""

    body: Any = None
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    # For the runtime's adapter, which keeps here what it made of this reply.
    converted: Any = field(default=None, init=False, repr=False, compare=False)

    def with_headers(self, headers: dict[str, str]) -> "Reply":
        return Reply(self.body, self.status, self.headers | headers)


def text_reply(text: str, type: str = TEXT, status: int = 200, max_age: int = 0) -> Reply:
    """Open to any origin. With `max_age` it may be cached, and has an ETag."""
    headers = {
        "content-type": type,
        "access-control-allow-origin": "*",
        "cache-control": f"public, max-age={max_age}" if max_age else "no-store",
        "x-content-type-options": "nosniff",
    }
    if max_age:
        headers["etag"] = etag_of(text)
    return Reply(text, status, headers)


def etag_of(text: str) -> str:
    return f'"{sha256(text.encode()).hexdigest()[:24]}"'


def indented(value: Any) -> str:
    return to_json(value, indent=2).decode()


def json_reply(fields: dict[str, Any], status: int = 200, max_age: int = 0) -> Reply:
    return text_reply(indented({"apiVersion": API_VERSION, **fields}), JSON, status, max_age)


def problem_reply(problem: Problem) -> Reply:
    reply = json_reply(problem.envelope(), problem.status)
    return reply.with_headers(exposed(problem.headers))


def exposed(headers: dict[str, str]) -> dict[str, str]:
    """The headers, and leave for a page on another origin to read them."""
    return headers | {"access-control-expose-headers": ", ".join(headers)} if headers else {}


def preflight(methods: str) -> Reply:
    allowed = {"allow-origin": "*", "allow-methods": methods, "allow-headers": _AGENTS_HEADERS}
    allowed["max-age"] = "86400"
    return Reply(None, 204, {f"access-control-{name}": text for name, text in allowed.items()})


def unless_cached(request: Request, reply: Reply) -> Reply:
    """304 when the client already holds this reply."""
    if "if-none-match" not in request.headers or reply.status != 200 or request.method not in READ:
        return reply
    held = {tag.strip().removeprefix("W/") for tag in request.headers["if-none-match"].split(",")}
    if "etag" in reply.headers and held & {reply.headers["etag"], "*"}:
        return Reply(None, 304, reply.headers)
    return reply


def parse_json(body: bytes) -> Any:
    # Not json.loads, which deep nesting makes overflow the JavaScript stack, ending the isolate.
    try:
        value = from_json(body.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
        if body.count(b"[") + body.count(b"{") > MAX_DEPTH and _is_too_deep(value):
            raise ValueError("it is nested too deeply")
    except ValueError as error:
        fix = (
            f"Send UTF-8 JSON, nested at most {MAX_DEPTH} deep, with no NaN and no lone surrogate."
        )
        raise Problem("invalid_input", f"The body is not JSON: {error}.", fix) from None
    return value


def _is_too_deep(value: Any) -> bool:
    level: list[Any] = [[value]]
    for _ in range(MAX_DEPTH + 1):
        inside = (box.values() if isinstance(box, dict) else box for box in level)
        level = [item for items in inside for item in items if isinstance(item, dict | list)]
    return bool(level)


def too_large(limit: int) -> Problem:
    message = N_("The body is over %(size)s KiB.", size=str(limit // 1024))
    return Problem(
        "invalid_input", message, N_("Send at most %(most)s bytes.", most=str(limit)), status=413
    )


def positive(text: str | None) -> int | None:
    """The number, if the text is a positive one that JavaScript holds exactly."""
    if text and re.fullmatch("[0-9]{1,15}", text) and int(text) > 0:
        return int(text)
    return None
