"""Links that open one receipt for a time. Like a token, a link's key is stored as a fingerprint."""

import secrets
from dataclasses import dataclass

from datspace_ai.features.receipts.reading import Receipts, no_receipt
from datspace_ai.ports import Clock
from datspace_ai.storage.store import SHARES, Store
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_ai.web.auth import Guard
from datspace_ai.web.bearers import fingerprint
from datspace_ai.web.http import Json, Reply, Request, json_reply, problem_reply
from datspace_ai.web.views import View, problem_view
from datspace_contract.core.errors import Problem
from datspace_contract.ledger.events import timestamp
from datspace_contract.receipts.models import Share
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route

_LIVE = "FROM shares WHERE invocation_id = ? AND expires_at > ?"


@dataclass
class Shares:
    network: Network
    store: Store
    clock: Clock
    withdrawals: Withdrawals

    async def make(self, id: str, wanted: Share, request: Request) -> tuple[str, str]:
        """The link, and when it expires."""
        await self._require_receipt(id)
        key, expires_at = secrets.token_urlsafe(24), timestamp(self.clock.now() + wanted.expires_in)
        await self.store.batch(
            ("DELETE FROM shares WHERE expires_at <= ?", [self._now]),
            SHARES.insert(fingerprint=fingerprint(key), invocation_id=id, expires_at=expires_at),
        )
        origin = self.network.hosts.agents_origin(request.host, request.origin)
        # In the query, which Cloudflare's logs leave out.
        return f"{origin}/receipts/{id}/shared?key={key}", expires_at

    async def opens(self, id: str, key: str) -> str | None:
        """Until when this key opens this receipt, if it does."""
        query = f"SELECT expires_at {_LIVE} AND fingerprint = ?"
        rows = await self.store.rows(query, id, self._now, fingerprint(key))
        return rows[0]["expires_at"] if rows else None

    async def expiries(self, id: str) -> list[str]:
        """Of the live links to a receipt, soonest first."""
        rows = await self.store.rows(f"SELECT expires_at {_LIVE} ORDER BY 1", id, self._now)
        return [row["expires_at"] for row in rows]

    async def end(self, id: str) -> int:
        """Gives the number of live links that it ended."""
        await self._require_receipt(id)
        ended = await self.store.rows(f"DELETE {_LIVE} RETURNING fingerprint", id, self._now)
        await self.withdrawals.record("shares", [row["fingerprint"] for row in ended])
        return len(ended)

    async def _require_receipt(self, id: str) -> None:
        if not await self.store.rows("SELECT id FROM invocations WHERE id = ?", id):
            raise no_receipt(id)

    @property
    def _now(self) -> str:
        return timestamp(self.clock.now())


async def share(id: str, wanted: Share, request: Request, shares: Shares) -> Json:
    """A link that opens one receipt. `expires_in` is in seconds, and 7 days if left out."""
    url, expires_at = await shares.make(id, wanted, request)
    return {"url": url, "expires_at": expires_at}


async def unshare(id: str, shares: Shares) -> Json:
    """Ends every link to a receipt."""
    return {"ended": await shares.end(id)}


async def shared(
    id: str, request: Request, shares: Shares, receipts: Receipts, guard: Guard
) -> View | Reply:
    """A receipt, for whoever has a link to it: a page, or JSON if Accept prefers that."""
    wants_json = request.quality("application/json") > request.quality("text/html")
    until = await shares.opens(id, request.parameters.get("key", ""))
    if not until:
        message = "This link has expired, was ended, or is not whole."
        problem = Problem("not_found", message, "Ask whoever sent it for a new one.")
        return problem_reply(problem) if wants_json else problem_view(problem)
    receipt = await receipts.read(id, guard.owner, is_shared=True)
    if wants_json:
        return json_reply(receipt.plain())
    return View("receipts/shared.html", "A receipt", {"receipt": receipt, "until": until})


extension = Extension(
    routes=[
        Route("POST", "/admin/receipts/{id}/links", share, Share, access="owner"),
        Route("DELETE", "/admin/receipts/{id}/links", unshare, access="owner"),
        Route("GET", "/receipts/{id}/shared", shared, page=True),
    ]
)
