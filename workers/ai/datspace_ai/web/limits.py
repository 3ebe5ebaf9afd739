"""The per-minute limits. The numbers are set in wrangler.toml.

A hosted assistant's users share a few addresses, so a request with a live token is counted against
the token in place of the address. Only the database knows which tokens are live, and something is
counted before each read of it: the token, if this isolate last found it live, or else the address.
Whatever else comes from an address, it never shuts out a live token or a long secret.
"""

from contextlib import suppress
from dataclasses import dataclass, field

from datspace_ai.ports import Clock, Limiter
from datspace_ai.web.bearers import SECRETS, Bearers, fingerprint
from datspace_ai.web.http import Request
from datspace_contract.core.bounded import BoundedDict
from datspace_contract.core.errors import Problem
from datspace_contract.receipts.models import TOKEN_PREFIX
from datspace_contract.registry.routes import Limit

RANGE_FACTOR = 5
_MAX_RANGES = 1000
PERIOD_SECONDS = 60
MAX_URL_LENGTH = 8192
_MAX_KNOWN_TOKENS = 1000
LISTING_SECONDS = 5


@dataclass
class AddressCounts:
    """Counts requests by where they come from: an address, and for IPv6 its /48 as well.

    One home can hold 65,536 of the /64s that count as addresses. A call to the limiter crosses into
    JavaScript, so a /48 pays for `RANGE_FACTOR` requests with each call. That also makes its limit
    that many times an address's, with no binding of its own.
    """

    limiter: Limiter
    # The requests that a range has paid for and not yet made. Forgetting one lets nothing through.
    _paid: dict[tuple[str, str], int] = field(default_factory=lambda: BoundedDict(_MAX_RANGES))

    async def exceeded_by(self, limit: str, request: Request, prefix: str = "") -> str | None:
        """Counts one request, and gives the address or range that is past its limit, if one is.

        A `prefix` makes a count of its own, as large as `limit`.
        """
        address, ip_range = request.client_and_range
        # First, so that what one address is refused costs its neighbours nothing.
        if not await self.limiter.allows(limit, prefix + address):
            return address
        if ip_range and not await self._range_allows(limit, prefix + ip_range):
            return ip_range
        return None

    async def _range_allows(self, limit: str, key: str) -> bool:
        account, bought = (limit, key), 0
        if account not in self._paid:
            if not await self.limiter.allows(limit, key):
                return False
            bought = RANGE_FACTOR
        # Read after the await, during which another request may have paid too.
        if left := self._paid.pop(account, 0) + bought - 1:
            self._paid[account] = left
        return True


def too_many(counted: str = "from this address", advice: str = "") -> Problem:
    message = f"Too many requests {counted} in one minute."
    fix = f"Wait {PERIOD_SECONDS} seconds, then try again. {advice}".strip()
    return Problem("rate_limited", message, fix, headers={"retry-after": str(PERIOD_SECONDS)})


@dataclass
class Limits:
    limiter: Limiter
    counts: AddressCounts
    bearers: Bearers
    clock: Clock
    # The fingerprints of the tokens that were live when last seen, oldest first.
    _known: dict[str, None] = field(default_factory=lambda: BoundedDict(_MAX_KNOWN_TOKENS))
    _next_listing: float = 0

    async def take(self, limit: Limit, request: Request) -> None:
        """Counts one request, or refuses it."""
        has_bearer = "authorization" in request.headers
        if has_bearer and limit == "AGENT_LIMIT" and await self._take_from_token(request):
            return
        exceeded_by = await self.counts.exceeded_by(limit, request)
        if not exceeded_by or (has_bearer and await self._take_from_holder(limit, request)):
            return
        advice = f"The owner can raise {limit} in wrangler.toml."
        if limit == "AGENT_LIMIT":
            advice += " A token from the owner has a limit of its own."
        is_range = exceeded_by.endswith("/48")
        raise too_many("from this IPv6 /48" if is_range else "from this address", advice)

    async def _take_from_holder(self, limit: Limit, request: Request) -> bool:
        """For a request whose address is past its limit. False if it bears nothing to go by."""
        if not self.bearers.has_long_secret(request, SECRETS["deployer"]):
            return limit == "FEED_LIMIT" and await self._take_from_token(request)
        if not await self.limiter.allows(limit, f"secret:{fingerprint(request.bearer)}"):
            raise too_many("with this token", f"The owner can raise {limit} in wrangler.toml.")
        return True

    async def _take_from_token(self, request: Request) -> bool:
        """False when the request has no live token, and so is its address's to pay for."""
        if not request.bearer.startswith(TOKEN_PREFIX):
            return False
        mark = fingerprint(request.bearer)
        if mark not in self._known and not await self._may_look_up(request):
            await self._list_live_tokens()
            if mark not in self._known:
                return False
        was_live = mark in self._known
        if was_live:
            await self._count_token(mark)
        if not await self._is_live(request):
            self._known.pop(mark, None)
            return False
        if not was_live:
            self._known[mark] = None
            await self._count_token(mark)
        return True

    async def _may_look_up(self, request: Request) -> bool:
        # As many reads as anyone can cause at /confirm, under a key of their own.
        is_read = request.looked_up is not None
        return is_read or not await self.counts.exceeded_by("FEED_LIMIT", request, "lookup:")

    async def _list_live_tokens(self) -> None:
        """One read every few seconds tells a live token from any number of made-up ones."""
        if self.clock.now() < self._next_listing:
            return
        self._next_listing = self.clock.now() + LISTING_SECONDS
        with suppress(Problem):
            newest = [t.fingerprint for t in await self.bearers.live_tokens()][:_MAX_KNOWN_TOKENS]
            self._known.clear()
            self._known.update(dict.fromkeys(reversed(newest)))

    async def _is_live(self, request: Request) -> bool:
        try:
            return await self.bearers.live(request) is not None
        except Problem:  # The database is down or absent. A call that needs it says so.
            return False

    async def _count_token(self, mark: str) -> None:
        if not await self.limiter.allows("TOKEN_LIMIT", f"token:{mark}"):
            raise too_many("with this token", "The owner can raise TOKEN_LIMIT in wrangler.toml.")
