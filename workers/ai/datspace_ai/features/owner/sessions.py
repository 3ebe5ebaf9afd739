"""The console's sessions: signing in by OWNER_TOKEN or a one-time link, listing and ending them."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

from datspace_ai.features.owner.grants import Grants, LeftOpen
from datspace_ai.web.auth import Guard
from datspace_ai.web.cookies import SESSION_COOKIE, clearing, setting
from datspace_ai.web.forms import KEPT, Form, own_path, posted
from datspace_ai.web.http import Reply, Request
from datspace_ai.web.ids import MOST_MATCHES, Ids
from datspace_ai.web.sessions import Sessions
from datspace_ai.web.views import View, screen, see_other, sign_in_view
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.remote import Remote
from datspace_contract.owner.api import Session, SessionsApi
from datspace_contract.owner.console import (
    CONSOLE_PATH,
    LINK_SECONDS,
    SESSION_SECONDS,
    SIGN_IN_PATH,
)
from datspace_contract.registry.action import Action, Command, InConsole
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Line, Note, Table, minute
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route

_SCREEN = "/console/sessions"
# The first of each that a user agent holds. Browsers also name those that they descend from.
_BROWSERS = {
    **{"Edg": "Edge", "Firefox/": "Firefox", "FxiOS/": "Firefox"},
    **{"Chrome/": "Chrome", "CriOS/": "Chrome", "Safari/": "Safari"},
}
_SYSTEMS = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")


@dataclass(frozen=True)
class SignInLink:
    url: str
    expires_at: str


async def sign_in_page(request: Request, sessions: Sessions) -> View | Reply:
    """The sign-in form. Opening a link does not use it up, as a chat's preview would."""
    next = own_path(request.parameters.get("next", ""))
    if await sessions.of(request):
        return see_other(next)
    return sign_in_view(request, next, bool(sessions.secret_id), request.parameters.get("code", ""))


async def sign_in(form: Form, request: Request, sessions: Sessions, guard: Guard) -> View | Reply:
    """Starts a session."""
    next, kept = own_path(form.text("next")), (await posted(request)).text(KEPT)
    code = form.text("code")
    try:
        if not code:
            await _check_token(form.text("token"), request, guard)
        elif not await sessions.inbox.call(SessionsApi.use_sign_in_link, sessions.stored_as(code)):
            message = f"This link was used, or is over {LINK_SECONDS // 60} minutes old."
            raise Problem("invalid_input", message, "Run datspace console for another.", status=401)
    except Problem as problem:
        return sign_in_view(request, next, bool(sessions.secret_id), problem=problem, kept=kept)
    value, browser = secrets.token_urlsafe(32), _browser(request.headers.get("user-agent", ""))
    request.session = await sessions.inbox.call(
        SessionsApi.start_session, sessions.stored_as(value), browser, request.host
    )
    request.subject = "by link" if code else "by token"
    onward = see_other(next).with_headers(setting(SESSION_COOKIE, value, SESSION_SECONDS))
    # 307 has the browser post this form again there, with what it has kept.
    return replace(onward, status=307) if kept else onward


async def sign_out(request: Request, sessions: Sessions) -> Reply:
    """Ends this session, if it has not ended."""
    if session := await sessions.of(request):
        request.session = session
        await sessions.inbox.call(SessionsApi.end_session, session.id)
    return see_other(SIGN_IN_PATH).with_headers(clearing(SESSION_COOKIE))


async def link(request: Request, sessions: Sessions) -> SignInLink:
    """A link that signs one browser in to the console on this host."""
    code = secrets.token_urlsafe(24)
    expires_at = await sessions.inbox.call(SessionsApi.add_sign_in_link, sessions.stored_as(code))
    return SignInLink(f"{request.origin}{SIGN_IN_PATH}?code={code}", expires_at)


def first_screen(network: Network) -> Reply:
    """Leads to the first screen of the menu."""
    return see_other(network.routes.menu[0].path)


def no_screen(request: Request) -> Reply:
    if request.path.endswith("/") and request.method == "GET":
        return see_other(request.path.rstrip("/"))
    raise Problem(
        "not_found", f"There is no screen {echo(request.path)}.", "The menu has them all."
    )


async def _check_token(token: str, request: Request, guard: Guard) -> None:
    """As a bearer of it would be, so that guesses here and at /admin count together."""
    bearing = replace(request, headers=request.headers | {"authorization": f"Bearer {token}"})
    try:
        await guard.admit("owner", bearing)
    except Problem as problem:
        if problem.status != 401:
            raise
        message, fix = "That is not this network's OWNER_TOKEN.", "Paste it again, whole."
        raise Problem("invalid_input", message, fix, status=401) from None


