"""Runs a recorded call again, or a corrected one in its place."""

from dataclasses import dataclass
from typing import Any

from datspace_ai.calls.answers import Outcome
from datspace_ai.calls.pipeline import Calls
from datspace_ai.calls.receipt import Earlier
from datspace_ai.features.receipts.claims import RepairClaims, already_repaired
from datspace_ai.features.receipts.reading import Receipts
from datspace_ai.features.receipts.tokens import require_tools
from datspace_ai.web.http import Caller, Request
from datspace_contract.core.errors import Problem
from datspace_contract.inbox.tools import needs_key
from datspace_contract.receipts.models import Authority, Repair, Replay
from datspace_contract.registry.network import Network
from datspace_contract.registry.tool import Tool


@dataclass
class Reruns:
    network: Network
    receipts: Receipts
    calls: Calls
    claims: RepairClaims

    async def replay(self, id: str, wanted: Replay, holder: Authority, request: Request) -> Outcome:
        first = await self.receipts.read(id, holder)
        if first.request_full is None or first.commitment.holds is False:
            raise _conflict("This receipt's request was erased or altered.", "Make a new call.")
        tool, arguments = self._still_served(first.tool), first.request_full["arguments"]
        if needs_key(first.tool, arguments):
            message = "A receipt does not keep a message's key."
            raise _conflict(message, "Make a new call with the key.")
        if not (tool.read_only or wanted.confirm):
            fix = 'To go ahead, send {"confirm": true}, or give the command --confirm.'
            raise _conflict(f"Replaying {tool.name} does again what it did.", fix)
        caller = Caller(request, request.surface, is_replay=True)
        earlier = Earlier("replay_of", id, first.trace_id, first.response_full)
        return await self.calls.invoke(caller, holder, tool, arguments, earlier)

    async def repair(self, id: str, wanted: Repair, holder: Authority, request: Request) -> Outcome:
        first = await self.receipts.read(id, holder)
        if wanted.tool is not None:
            require_tools(self.network.every_tool, [wanted.tool], "tool")
        if first.lineage.repaired_by:
            raise already_repaired(first.lineage.repaired_by)
        if first.status == "ok":
            raise _conflict("This call did not fail.", "Replay it, or make a new call.")
        tool = self._still_served(wanted.tool or first.tool)
        caller = Caller(request, request.surface, repairs=id)
        earlier = Earlier("repairs", id, first.trace_id)
        async with self.claims.hold(id):
            return await self.calls.invoke(caller, holder, tool, wanted.arguments, earlier)

    def _still_served(self, name: str) -> Tool[Any, Any]:
        if name not in self.network.every_tool:
            raise _conflict(f"This network no longer has the tool {name}.", "Make a new call.")
        return self.network.every_tool[name]


def _conflict(message: str, fix: str) -> Problem:
    return Problem("invalid_input", message, fix, status=409)
