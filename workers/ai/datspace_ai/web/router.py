"""The life of a request, which goes one way: read, authorise, run, record, reply.

A tool's route is read here, and takes the other steps in `calls/pipeline.py`, as it does over MCP.
"""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from datspace_ai.web.auth import Guard
from datspace_ai.web.forms import (
    SCREEN,
    Form,
    bring_back,
    own_path,
    posted,
    refuse_cross_origin,
    to_keep,
)
from datspace_ai.web.handlers import Endpoint
from datspace_ai.web.http import (
    READ,
    Reply,
    Request,
    json_reply,
    preflight,
    problem_reply,
    text_reply,
    unless_cached,
)
from datspace_ai.web.limits import MAX_URL_LENGTH, Limits
from datspace_ai.web.once import Once
from datspace_ai.web.services import Services
from datspace_ai.web.sessions import Sessions
from datspace_ai.web.trail import Trail
from datspace_ai.web.views import View, Views, problem_view, see_other, sign_in_view
from datspace_contract.core.errors import Problem, echo, unexpected
from datspace_contract.core.remote import plain
from datspace_contract.hosting.hosts import is_loopback
from datspace_contract.hosting.labels import N_
from datspace_contract.owner.console import CONSOLE_PATH
from datspace_contract.receipts.models import RECEIPT_HEADER
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route, RouteTable


