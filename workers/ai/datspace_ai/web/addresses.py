"""Counts requests by where they come from: an address, and for IPv6 its /48 as well.

One home can hold 65,536 of the /64s that count as addresses. A call to the limiter crosses into
JavaScript, so a /48 pays for `RANGE_FACTOR` requests with each call. That also makes its limit that
many times an address's, with no binding of its own.
"""

from dataclasses import dataclass, field

from datspace_ai.ports import Limiter
from datspace_ai.web.http import Request
from datspace_contract.core.bounded import BoundedDict

RANGE_FACTOR = 5
_MAX_RANGES = 1000


@dataclass
class AddressCounts:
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
