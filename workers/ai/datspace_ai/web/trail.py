"""Enters the action of a route in the trail, with the secret, session or assistant that did it."""

from dataclasses import dataclass

from datspace_ai.ports import Settings
from datspace_ai.web.bearers import SECRETS, Bearers
from datspace_ai.web.http import Request
from datspace_contract.core.errors import Problem, unavailable
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.owner.api import TrailAction, TrailApi
from datspace_contract.owner.console import secret_id
from datspace_contract.registry.routes import Route, fields_of

# A field of another name may hold an address, which could never be erased from the chain.
_SUBJECT_FIELDS = ("id", "seq")
_MAX_SUBJECT = 100


@dataclass
class Trail:
    inbox: Remote[TrailApi]
    ledger: Remote[LedgerApi]
    bearers: Bearers
    settings: Settings

    async def enter(self, route: Route, request: Request) -> None:
        in_path = fields_of(route, request.path)
        subject = request.subject or next((in_path[n] for n in _SUBJECT_FIELDS if n in in_path), "")
        await self.enter_as(route.trail_action, subject, request)

    async def enter_as(
        self, name: str, subject: str, request: Request, *, repeats: bool = False
    ) -> None:
        """Raises a 503 if it cannot, so that no token or export leaves without its entry."""
        if request.session:
            by, token = request.session.id, "OWNER_TOKEN"
        elif borne := self._borne_secret(request):
            by = token = borne
        elif request.client and request.holder:
            by, token = request.holder.id, "OWNER_TOKEN"
        else:
            return  # A capability token's calls have their receipts.
        secret = secret_id(self.settings.get(token) or "")
        action = TrailAction(name, by, secret, subject[:_MAX_SUBJECT], request.client, repeats)
        try:
            await self.inbox.call(TrailApi.enter_action, action, await self._is_restoring())
        except Problem:
            if action.name == "read":  # Receipts stay readable while the Inbox is down.
                return
            message = f"The action ({action.name}) was done, but the trail could not record it."
            raise unavailable(message, "Look at what it changed before you try again.") from None

    def _borne_secret(self, request: Request) -> str | None:
        # OWNER_TOKEN first, should the two be the same.
        names = reversed(SECRETS["deployer"])
        return next((name for name in names if self.bearers.has_secret(request, (name,))), None)

    async def _is_restoring(self) -> bool:
        return bool(self.settings.get("RESTORE")) and await self.ledger.call(LedgerApi.restoring)
