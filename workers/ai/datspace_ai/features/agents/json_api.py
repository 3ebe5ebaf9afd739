"""The tools as JSON routes."""

from datspace_ai.calls.pipeline import Calls
from datspace_ai.web.http import Caller, Reply, Request, exposed, problem_reply
from datspace_ai.web.router import no_route
from datspace_contract.core.errors import Problem
from datspace_contract.receipts.models import RECEIPT_HEADER
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route, fields_of
from datspace_contract.registry.usage import Usages


async def serve_tool(calls: Calls, route: Route, request: Request) -> Reply:
    """The arguments are judged inside the call, so that a wrong one is recorded too."""
    tool = route.tool
    assert tool, "the router hands over only the routes that a tool yields"
    in_path = fields_of(route, request.path)
    arguments = await request.arguments(
        tool.input, in_path, has_body=not tool.read_only, in_url=tool.query_names
    )
    outcome = await calls.call(Caller(request, request.surface), tool, arguments)
    answer = outcome.answer
    if isinstance(answer, Problem):
        return problem_reply(answer)
    reply = answer.as_json
    if tool.has_markdown and (
        route.path != tool.path or request.prefers_markdown("application/json")
    ):
        reply = answer.as_markdown
    if outcome.receipt:
        receipt = exposed({RECEIPT_HEADER: outcome.receipt})
        reply = reply.with_headers(receipt | {"cache-control": "no-store"})
        # No 304, so that what was sent is what the receipt holds.
        reply.headers.pop("etag", None)
    return reply


def tools(network: Network) -> Usages:
    return Usages(tools=[tool.usage for tool in network.tools.values()])


extension = Extension(
    routes=[
        Route("GET", "/api/tools", tools, output=Usages, summary="How to call each tool."),
        Route("GET", "/api/*", no_route, limit="AGENT_LIMIT", any_method=True),
    ]
)
