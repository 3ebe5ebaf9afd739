"""The browsers that are signed in, and ending their sessions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from datspace_ai.web.ids import MOST_MATCHES, Ids
from datspace_ai.web.sessions import Sessions
from datspace_ai.web.views import back_to, screen
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.remote import Remote
from datspace_contract.owner.api import Session, SessionsApi
from datspace_contract.registry.action import Action, Command, InConsole
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Line, Note, Table, minute

_SCREEN = "/console/sessions"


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


async def live_sessions(sessions: Sessions) -> LiveSessions:
    """List the browsers that are signed in to the console, newest first."""
    return LiveSessions(await sessions.live())


async def revoke(id: Annotated[str, SessionIds], inbox: Remote[SessionsApi]) -> SignedOut:
    """Sign a browser out."""
    if not await inbox.call(SessionsApi.end_session, id):
        fix = "It may have ended already. The list of sessions has those that live."
        raise Problem("not_found", f"There is no session {echo(id)}.", fix)
    return SignedOut(id)


def _lines(live: LiveSessions) -> Iterator[Line]:
    yield Table(
        (s.id, s.browser, s.host, f"seen {minute(s.seen_at)}", f"until {minute(s.expires_at)}")
        for s in live.sessions
    )
    if not live.sessions:
        yield Note("No browser is signed in.")


extension = Extension(
    actions=[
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
            commands=[Command("session revoke", lambda done: [f"{done.revoked} is signed out."])],
            console=InConsole(
                _SCREEN + "/{id}/revoke", back_to(_SCREEN, "That browser is signed out.")
            ),
        ),
    ]
)
