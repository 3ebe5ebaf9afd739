"""Puts a receipt together from its invocation's row and the rows that came later."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from datspace_ai.calls.announcer import Announcer
from datspace_ai.calls.receipt import sealed_fields
from datspace_ai.storage.store import Store
from datspace_ai.web.auth import OWNER_ID, Guard
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.remote import Remote, plain
from datspace_contract.inbox.api import MessagesApi
from datspace_contract.inbox.tools import needs_key
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.receipts.models import (
    SEALED,
    Authority,
    Lineage,
    Receipt,
    Seal,
    Step,
    commitment,
)
from datspace_objects.storage.tables import Row

MAX_REPLAYS_LISTED = 100
_REPLAYS = f"""
SELECT id, count(*) OVER () AS count FROM invocations
WHERE replay_of = ? AND rowid > coalesce((SELECT rowid FROM invocations WHERE id = ?), 0)
ORDER BY rowid LIMIT {MAX_REPLAYS_LISTED}
"""
REPAIRS = "SELECT id FROM invocations WHERE repairs = ? AND status = 'ok' ORDER BY rowid LIMIT 1"


def no_receipt(id: str) -> Problem:
    fix = "Use the id from the call's x-datspace-receipt header, and the token that made the call."
    return Problem("not_found", f"There is no receipt {echo(id)}.", fix)


async def token_with_id(store: Store, id: str) -> Authority:
    if found := await store.tokens(id=id):
        return found[0]
    fix = "datspace token list gives each token's id."
    raise Problem("not_found", f"There is no token {echo(id)}.", fix)


@dataclass
class Receipts:
    store: Store
    guard: Guard
    inbox: Remote[MessagesApi]
    ledger: Remote[LedgerApi]
    announcer: Announcer

    async def read(
        self, id: str, reader: Authority, replays_after: str | None = None, is_shared: bool = False
    ) -> Receipt:
        found, payloads, erasures, replays, repairs = await self.store.batch(
            ("SELECT * FROM invocations WHERE id = ?", [id]),
            ("SELECT * FROM payloads WHERE invocation_id = ?", [id]),
            ("SELECT at FROM erasures WHERE invocation_id = ?", [id]),
            (_REPLAYS, [id, replays_after]),
            (REPAIRS, [id]),
        )
        # Another token's receipt looks like no receipt at all.
        if not found or reader.id not in (OWNER_ID, found[0]["actor"]):
            raise no_receipt(id)
        row = sealed_fields(found[0])
        row["erased_at"] = erasures[0]["at"] if erasures else None
        if payloads and not erasures:
            row = _parsed(await self.store.payload(payloads[0])) | row
        holder = self.guard.owner
        if row["actor"] != OWNER_ID:
            holder = await token_with_id(self.store, row["actor"])
        delivery = await self._delivery(row, for_owner=reader.id == OWNER_ID and not is_shared)
        unlisted = replays[0]["count"] - len(replays) if replays else 0
        lineage = Lineage(
            **{name: row[name] for name in ("replay_of", "changed", "repairs")},
            repaired_by=repairs[0]["id"] if repairs else None,
            replayed_by=[replay["id"] for replay in replays],
            more_replays=unlisted or None,
        )
        sealed: Row = {name: row.get(name) for name in SEALED if name not in Lineage.model_fields}
        return Receipt(
            **sealed,
            erased_at=row["erased_at"],
            story=_story(row, holder),
            authorized_by=holder,
            events=_events(row, delivery.pop("history", [])),
            delivery=delivery,
            lineage=lineage,
            commitment=await self._seal(row),
            verbs=_routes_that_apply(row, lineage),
        )

    async def _delivery(self, row: Row, *, for_owner: bool) -> dict[str, Any]:
        if not row["message_id"]:
            return {"status": "none"}
        try:
            status: Row = plain(await self.inbox.call(MessagesApi.delivery, row["message_id"]))
        except Problem:
            status = {"status": "unknown"}
        if not for_owner:
            # A mail server's words may hold the owner's private address.
            for attempt in [status, *status.get("history", [])]:
                if attempt.get("error"):
                    attempt["error"] = "failed"
        return {"message_id": row["message_id"], **status}

    async def _seal(self, row: Row) -> Seal:
        """Checked against the Ledger's copy, which an edit to the database cannot reach."""
        event = None
        with suppress(Problem):
            event = await self.ledger.call(LedgerApi.find_receipt, row["id"])
            if not event and await self.announcer.announce([row]):
                event = await self.ledger.call(LedgerApi.find_receipt, row["id"])
        if not event:
            return Seal(value=row["commitment"], salt=row.get("salt"))
        value, salt = event["data"]["commitment"], row.get("salt")
        holds: bool | None = commitment(row, salt or "") == value
        # Of an erased receipt, only what the event says openly can still be checked.
        if row["erased_at"] and all(
            row[name] == event["data"][name] for name in ("tool", "surface")
        ):
            holds = None
        return Seal(value=value, salt=salt, seq=event["seq"], holds=holds)


def _parsed(payload: str | None) -> Row:
    """A payload that was lost or garbled reads as empty, and so fails its commitment."""
    with suppress(ValueError):
        if isinstance(fields := from_json(payload or ""), dict):
            return fields
    return {}


def _story(row: Row, holder: Authority) -> str:
    who = "The owner" if holder.id == OWNER_ID else f'The token "{holder.label}"'
    why = f" to replay {row['replay_of']}" if row["replay_of"] else ""
    why += f" to repair {row['repairs']}" if row["repairs"] else ""
    ending = {
        "ok": "it succeeded",
        "failed": f"it failed with {row['error']}",
        "refused": "it was refused as out of scope",
    }[row["status"]]
    if row["changed"] is not None:
        ending += ", with a different answer" if row["changed"] else ", with the same answer"
    if row["erased_at"]:
        ending += "; the message has since been deleted, and its payloads are erased"
    return f"{who} called {row['tool']} over {row['surface']} at {row['at']}{why}, and {ending}."


def _events(row: Row, mail: list[Row]) -> list[Step]:
    def step(name: str, **fields: Any) -> Step:
        id = f"evt_{row['id'].removeprefix('inv_')}_{name}"
        return Step(id=id, trace_id=row["trace_id"], **fields)

    called = {name: row[name] for name in ("at", "actor", "status", "cost", "error")}
    steps = [step("call", source=row["surface"], action="tool.call", **called)]
    for number, attempt in enumerate(mail, 1):
        sent = {"actor": "inbox", "status": "failed" if attempt["error"] else "ok"}
        steps.append(step(f"mail{number}", source="inbox", action="mail.send", **sent, **attempt))
    if at := row["erased_at"]:
        erased = {"at": at, "actor": "owner", "status": "ok"}
        steps.append(step("erase", source="admin", action="payloads.erase", **erased))
    return steps


def _routes_that_apply(row: Row, lineage: Lineage) -> dict[str, str]:
    routes = {"confirm": f"GET /confirm/{row['id']}"}
    request = row.get("request_full")
    if request and not needs_key(row["tool"], request.get("arguments")):
        routes["replay"] = f"POST /receipts/{row['id']}/replay"
    if row["status"] != "ok" and not lineage.repaired_by:
        routes["repair"] = f"POST /receipts/{row['id']}/repair"
    return routes
