"""Which surface answers a request, and under which limit."""

import logging
from collections.abc import Awaitable, Callable

from datspace_ai import limits
from datspace_ai.admin import serve_admin
from datspace_ai.api import serve_api
from datspace_ai.decide import serve_decide
from datspace_ai.documents import DOCUMENTS, serve_document
from datspace_ai.feeds import serve_events, serve_live, serve_proofs
from datspace_ai.http import MAX_URL_LENGTH, Reply, preflight, problem_reply, unless_cached
from datspace_ai.limits import AGENT_LIMIT, FEED_LIMIT
from datspace_ai.mcp import serve_mcp
from datspace_ai.pages import serve_page
from datspace_ai.receipts.verbs import serve_confirm, serve_receipts
from datspace_ai.rules import serve_rules_check
from datspace_ai.runtime import Runtime
from datspace_contract.errors import Problem, unexpected

Handler = Callable[[Runtime], Awaitable[Reply]]

# A key is a whole path, or a first segment and `/*`. Any other path is a page.
_ROUTES: dict[str, tuple[Handler, str]] = {
    "/mcp": (serve_mcp, AGENT_LIMIT),
    "/mcp/": (serve_mcp, AGENT_LIMIT),
    "/api/*": (serve_api, AGENT_LIMIT),
    "/api/rules/verify": (serve_rules_check, AGENT_LIMIT),
    "/receipts/*": (serve_receipts, AGENT_LIMIT),
    "/confirm/*": (serve_confirm, FEED_LIMIT),
    "/live.json": (serve_live, FEED_LIMIT),
    "/ledger.json": (serve_events, FEED_LIMIT),
    "/ledger/*": (serve_proofs, FEED_LIMIT),
    "/admin/*": (serve_admin, FEED_LIMIT),
    **dict.fromkeys(DOCUMENTS, (serve_document, FEED_LIMIT)),
}
_PREFLIGHT = preflight(
    "GET, POST, OPTIONS",
    "content-type, x-datspace-client, authorization, idempotency-key, if-none-match, "
    "mcp-protocol-version, mcp-method, mcp-name, mcp-session-id, last-event-id, traceparent",
)


async def serve(runtime: Runtime) -> Reply:
    request = runtime.request
    try:
        reply = unless_cached(request, await _dispatch(runtime))
    except Problem as problem:
        reply = problem_reply(problem)
    except Exception:
        logging.exception("A request failed.")
        reply = problem_reply(unexpected())
    if request.path.startswith("/admin/"):
        reply.headers = {k: v for k, v in reply.headers.items() if "access-control" not in k}
    return reply


async def _dispatch(runtime: Runtime) -> Reply:
    request = runtime.request
    path = request.path
    if len(path) + len(request.query) > MAX_URL_LENGTH:
        fix = f"Keep the path and query within {MAX_URL_LENGTH} characters."
        raise Problem("invalid_input", "The address is too long.", fix, status=414)
    if path == "/decide":
        return await serve_decide(runtime)  # It has its own limit, and answers even past that.
    route = _ROUTES.get(path) or _ROUTES.get(f"{path[: path.find('/', 1) + 1]}*")
    if route is None:
        return await serve_page(runtime)
    handler, limit = route
    await limits.take(runtime, limit)
    if request.method == "OPTIONS" and handler is not serve_admin:
        return _PREFLIGHT
    return await handler(runtime)
