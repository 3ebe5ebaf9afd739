"""One repair of a call runs at a time, across every isolate."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from datspace_ai.features.receipts.reading import REPAIRS
from datspace_ai.ports import Clock
from datspace_ai.storage.store import Store
from datspace_contract.core.errors import Problem

# How long a repair that was killed keeps others waiting.
CLAIM_SECONDS = 60
_CLAIM = f"""
INSERT INTO repair_claims SELECT ?, ? WHERE NOT EXISTS ({REPAIRS})
ON CONFLICT DO UPDATE SET expires = excluded.expires WHERE expires <= ? RETURNING expires
"""
_RELEASE = "DELETE FROM repair_claims WHERE invocation_id = ? AND expires = ?"


def already_repaired(by: str) -> Problem:
    fix = "Replay it, or make a new call."
    return Problem("invalid_input", f"This call was repaired by {by}.", fix, status=409)


@dataclass
class RepairClaims:
    store: Store
    clock: Clock

    @asynccontextmanager
    async def hold(self, id: str) -> AsyncIterator[None]:
        """Raises a 409 if the call has been repaired, or is being."""
        now = int(self.clock.now())
        expires = now + CLAIM_SECONDS
        claimed, repairs = await self.store.batch((_CLAIM, [id, expires, id, now]), (REPAIRS, [id]))
        if repairs:
            raise already_repaired(repairs[0]["id"])
        if not claimed:
            message = "Another repair of this call is running."
            fix = (
                f"Read the receipt in {CLAIM_SECONDS} seconds; repair it then if it still needs it."
            )
            raise Problem("invalid_input", message, fix, status=409)
        try:
            yield
        finally:
            with suppress(Problem):  # Then it runs out by itself.
                await self.store.rows(_RELEASE, id, expires)
