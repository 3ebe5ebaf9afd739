"""Checks a request's bearer token: the owner's, CI's, or a capability token."""

from contextlib import suppress
from dataclasses import dataclass, field

from datspace_ai.ports import Clock
from datspace_ai.web.bearers import SECRETS, Bearers
from datspace_ai.web.http import Request
from datspace_ai.web.limits import PERIOD_SECONDS, AddressCounts, too_many
from datspace_contract.core.bounded import BoundedDict
from datspace_contract.core.errors import Problem
from datspace_contract.receipts.models import TOKEN_PREFIX, Authority
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Access

OWNER_ID = "owner"
_MAX_LOCKED_OUT = 1000


@dataclass
class Guard:
    network: Network
    counts: AddressCounts
    clock: Clock
    bearers: Bearers
    # Until when an address or range that guessed too often is refused a short secret, right or not.
    # The limiter cannot be read without counting, so each isolate remembers what it was told.
    _locked_out: dict[str, float] = field(default_factory=lambda: BoundedDict(_MAX_LOCKED_OUT))

    @property
    def owner(self) -> Authority:
        scope = self.network.scopes
        return Authority(id=OWNER_ID, fingerprint=OWNER_ID, label="the owner", scope=scope)

    async def admit(self, access: Access, request: Request) -> Authority | None:
        """Raises a 401 or a 429. For `token`, it gives the authority that the request has."""
        if access == "public":
            return None
        if access == "token":
            # First, so that wrong guesses from a shared address do not lock a live token out.
            if token := await self.bearers.live(request):
                return token
            if self._bears(request, SECRETS["owner"]):
                return self.owner
            return await self.token_of(request)
        if not self._bears(request, SECRETS[access]):
            names = " or ".join(SECRETS[access])
            fix = f"Send Authorization: Bearer with the Worker's secret {names}."
            raise await self._refusal(request, "The token is missing or wrong for this route.", fix)
        return None

    async def token_of(self, request: Request) -> Authority:
        """The live capability token that this request bears."""
        if live := await self.bearers.live(request):
            return live
        dead = await self.bearers.stored(request)
        if not dead:
            message = "The token is missing or unknown."
        elif dead.revoked:
            message = f"The token was revoked at {dead.revoked_at}."
        else:
            message = f"The token expired at {dead.expires_at}."
        fix = "Ask the owner for a new token. Every tool also works with none, and no receipt."
        raise await self._refusal(request, message, fix)

    async def holder_of(self, request: Request) -> Authority | None:
        """The authority that the request bears, if any. It refuses nobody, but counts a guess."""
        with suppress(Problem):
            if request.bearer.startswith(TOKEN_PREFIX):
                return await self.bearers.live(request)
            await self.admit("owner", request)
            return self.owner
        return None

    def _bears(self, request: Request, secrets: tuple[str, ...]) -> bool:
        if self.bearers.has_long_secret(request, secrets):
            return True
        for place in request.client_and_range:
            if place and self._locked_out.get(place, 0) > self.clock.now():
                raise too_many()
        return self.bearers.has_secret(request, secrets)

    async def _refusal(self, request: Request, message: str, fix: str) -> Problem:
        """A 401, or a 429 for a client that has had too many."""
        guesser = await self.counts.exceeded_by("AGENT_LIMIT", request, "refused:")
        if not guesser:
            challenge = {"www-authenticate": "Bearer"}
            return Problem("invalid_input", message, fix, status=401, headers=challenge)
        self._locked_out[guesser] = self.clock.now() + PERIOD_SECONDS
        return too_many()
