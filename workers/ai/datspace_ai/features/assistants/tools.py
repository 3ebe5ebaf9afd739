"""Runs the owner's tools: the actions that are marked as tools, and those that have a scope.

A call enters the trail. An action's leaves no event in the Ledger, and no receipt.
"""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any
from urllib.parse import quote, urlencode

from pydantic_core import to_json

from datspace_ai.calls.pipeline import Calls
from datspace_ai.features.studio.broadcast import Broadcast
from datspace_ai.web.auth import OWNER_ID
from datspace_ai.web.handlers import Endpoint
from datspace_ai.web.http import JSON, Caller, Json, Request
from datspace_ai.web.services import Services
from datspace_ai.web.trail import Trail
from datspace_contract.core.errors import Problem, echo, unexpected
from datspace_contract.owner.untrusted import visible
from datspace_contract.protocols.mcp import ToolCall, client_name, tool_error, tool_result
from datspace_contract.registry.action import Action
from datspace_contract.registry.as_tool import AsTool
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route
from datspace_contract.registry.tool import Tool

MAX_NAME_LENGTH = 60


@dataclass(frozen=True, eq=False)
class OwnersTool:
    name: str
    scope: str
    entry: Json
    run: Callable[[Request, Json], Awaitable[Json]]

    def listing(self, *, names_dialect: bool = True) -> Json:
        return self.entry


def shown_name(name: str) -> str:
    """A client's name, as one short line with nothing hidden in it."""
    return " ".join(visible(name).split())[:MAX_NAME_LENGTH] or "An assistant"


@dataclass
class OwnersTools:
    network: Network
    broadcast: Broadcast
    services: Services
    calls: Calls
    trail: Trail

    @cached_property
    def tools(self) -> list[OwnersTool]:
        actions = self.network.registry.actions()
        found = [self._of_action(action, action.tool) for action in actions if action.tool]
        for tool in self.network.scoped_tools.values():
            if tool.scope == "studio" and not self.broadcast.is_possible:
                continue
            entry = tool.listing(names_dialect=False)
            found.append(OwnersTool(tool.name, tool.scope, entry, partial(self._run_tool, tool)))
        # An extension's tool comes later, and so keeps its name.
        return list({tool.name: tool for tool in found}.values())

    async def call(self, call: ToolCall, message: Json, request: Request) -> str:
        """The members of the result. The request has been admitted, and has its `holder`."""
        assert isinstance(call.tool, OwnersTool) and request.holder
        name = client_name(message) if request.holder.id == OWNER_ID else request.holder.label
        try:
            acting = replace(request, client=shown_name(name))
            return tool_result(await call.tool.run(acting, call.arguments))
        except Problem as problem:
            return tool_error(problem)
        except Exception:
            logging.exception(f"{call.tool.name} failed.")
            return tool_error(unexpected())

    def _of_action(self, action: Action[Any], tool: AsTool) -> OwnersTool:
        route, entry = action.route, tool.listing(action.route, action.description)
        endpoint = Endpoint(route, self.services)

        async def run(request: Request, arguments: Json) -> Json:
            given = _checked(tool.name, entry["inputSchema"], arguments)
            for_shows = {name: given.pop(name) for name in tool.shows_takes if name in given}
            request = _as_request_to(route, given | dict(tool.fixed), request)
            result = tool.shows(await endpoint.run(request), **for_shows)
            only_reads = route.method == "GET"
            await self.trail.enter_as(tool.name, request.subject, request, repeats=only_reads)
            return result

        return OwnersTool(tool.name, tool.scope, entry, run)

    async def _run_tool(self, tool: Tool[Any, Any], request: Request, arguments: Json) -> Json:
        answer = (await self.calls.call(Caller(request, "mcp"), tool, arguments)).answer
        if isinstance(answer, Problem):
            raise answer
        # A set is hundreds of edits, and the studio's revisions have each.
        await self.trail.enter_as(tool.name, "", request, repeats=True)
        return answer.plain


def _checked(name: str, schema: Json, arguments: Json) -> Json:
    """Refuses what the action would take and the tool does not. The action judges the values."""
    given = {field: value for field, value in arguments.items() if value not in (None, "")}
    fields = schema["properties"]
    faults = [f"there is no argument {echo(field)}" for field in given if field not in fields]
    faults += [f"{field} is missing" for field in schema["required"] if field not in given]
    for field in given.keys() & fields.keys():
        if fields[field].get("type") == "string" and not isinstance(given[field], str):
            faults.append(f"{field} must be a string")
    if faults:
        fix = f"It takes {', '.join(fields) or 'none'}."
        raise Problem("invalid_input", f"Invalid input for {name}: {faults[0]}.", fix)
    return given


def _as_request_to(route: Route, given: Json, request: Request) -> Request:
    """What the action's admin route would be sent."""
    path = route.path.format(**{name: quote(given.pop(name), "") for name in route.fields})
    given = {name: value for name, value in given.items() if value is not None}
    query = urlencode({n: v if isinstance(v, str) else to_json(v) for n, v in given.items()})
    headers = request.headers | {"content-type": JSON}
    sent = replace(request, method=route.method, path=path, query=query, headers=headers)
    sent.keep_body(to_json(given))
    return sent
