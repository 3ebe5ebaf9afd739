"""Does a form's work once, however often it is sent.

On a double tap a browser drops the first request and shows the answer to the second. So the first
runs to its end though nobody waits for it, and the second is given its reply.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from datspace_ai.ports import Clock, Tasks
from datspace_ai.web.bearers import fingerprint
from datspace_ai.web.cookies import HELD_COOKIE, clearing, cookie, setting
from datspace_ai.web.forms import ONCE, SCREEN, own_path, posted
from datspace_ai.web.http import Json, Reply, Request
from datspace_ai.web.views import View, see_other
from datspace_contract.core.errors import Problem, unavailable
from datspace_contract.core.remote import Remote
from datspace_contract.hosting.labels import N_
from datspace_contract.owner.api import FormsApi

_PAUSE_SECONDS, _MOST_PAUSES = 0.25, 80
_HELD_SECONDS = 10


@dataclass
class Once:
    inbox: Remote[FormsApi]
    clock: Clock
    tasks: Tasks

    async def answer(self, request: Request, run: Callable[[], Awaitable[Reply]]) -> Reply | View:
        if name := request.method == "GET" and cookie(request, HELD_COOKIE):
            held = await self.inbox.call(FormsApi.claim_form, _key(request, request.target, name))
            if isinstance(held, dict):
                return Reply(**held).with_headers(clearing(HELD_COOKIE))
        form = await posted(request)
        if not form.text(ONCE):
            return await run()
        key = _key(request, request.target, form)
        for _ in range(_MOST_PAUSES):
            match await self.inbox.call(FormsApi.claim_form, key):
                case "new":
                    work = asyncio.ensure_future(self._run(key, run))
                    self.tasks.later(_outliving(work))
                    return await work
                case "done":
                    back = request.session and own_path(form.text(SCREEN))
                    return View("sent_before.html", N_("Already done"), {"back": back})
                case dict(reply):
                    return Reply(**reply)
            await self.clock.sleep(_PAUSE_SECONDS)
        message = "This form was sent before, and that has not ended yet."
        raise unavailable(message, "Look at what it changed before you try again.")

    async def show_at(self, screen: str, reply: Reply, request: Request) -> Reply:
        """Leads to a screen, which gives this reply once. The browser then keeps nothing of the
        request in its history, where a sign-in's would hold OWNER_TOKEN."""
        name = secrets.token_hex(16)
        await self.inbox.call(FormsApi.finish_form, _key(request, screen, name), _plain(reply))
        return see_other(screen).with_headers(setting(HELD_COOKIE, name, _HELD_SECONDS))

    async def _run(self, key: str, run: Callable[[], Awaitable[Reply]]) -> Reply:
        kept = None
        try:
            reply = await run()
            if reply.status < 400 and isinstance(reply.body, str | None):
                kept = _plain(reply)
            return reply
        finally:
            with suppress(Problem):  # The work is done, and its sender must hear so.
                await self.inbox.call(FormsApi.finish_form, key, kept)


def _key(request: Request, *more: object) -> str:
    return fingerprint(repr([request.session and request.session.id, *more]))


def _plain(reply: Reply) -> Json:
    return {"body": reply.body, "status": reply.status, "headers": reply.headers}


async def _outliving(work: asyncio.Future[Reply]) -> None:
    await asyncio.wait([work])