def _browser(user_agent: str) -> str:
    """All that is kept of a user agent: enough for the owner to tell sessions apart."""
    name = next((name for mark, name in _BROWSERS.items() if mark in user_agent), "A browser")
    system = next((system for system in _SYSTEMS if system in user_agent), None)
    return f"{name} on {system}" if system else name


@dataclass
class SessionIds(Ids):
    sessions: Sessions
    noun, prefix, length = "session", "ses_", 12

    async def starting(self, start: str) -> list[str]:
        return [s.id for s in await self.sessions.live() if s.id.startswith(start)][:MOST_MATCHES]


@dataclass(frozen=True)
class LiveSessions:
    sessions: list[Session]


@dataclass(frozen=True)
class SignedOut:
    revoked: str
    # None if it could not be listed.
    left: LeftOpen | None = None


async def live_sessions(sessions: Sessions) -> LiveSessions:
    """List the browsers that are signed in to the console, newest first."""
    return LiveSessions(await sessions.live())


SessionId = Annotated[str, SessionIds]


async def revoke(id: SessionId, inbox: Remote[SessionsApi], grants: Grants) -> SignedOut:
    """Sign a browser out, and list the tokens, links and assistants that it made."""
    if not await inbox.call(SessionsApi.end_session, id):
        fix = "It may have ended already. The list of sessions has those that live."
        raise Problem("not_found", f"There is no session {echo(id)}.", fix)
    with suppress(Problem):
        return SignedOut(id, await grants.of_session(id))
    return SignedOut(id)


async def revoke_all(
    id: SessionId, request: Request, inbox: Remote[SessionsApi], grants: Grants
) -> SignedOut:
    """Revoke what it made too, also if it is signed out already."""
    made = await grants.of_session(id)
    if await inbox.call(SessionsApi.end_session, id):
        await grants.trail.enter_as("revoke", id, request)
    elif not made.rows():
        raise Problem("not_found", f"Nothing of {echo(id)} is left.", "Check its id in the trail.")
    await grants.revoke_some(made, request)
    return SignedOut(id, await grants.of_session(id))


async def session_screen(id: SessionId, grants: Grants, sessions: Sessions) -> View:
    """What a session has made that still works."""
    is_live = any(session.id == id for session in await sessions.live())
    values = {"id": id, "is_live": is_live, "rows": (await grants.of_session(id)).rows()}
    return View("owner/session.html", "What it made", values)


def _after_revoking(result: SignedOut) -> Reply:
    if result.left and not result.left.rows():
        return see_other(_SCREEN, "That browser is signed out, and nothing that it made works.")
    return see_other(f"{_SCREEN}/{result.revoked}", "That browser is signed out.")


def _signed_out_lines(done: SignedOut) -> Iterator[Line]:
    yield f"{done.revoked} is signed out."
    if not done.left or done.left.rows():
        yield Note("These still work:" if done.left else "What it made could not be listed.")
        yield Table(done.left.rows() if done.left else [])
        yield Note(f"To revoke them: datspace session revoke --all {done.revoked}")


def _lines(live: LiveSessions) -> Iterator[Line]:
    yield Table(
        (s.id, s.browser, s.host, f"seen {minute(s.seen_at)}", f"until {minute(s.expires_at)}")
        for s in live.sessions
    )
    if not live.sessions:
        yield Note("No browser is signed in.")


LINK = Action("POST", "/admin/sessions/link", link)
extension = Extension(
    actions=[
        LINK,
        Action(
            "GET",
            "/admin/sessions",
            live_sessions,
            commands=[Command("session list", _lines)],
            console=InConsole(_SCREEN, screen("owner/sessions.html", "Sessions"), menu="Sessions"),
        ),
        Action(
            "DELETE",
            "/admin/sessions/{id}",
            revoke,
            commands=[Command("session revoke", _signed_out_lines)],
            console=InConsole(_SCREEN + "/{id}/revoke", _after_revoking),
        ),
        Action(
            "POST",
            "/admin/sessions/{id}/revoke-all",
            revoke_all,
            trail=False,  # Each thing that it revokes has an entry.
            commands=[Command("session revoke --all", _signed_out_lines)],
            console=InConsole(_SCREEN + "/{id}/revoke-all", _after_revoking),
        ),
    ],
    routes=[
        Route("GET", CONSOLE_PATH, first_screen, access="session"),
        Route("GET", _SCREEN + "/{id}", session_screen, access="session"),
        Route("GET", SIGN_IN_PATH, sign_in_page, page=True),
        Route("POST", SIGN_IN_PATH, sign_in, page=True, once=True, action="sign-in"),
        Route("POST", "/console/sign-out", sign_out, page=True, action="sign-out"),
        Route("GET", "/console/*", no_screen, access="session", any_method=True),
    ],
)
