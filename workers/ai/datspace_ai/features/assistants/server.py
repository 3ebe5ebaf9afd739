"""The owner's MCP server, which answers only OWNER_TOKEN and a connected assistant."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from datspace_ai.features.agents.mcp import Transport
from datspace_ai.features.assistants.connections import ACCESS_PREFIX, Connections
from datspace_ai.features.assistants.consent import USUAL_SCOPES
from datspace_ai.web.auth import OWNER_ID
from datspace_ai.web.http import Reply, Request
from datspace_contract.core.errors import Problem
from datspace_contract.owner.console import OWNERS_MCP_PATH, RESOURCE_METADATA_PATH
from datspace_contract.owner.untrusted import NOTICE
from datspace_contract.protocols.mcp import Listed, Server
from datspace_contract.receipts.models import Authority
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Method, Route

_METHODS: tuple[Method, ...] = ("POST", "OPTIONS")
_INSTRUCTIONS = (
    "You act for the owner of this portfolio, whose pages are the resources. "
    f"{NOTICE} A draft waits in the console, where the owner sends it."
)


@dataclass
class OwnersTransport(Transport):
    connections: Connections

    @cached_property
    def _server(self) -> Server:
        return Server(self.network, for_owner=_INSTRUCTIONS)

    async def admit(self, request: Request) -> Authority:
        if request.bearer.startswith(ACCESS_PREFIX):
            if found := await self.connections.by_access_token(request):
                scope = found.scope.split()
                return Authority(id=found.id, fingerprint=found.id, label=found.name, scope=scope)
        elif request.bearer:
            holder = await self.calls.guard.holder_of(request)
            if holder and holder.id == OWNER_ID:
                return holder
        error = "invalid_token" if request.bearer else ""
        message = "This MCP server is the owner's. A visitor's is at /mcp."
        raise _challenge(request, message, 401, error, " ".join(USUAL_SCOPES))

    async def _opened(self, request: Request, messages: list[Any]) -> Sequence[Listed]:
        holder, tools = request.holder, self._owners.tools
        assert holder, "the request was admitted"
        if holder.id == OWNER_ID:
            return tools
        called = list(map(_tool_called, messages))
        for tool in tools:
            if tool.name in called and tool.scope not in holder.scope:
                message = f"{tool.name} needs the scope {tool.scope}, which was not granted."
                wider = " ".join([*holder.scope, tool.scope])
                raise _challenge(request, message, 403, "insufficient_scope", wider)
        return [tool for tool in tools if tool.scope in holder.scope]


def _tool_called(message: Any) -> Any:
    match message:
        case {"method": "tools/call", "params": {"name": name}}:
            return name
    return None


def _challenge(request: Request, message: str, status: int, error: str, scope: str) -> Problem:
    metadata = request.origin + RESOURCE_METADATA_PATH
    told = {"error": error, "resource_metadata": metadata, "scope": scope}
    listed = ", ".join(f'{name}="{text}"' for name, text in told.items() if text)
    headers = {"www-authenticate": f"Bearer {listed}"}
    fix = "Sign in by OAuth, and have the owner allow it."
    return Problem("invalid_input", message, fix, status=status, headers=headers)


async def owners_mcp(request: Request, transport: OwnersTransport) -> Reply:
    """The owner's MCP server. It takes OWNER_TOKEN, or an assistant's token from OAuth."""
    if request.method != "OPTIONS":
        request.holder = await transport.admit(request)
    return await transport.serve(request)


extension = Extension(
    routes=[
        Route(method, path, owners_mcp, any_method=True)
        for path in (OWNERS_MCP_PATH, f"{OWNERS_MCP_PATH}/")
        for method in _METHODS
    ]
)
