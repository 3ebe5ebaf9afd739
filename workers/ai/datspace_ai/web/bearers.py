"""Finds the secret or the capability token that a request bears, with at most one database read."""

from dataclasses import dataclass
from hashlib import sha256
from hmac import compare_digest
from typing import Literal

from datspace_ai.ports import Clock, Settings
from datspace_ai.storage.store import Store
from datspace_ai.web.http import Request
from datspace_contract.ledger.events import timestamp
from datspace_contract.receipts.models import TOKEN_PREFIX, Authority
from datspace_contract.registry.routes import LONG_TOKEN_LENGTH

SECRETS = {"owner": ("OWNER_TOKEN",), "deployer": ("DEPLOY_TOKEN", "OWNER_TOKEN")}
TokenState = Literal["live", "expired", "revoked"]


def fingerprint(token: str) -> str:
    return sha256(token.encode()).hexdigest()


@dataclass
class Bearers:
    store: Store
    clock: Clock
    settings: Settings

    def has_secret(self, request: Request, names: tuple[str, ...]) -> bool:
        """Whether the request bears one of these secrets. One that is unset admits nobody."""
        given = fingerprint(request.bearer)
        tokens = [(self.settings.get(name) or "").strip() for name in names]
        return any(compare_digest(given, fingerprint(token)) for token in tokens if token)

    def has_long_secret(self, request: Request, names: tuple[str, ...]) -> bool:
        """Such a one may be tried without limit, as guessing it is hopeless."""
        return len(request.bearer) >= LONG_TOKEN_LENGTH and self.has_secret(request, names)

    async def stored(self, request: Request) -> Authority | None:
        """The request's token, live or dead, if the owner minted it."""
        if request.looked_up is None:
            request.looked_up = await self.store.tokens(fingerprint=fingerprint(request.bearer))
        return request.looked_up[0] if request.looked_up else None

    async def live(self, request: Request) -> Authority | None:
        """A request with no token of ours touches no database."""
        if not request.bearer.startswith(TOKEN_PREFIX):
            return None
        token = await self.stored(request)
        return token if token and self.state_of(token) == "live" else None

    async def live_tokens(self) -> list[Authority]:
        """Newest first."""
        return [token for token in await self.store.tokens() if self.state_of(token) == "live"]

    def state_of(self, token: Authority) -> TokenState:
        if token.revoked:
            return "revoked"
        return "live" if (token.expires_at or "") > timestamp(self.clock.now()) else "expired"