class Router:
    def __init__(
        self,
        table: RouteTable,
        services: Services,
        *,
        serve_tool: Callable[[Route, Request], Awaitable[Reply]],
        serve_page: Callable[[Request], Awaitable[Reply]],
    ) -> None:
        self.services, self._table = services, table
        self._serve_tool, self._serve_page = serve_tool, serve_page
        self._limits, self._guard = services.get(Limits), services.get(Guard)
        self._sessions, self._trail = services.get(Sessions), services.get(Trail)
        self._views, self._once = services.get(Views), services.get(Once)
        # Those of deferred routes are added as they are asked for.
        self._endpoints = {r: Endpoint(r, services) for r in table.routes if r.handler}

    async def serve(self, request: Request) -> Reply:
        """Never raises."""
        route = None
        try:
            route = self._table.find(request.method, request.path)
            reply = unless_cached(request, await self._answer(route, request))
        except Problem as problem:
            reply = await self._refusal(problem, route, request)
        except Exception:
            logging.exception("A request failed.")
            reply = await self._refusal(unexpected(), route, request)
        if route and (route.is_private or route.is_page):
            kept = {k: v for k, v in reply.headers.items() if not k.startswith("access-control")}
            return Reply(reply.body, reply.status, kept)
        return reply

    async def _answer(self, route: Route | None, request: Request) -> Reply:
        if len(request.path) + len(request.query) > MAX_URL_LENGTH:
            fix = f"Keep the path and query within {MAX_URL_LENGTH} characters."
            raise Problem("invalid_input", N_("The address is too long."), fix, status=414)
        if route is None:
            return await self._serve_page(request)
        if early := await self._limit_and_check(route, request):
            return early
        if route.tool:
            return await self._serve_tool(route, request)
        if instead := await self._authorise(route, request):
            return await self._reply(route, request, instead)
        run = partial(self._run_and_reply, route, request)
        if route.once or route.access == "session":
            return await self._reply(route, request, await self._once.answer(request, run))
        return await run()

    async def _limit_and_check(self, route: Route, request: Request) -> Reply | None:
        """Counts the request, and checks its method and origin. A reply answers it already."""
        # A preflight bears no token, so the limit that a token is spared must not stop it.
        limit = "FEED_LIMIT" if request.method == "OPTIONS" else route.limit
        await self._limits.take(limit, request)
        if request.method not in route.methods:
            if request.method == "OPTIONS" and not (route.is_private or route.is_page):
                methods = ["GET", "POST", *self._methods(route, request), "OPTIONS"]
                unique = [method for method in dict.fromkeys(methods) if method != "HEAD"]
                return preflight(", ".join(unique))
            if not route.any_method:
                request.require(*self._methods(route, request))
        if route.is_page:
            if request.method not in READ:
                refuse_cross_origin(request)
            elif request.origin.startswith("http:") and not is_loopback(request.host):
                return see_other(f"https://{request.host}{request.target}")
        return None

    async def _authorise(self, route: Route, request: Request) -> View | Reply | None:
        """Notes on the request who bears it. A browser with no session gets the sign-in form,
        which keeps the form that it sent. Once it is signed in, it is shown that again."""
        if route.access != "session":
            request.holder = await self._guard.admit(route.access, request)
            return None
        request.session = await self._sessions.of(request)
        if not request.session:
            kept = await to_keep(request)
            next = request.target if kept or request.method in READ else CONSOLE_PATH
            return sign_in_view(request, next, bool(self._sessions.secret_id), kept=kept)
        request.holder = self._guard.owner
        return await self._show_again(route, request) if await bring_back(request) else None

    async def _show_again(self, route: Route, request: Request) -> Reply:
        message, fix = "You were signed out, so nothing was done.", "Send it again."
        screen = own_path((await posted(request)).text(SCREEN))
        if not (refused := self._endpoint(route).refused):
            return see_other(screen, f"{message} {fix}")
        shown = await refused(request, Problem("invalid_input", message, fix, status=409))
        return await self._once.show_at(screen, await self._reply(route, request, shown), request)

    async def _run_and_reply(self, route: Route, request: Request) -> Reply:
        return await self._reply(route, request, await self._run(route, request))

    async def _run(self, route: Route, request: Request) -> Any:
        """Runs the handler, and records in the trail what the owner did by it."""
        endpoint = self._endpoint(route)
        try:
            result = await endpoint.run(request)
        except Problem as problem:
            if not endpoint.refused:
                raise
            if route.trail_action and RECEIPT_HEADER in problem.headers:  # It ran, and failed.
                await self._trail.enter(route, request)
            return await endpoint.refused(request, problem)
        has_failed = isinstance(result, Reply | View) and result.status >= 400
        if route.trail_action and not has_failed:
            await self._trail.enter(route, request)
        return await endpoint.then(request, result) if endpoint.then else result

    def _endpoint(self, route: Route) -> Endpoint:
        if route not in self._endpoints:
            self._endpoints[route] = Endpoint(route, self.services)
        return self._endpoints[route]

    async def _reply(self, route: Route, request: Request, result: Any) -> Reply:
        if isinstance(result, Reply):
            return result
        if isinstance(result, View):
            return await self._views.reply(result, request)
        if isinstance(result, str):
            media_type = route.output if isinstance(route.output, str) else "text/plain"
            return text_reply(result, f"{media_type}; charset=utf-8", route.status)
        return json_reply(plain(result), route.status)

    async def _refusal(self, problem: Problem, route: Route | None, request: Request) -> Reply:
        # A page's script that sends JSON can read it too.
        if route and route.is_page and not (request.session and request.has_json):
            try:
                if route.access == "public" and (refused := self._endpoint(route).refused):
                    return await self._reply(route, request, await refused(request, problem))
                form = Form()
                with suppress(Problem):
                    form = form if problem.status == 413 else await posted(request)
                return await self._views.reply(problem_view(problem, form, request.target), request)
            except Exception:
                logging.exception("A refusal could not be drawn as a page.")
        return problem_reply(problem)

    def _methods(self, route: Route, request: Request) -> list[str]:
        public = [other for other in self._table.at(request.path) if not other.is_private]
        return list(dict.fromkeys(m for other in [route, *public] for m in other.methods))


def no_route(request: Request, network: Network) -> Reply:
    """The handler of a fallback: it lists the routes beside the one that was asked for."""
    prefix = request.path[: request.path.index("/", 1) + 1]
    fix = f"The routes are {', '.join(map(str, network.routes.below(prefix)))}."
    raise Problem("not_found", f"There is no route {echo(request.path)}.", fix)
