"""Finds what a secret or a session has given out, which goes on working once that is ended."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from datspace_ai.features.assistants import connections
from datspace_ai.features.receipts import tokens
from datspace_ai.features.receipts.receipt_screen import unshare
from datspace_ai.ports import Clock
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_ai.web.bearers import Bearers
from datspace_ai.web.http import Request
from datspace_ai.web.trail import Trail
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.events import timestamp
from datspace_contract.owner.api import TrailApi, TrailEntry
from datspace_contract.receipts.models import Authority

_PAGE = 1000
# Each takes several requests to D1, of which a free account has 50.
_REVOKED_AT_ONCE = 8
_WITH_LIVE_LINKS = """
SELECT value FROM json_each(?)
WHERE value IN (SELECT invocation_id FROM shares WHERE expires_at > ?)
"""


@dataclass(frozen=True)
class LeftOpen:
    tokens: list[Authority]
    # The receipts that it made links to.
    shared: list[str]
    # The name of each, by its id.
    assistants: dict[str, str] = field(default_factory=dict)

    def rows(self) -> list[tuple[str, str]]:
        return [
            *((token.id, f"the token {token.label}") for token in self.tokens),
            *((id, "links to this receipt") for id in self.shared),
            *((id, f"the assistant {name}") for id, name in self.assistants.items()),
        ]


@dataclass
class Grants:
    trail: Trail
    bearers: Bearers
    connections: connections.Connections
    withdrawals: Withdrawals
    clock: Clock

    async def of_secret(self, secret: str) -> LeftOpen:
        # A token that is older than the trail may be this secret's, and so counts as one.
        return await self._made(lambda entry: not entry or entry.secret == secret)

    async def of_session(self, id: str) -> LeftOpen:
        return await self._made(lambda entry: bool(entry and entry.by == id))

    async def revoke_some(self, left: LeftOpen, request: Request) -> None:
        """Revokes the first few."""
        store = self.bearers.store
        for id, _ in left.rows()[:_REVOKED_AT_ONCE]:
            if id in left.shared:
                await unshare(id, store, self.clock, self.withdrawals)
            elif id in left.assistants:
                await connections.revoke(id, self.connections.inbox)
            else:
                await tokens.revoke(id, store, self.clock, self.withdrawals)
            await self.trail.enter_as("unshare" if id in left.shared else "revoke", id, request)

    async def _made(self, is_its: Callable[[TrailEntry | None], bool]) -> LeftOpen:
        makers, shared = dict[str | None, TrailEntry](), dict[str | None, None]()
        for entry in reversed(await whole_trail(self.trail.inbox)):
            if entry.action in ("mint", "connect"):
                makers[entry.subject] = entry
            elif entry.action == "share" and is_its(entry):
                shared[entry.subject] = None
            elif entry.action == "unshare":
                shared.pop(entry.subject, None)
        assistants = {
            a.id: a.name for a in await self.connections.live() if is_its(makers.get(a.id))
        }
        store = self.bearers.store
        if not store.database.is_bound:
            return LeftOpen([], [], assistants)
        live = [token for token in await self.bearers.live_tokens() if is_its(makers.get(token.id))]
        rows = await store.rows(
            _WITH_LIVE_LINKS, json.dumps([*shared]), timestamp(self.clock.now())
        )
        return LeftOpen(live, [row["value"] for row in rows], assistants)


async def whole_trail(inbox: Remote[TrailApi]) -> list[TrailEntry]:
    """Newest first."""
    entries: list[TrailEntry] = []
    while page := await inbox.call(TrailApi.trail, _PAGE, entries[-1].seq if entries else None):
        entries += page
    return entries
