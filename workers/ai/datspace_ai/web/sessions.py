"""The owner's sessions. A cookie holds on the one host where it was set."""

from dataclasses import dataclass

from datspace_ai.ports import Settings
from datspace_ai.web.bearers import fingerprint
from datspace_ai.web.cookies import SESSION_COOKIE, cookie
from datspace_ai.web.forms import is_cross_origin
from datspace_ai.web.http import Request
from datspace_contract.core.remote import Remote
from datspace_contract.owner.api import Pass, Session, SessionsApi
from datspace_contract.owner.console import secret_id


@dataclass
class Sessions:
    inbox: Remote[SessionsApi]
    settings: Settings

    @property
    def secret_id(self) -> str | None:
        """The id of OWNER_TOKEN, if that is set."""
        token = (self.settings.get("OWNER_TOKEN") or "").strip()
        return secret_id(token) if token else None

    async def of(self, request: Request) -> Session | None:
        """The live session of a request or a WebSocket's handshake, unless it is cross-origin."""
        value = cookie(request, SESSION_COOKIE)
        if not (value and self.secret_id) or is_cross_origin(request):
            return None
        session = await self.inbox.call(SessionsApi.find_session, self.stored_as(value))
        return session if session and session.host == request.host else None

    async def live(self) -> list[Session]:
        """Newest first."""
        return await self.inbox.call(SessionsApi.sessions, self.secret_id or "")

    def stored_as(self, value: str) -> Pass:
        """For a cookie's value or a sign-in link's code."""
        return Pass(fingerprint(value), self.secret_id or "")
