"""MCP's Streamable HTTP transport. The protocol itself is in the contract."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from datspace_ai.calls.pipeline import Calls
from datspace_ai.ports import Pages, Settings
from datspace_ai.web.auth import OWNER_ID
from datspace_ai.web.http import JSON, READ, Caller, Reply, Request, exposed, preflight, text_reply
from datspace_ai.web.limits import Limits
from datspace_ai.web.services import Services
from datspace_contract.core.errors import Problem, echo
from datspace_contract.hosting.hosts import host_of
from datspace_contract.protocols.mcp import (
    CONNECT_PAGE,
    Answered,
    Listed,
    RpcError,
    Server,
    ToolCall,
    check_batch,
    tool_error,
)
from datspace_contract.receipts.models import RECEIPT_HEADER
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Method, Route
from datspace_contract.registry.tool import Tool

if TYPE_CHECKING:
    from datspace_ai.features.assistants.tools import OwnersTools

# In characters. Past it a batch's other messages are refused, so that memory stays bounded.
MAX_BATCH_REPLY = 500_000
# OPTIONS is listed so that the handler, not the router, answers a preflight.
_METHODS: tuple[Method, ...] = ("POST", "OPTIONS")
_HOW_TO_ADD = "To allow it, add its origin to MCP_ORIGINS, under [vars] in wrangler.toml."


@dataclass
class Transport:
    network: Network
    calls: Calls
    limits: Limits
    settings: Settings
    pages: Pages
    services: Services

    @cached_property
    def _server(self) -> Server:
        return Server(self.network)

    async def serve(self, request: Request) -> Reply:
        try:
            self._check_caller(request)
            if request.method != "POST":
                return await self._without_a_message(request)
            body = await _read(request)
        except RpcError as error:
            return _refusal(error)
        is_batch = isinstance(body, list)
        answers, receipt = await self._answer(body if is_batch else [body], request)
        if not answers:
            return Reply(None, 202, {"access-control-allow-origin": "*"})
        status = 200 if is_batch else answers[0].status
        if status == 200 and _takes_only_a_stream(request):
            events = "".join(f"event: message\ndata: {answer.text}\n\n" for answer in answers)
            reply = text_reply(events, "text/event-stream")
        elif is_batch:
            reply = text_reply(f"[{','.join(answer.text for answer in answers)}]", JSON)
        else:
            reply = text_reply(answers[0].text, JSON, status)
        return reply.with_headers(exposed({RECEIPT_HEADER: receipt})) if receipt else reply

    def _check_caller(self, request: Request) -> None:
        """Against DNS rebinding. A preflight gets the verdict that its request would."""
        hosts, host, origin = self.network.hosts, request.host, request.headers.get("origin")
        if not hosts.mcp_takes_host(host) and host not in map(host_of, self._added_origins()):
            message = f"The host {echo(host)} is not one of this network's. {_HOW_TO_ADD}"
            raise RpcError(-32000, message, 403)
        if origin is None or hosts.mcp_takes_origin(host, origin):
            return
        if origin.lower() not in self._added_origins():
            message = f"Pages on {echo(origin)} may not call a server on loopback. {_HOW_TO_ADD}"
            raise RpcError(-32000, message, 403)

    def _added_origins(self) -> list[str]:
        # A list in wrangler.toml arrives as JavaScript's array, whose text has commas too.
        listed = str(self.settings.get("MCP_ORIGINS") or "").lower().replace(",", " ")
        return [origin.rstrip("/") for origin in listed.split()]

    async def _without_a_message(self, request: Request) -> Reply:
        if request.method == "OPTIONS":
            return preflight("GET, POST, OPTIONS")
        if request.method in READ and _is_from_a_person(request):
            reply = await self.pages.fetch(request, CONNECT_PAGE)
        else:
            error = RpcError(-32000, "This server has no sessions and no stream. Use POST.", 405)
            reply = _refusal(error).with_headers({"allow": "POST"})
        # Some caches ignore Vary, and would give a client the page.
        return reply.with_headers({"vary": "accept", "cache-control": "no-store"})

    async def _answer(
        self, messages: list[Any], request: Request
    ) -> tuple[list[Answered], str | None]:
        """The replies, and the last receipt that a call left."""
        origin = self.network.hosts.agents_origin(request.host, request.origin)
        answers: list[Answered] = []
        receipt = None
        opened = await self._opened(request, messages) if request.bearer else ()
        for number, message in enumerate(messages):
            step = self._server.read(message, request.headers, origin, opened)
            if step is None:
                continue
            # The request paid for a batch's first message; each further one counts too.
            if number and (refusal := await self._count(request)):
                step = refusal.answer(step.id)
            elif number and sum(len(answer.text) for answer in answers) > MAX_BATCH_REPLY:
                full = "The replies to this batch are too long. Send this message again by itself."
                step = RpcError(413, full).answer(step.id)
            if isinstance(step, ToolCall) and isinstance(step.tool, Tool):
                outcome = await self.calls.call(Caller(request, "mcp"), step.tool, step.arguments)
                answer, receipt = outcome.answer, outcome.receipt or receipt
                members = tool_error(answer) if isinstance(answer, Problem) else answer.as_mcp
                step = self._server.finish(step, members, outcome.receipt)
            elif isinstance(step, ToolCall):
                step = self._server.finish(step, await self._owners.call(step, message, request))
            answers.append(step)
        return answers, receipt

    async def _opened(self, request: Request, messages: list[Any]) -> Sequence[Listed]:
        """The tools that the request's bearer has beside a visitor's."""
        holder = await self.calls.guard.holder_of(request)
        if not holder:
            return ()
        if holder.id != OWNER_ID:
            return [t for t in self.network.scoped_tools.values() if t.scope in holder.scope]
        request.holder = holder
        return [tool for tool in self._owners.tools if tool.name not in self.network.tools]

    @cached_property
    def _owners(self) -> "OwnersTools":
        # Imported here, because it imports every one of the owner's features.
        from datspace_ai.features.assistants.tools import OwnersTools

        return self.services.get(OwnersTools)

    async def _count(self, request: Request) -> RpcError | None:
        try:
            await self.limits.take("AGENT_LIMIT", request)
        except Problem as problem:
            return RpcError(429, problem.message, data=problem.envelope()["error"])
        return None


def _refusal(error: RpcError) -> Reply:
    answer = error.answer()
    return text_reply(answer.text, JSON, answer.status)


async def _read(request: Request) -> Any:
    if not request.has_json:
        raise RpcError(-32000, "Set content-type: application/json.", 415)
    try:
        body = await request.json()
    except Problem as problem:
        code = -32000 if problem.status == 413 else -32700
        raise RpcError(code, f"{problem.message} {problem.fix}", problem.status) from None
    if isinstance(body, list):
        check_batch(body, request.headers)
    return body


def _is_from_a_person(request: Request) -> bool:
    return request.quality("text/html") > 0 and not request.quality("text/event-stream")


def _takes_only_a_stream(request: Request) -> bool:
    accept = request.headers.get("accept", "").lower()
    return "text/event-stream" in accept and "application/" not in accept and "*/*" not in accept


async def mcp(request: Request, transport: Transport) -> Reply:
    """The MCP server. A browser's GET is shown how to connect."""
    return await transport.serve(request)


extension = Extension(
    routes=[
        Route(method, path, mcp, limit="AGENT_LIMIT", any_method=True)
        for path in ("/mcp", "/mcp/")
        for method in _METHODS
    ]
)
