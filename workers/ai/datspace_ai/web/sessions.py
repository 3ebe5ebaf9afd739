"""The owner's sessions. A cookie holds on the one host where it was set."""

import secrets
from dataclasses import dataclass

from datspace_ai.ports import Settings
from datspace_ai.web.bearers import fingerprint
from datspace_ai.web.cookies import SESSION_COOKIE, cookie
from datspace_ai.web.forms import is_cross_origin
from datspace_ai.web.http import Request
from datspace_contract.core.remote import Remote
from datspace_contract.owner.api import Pass, Session, SessionsApi
from datspace_contract.owner.console import secret_id

# The first of each that a user agent holds. Browsers also name those that they descend from.
_BROWSERS = {
    **{"Edg": "Edge", "Firefox/": "Firefox", "FxiOS/": "Firefox"},
    **{"Chrome/": "Chrome", "CriOS/": "Chrome", "Safari/": "Safari"},
}
_SYSTEMS = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")


@dataclass
class Sessions:
    inbox: Remote[SessionsApi]
    settings: Settings

    @property
    def secret(self) -> str | None:
        """The id of OWNER_TOKEN, if that is set."""
        token = (self.settings.get("OWNER_TOKEN") or "").strip()
        return secret_id(token) if token else None

    async def of(self, request: Request) -> Session | None:
        """The live session of a request or a WebSocket's handshake, unless it is cross-origin."""
        value = cookie(request, SESSION_COOKIE)
        if not (value and self.secret) or is_cross_origin(request):
            return None
        session = await self.inbox.call(SessionsApi.find_session, self._pass(value))
        return session if session and session.host == request.host else None

    async def start(self, request: Request) -> tuple[Session, str]:
        """A new session, and its cookie's value."""
        value, browser = secrets.token_urlsafe(32), _browser(request.headers.get("user-agent", ""))
        started = self.inbox.call(
            SessionsApi.start_session, self._pass(value), browser, request.host
        )
        return await started, value

    async def live(self) -> list[Session]:
        """Newest first."""
        return await self.inbox.call(SessionsApi.sessions, self.secret or "")

    async def new_link(self) -> tuple[str, str]:
        """A code that signs in once, and when it expires."""
        code = secrets.token_urlsafe(24)
        return code, await self.inbox.call(SessionsApi.add_sign_in_link, self._pass(code))

    async def use_link(self, code: str) -> bool:
        return await self.inbox.call(SessionsApi.use_sign_in_link, self._pass(code))

    def _pass(self, value: str) -> Pass:
        return Pass(fingerprint(value), self.secret or "")


def _browser(user_agent: str) -> str:
    """All that is kept of a user agent: enough for the owner to tell sessions apart."""
    name = next((name for mark, name in _BROWSERS.items() if mark in user_agent), "A browser")
    system = next((system for system in _SYSTEMS if system in user_agent), None)
    return f"{name} on {system}" if system else name
