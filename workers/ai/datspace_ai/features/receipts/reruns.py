"""Runs a recorded call again, or a corrected one in its place."""

from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from datspace_ai.calls.answers import Outcome
from datspace_ai.calls.pipeline import Calls
from datspace_ai.features.receipts.ids import ReceiptId
from datspace_ai.features.receipts.reading import REPAIRS, Receipts
from datspace_ai.ports import Clock
from datspace_ai.storage.store import Store
from datspace_ai.web.http import Caller, Request
from datspace_contract.core.errors import Problem, echo
from datspace_contract.inbox.tools import Sent, needs_key
from datspace_contract.receipts.models import Authority, Repair, Replay, Rerun
from datspace_contract.registry.network import Network
from datspace_contract.registry.tool import Tool

# How long a repair that was killed keeps others waiting.
CLAIM_SECONDS = 60
_CLAIM = f"""
INSERT INTO repair_claims SELECT ?, ? WHERE NOT EXISTS ({REPAIRS})
ON CONFLICT DO UPDATE SET expires = excluded.expires WHERE expires <= ? RETURNING expires
"""
_RELEASE = "DELETE FROM repair_claims WHERE invocation_id = ? AND expires = ?"
_REPLAY_INSTEAD = "Replay it, or make a new call."


@dataclass
class Reruns:
    network: Network
    receipts: Receipts
    calls: Calls
    store: Store
    clock: Clock

    def still_served(self, name: str) -> Tool[Any, Any]:
        if name not in self.network.every_tool:
            raise _conflict(f"This network no longer has the tool {name}.", "Make a new call.")
        return self.network.every_tool[name]

    async def receipt_of(self, outcome: Outcome, holder: Authority) -> Rerun:
        """Raises the tool's error, with the new receipt's id in its header."""
        if isinstance(outcome.answer, Problem):
            raise outcome.answer
        assert outcome.receipt, "a call that succeeds under an authority has one"
        new, sent = dict(await self.receipts.read(outcome.receipt, holder)), outcome.answer.result
        return Rerun(**new, key=sent.key, url=sent.url) if isinstance(sent, Sent) else Rerun(**new)

    @asynccontextmanager
    async def claim(self, id: str) -> AsyncIterator[None]:
        """Lets one repair of a call run at a time, across every isolate, until one has worked."""
        now = int(self.clock.now())
        expires = now + CLAIM_SECONDS
        claimed, repairs = await self.store.batch((_CLAIM, [id, expires, id, now]), (REPAIRS, [id]))
        if repairs:
            raise _conflict(f"This call was repaired by {repairs[0]['id']}.", _REPLAY_INSTEAD)
        if not claimed:
            fix = f"Read the receipt in {CLAIM_SECONDS} seconds; repair it then if it needs it."
            raise _conflict("Another repair of this call is running.", fix)
        try:
            yield
        finally:
            with suppress(Problem):  # Then it runs out by itself.
                await self.store.rows(_RELEASE, id, expires)


async def replay(
    id: ReceiptId, wanted: Replay, holder: Authority, request: Request, reruns: Reruns
) -> Rerun:
    """Run a recorded call again, and say whether the answer changed."""
    first = await reruns.receipts.read(id, holder)
    if first.request_full is None or first.commitment.holds is False:
        raise _conflict("This receipt's request was erased or altered.", "Make a new call.")
    tool, arguments = reruns.still_served(first.tool), first.request_full["arguments"]
    if needs_key(first.tool, arguments):
        raise _conflict("A receipt does not keep a message's key.", "Make a new call with the key.")
    # The console's page has asked twice already.
    if not (tool.read_only or wanted.confirm or request.session):
        fix = 'To go ahead, send {"confirm": true}, or give the command --confirm.'
        raise _conflict(f"Replaying {tool.name} does again what it did.", fix)
    caller = Caller(request, request.surface, is_replay=True)
    outcome = await reruns.calls.invoke(caller, holder, tool, arguments, first)
    return await reruns.receipt_of(outcome, holder)


async def repair(
    id: ReceiptId, wanted: Repair, holder: Authority, request: Request, reruns: Reruns
) -> Rerun:
    """Run a corrected call in place of one that failed."""
    first = await reruns.receipts.read(id, holder)
    if wanted.tool is not None:
        require_tools(reruns.network.every_tool, [wanted.tool], "tool")
    if first.status == "ok":
        raise _conflict("This call did not fail.", _REPLAY_INSTEAD)
    tool = reruns.still_served(wanted.tool or first.tool)
    caller = Caller(request, request.surface, repairs=id)
    async with reruns.claim(id):
        outcome = await reruns.calls.invoke(caller, holder, tool, wanted.arguments, first)
    return await reruns.receipt_of(outcome, holder)


def require_tools(known: Collection[str], names: Iterable[str], field: str) -> None:
    for name in names:
        if name not in known:
            fix = f"In {field}, name only these tools: {', '.join(known)}."
            raise Problem("invalid_input", f"There is no tool {echo(name)}.", fix)


def _conflict(message: str, fix: str) -> Problem:
    return Problem("invalid_input", message, fix, status=409)
