"""Export and restore, a page at a time. A restore takes the pages as the export gave them."""

from contextlib import suppress

from datspace_ai.calls.announcer import Announcer
from datspace_ai.features.backup.parts import Parts, cannot_restore
from datspace_ai.features.backup.rewithdraw import Rewithdraw
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_ai.web.http import Json, Request, positive
from datspace_contract.core.errors import Problem
from datspace_contract.core.model import MAX_SAFE_INTEGER
from datspace_contract.core.remote import Refused, Remote
from datspace_contract.core.validation import validated
from datspace_contract.ledger.api import LedgerApi, recent_events
from datspace_contract.owner.admin import Head, TablePage
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route

MAX_PAGE_BYTES = 8 * 1024 * 1024


async def list_parts(parts: Parts, withdrawals: Withdrawals) -> Json:
    """The parts of an export, and in `cut` where each ends at this moment."""
    cut = await parts.cut()
    plan: Json = {"parts": list(parts.every()), "cut": cut, "tombstones": parts.tombstones()}
    with suppress(Problem):  # Without it, a restore lists what it brings back.
        await withdrawals.vouch(network := await parts.ledger.call(LedgerApi.network_id))
        plan["network"] = network
    return plan


async def export(part: str, request: Request, parts: Parts) -> Json:
    """A page of one part, up to `?through=`. Pass its `next` as `?after=` for the next one."""
    found, given = parts.named(part), request.parameters
    through = 0 if given.get("through") == "0" else positive(given.get("through"))
    rows = await found.read(
        positive(given.get("after")) or 0, MAX_SAFE_INTEGER if through is None else through
    )
    return {"rows": rows, "next": rows[-1][found.cursor]} if rows else {"rows": []}


async def restore_state(request: Request, parts: Parts, withdrawals: Withdrawals) -> Json:
    """Whether a restore is open, and in `record` whether the bucket has what `?network=` erased."""
    network = request.parameters.get("network")
    return {
        "open": await parts.ledger.call(LedgerApi.restoring),
        "parts": list(parts.every()),
        "record": bool(network and await withdrawals.covers(network)),
    }


async def restore(part: str, request: Request, parts: Parts, again: Rewithdraw) -> Json:
    """Loads a page of one part."""
    found, body = parts.named(part), await request.json(MAX_PAGE_BYTES)
    await _require_open(parts.ledger)
    if part in ("tokens", "shares"):
        rows = validated(TablePage, body, "a restore").rows
        body = {"rows": await again.before_writing(part, rows)}
    await found.write(body)
    return {"restored": len(body["rows"])}


async def finish(
    head: Head, ledger: Remote[LedgerApi], again: Rewithdraw, announcer: Announcer
) -> Head:
    """Ends a restore, if the Ledger has reached this head."""
    await _require_open(ledger)
    # Events are loaded last, so at the head the Inbox is whole: a message not in it was erased.
    if await _is_at(head, ledger):
        await again.when_loaded()
    outcome = await ledger.call(LedgerApi.finish_restore, head.seq, head.hash)
    if isinstance(outcome, Refused):
        raise cannot_restore(outcome.message or outcome.reason)
    if again.store.database.is_bound:
        # The calls that were running at the cut have their receipts inside it, and events outside.
        with suppress(Problem):
            await announcer.announce_newest()
        announcer.catch_up_soon()
    return head


async def _is_at(head: Head, ledger: Remote[LedgerApi]) -> bool:
    return [event["hash"] for event in await recent_events(ledger, 1)] == [head.hash]


async def _require_open(ledger: Remote[LedgerApi]) -> None:
    if not await ledger.call(LedgerApi.restoring):
        raise cannot_restore("this network already has events, or was not started for a restore")


extension = Extension(
    routes=[
        Route("GET", "/admin/export", list_parts, access="owner", action="export"),
        Route("GET", "/admin/export/{part}", export, access="owner", action="export"),
        Route("GET", "/admin/restore", restore_state, access="owner"),
        Route("POST", "/admin/restore/{part}", restore, access="owner"),
        Route("POST", "/admin/restore", finish, Head, access="owner", action="restore"),
    ]
)
