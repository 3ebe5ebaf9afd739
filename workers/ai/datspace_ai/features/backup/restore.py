"""The owner's actions for a restore, which takes the pages as an export gave them."""

from contextlib import suppress
from dataclasses import dataclass

from datspace_ai.calls.announcer import Announcer
from datspace_ai.features.backup.export import Place
from datspace_ai.features.backup.parts import Parts, TablePage, cannot_restore
from datspace_ai.features.backup.rewithdraw import Rewithdraw
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_ai.web.http import Request
from datspace_contract.core.errors import Problem
from datspace_contract.core.model import Model
from datspace_contract.core.remote import Refused, Remote
from datspace_contract.core.validation import validated
from datspace_contract.ledger.api import LedgerApi, recent_events
from datspace_contract.ledger.events import Hash
from datspace_contract.registry.action import Action

MAX_PAGE_BYTES = 8 * 1024 * 1024


class Source(Model):
    network: str = ""


class Head(Model):
    """The end of a chain: seq 0 and 64 zeros when it is empty."""

    seq: Place
    hash: Hash


@dataclass(frozen=True)
class RestoreState:
    open: bool
    parts: list[str]
    record: bool


@dataclass(frozen=True)
class Loaded:
    restored: int


async def restore_state(wanted: Source, parts: Parts, withdrawals: Withdrawals) -> RestoreState:
    """Whether a restore is open, and in `record` whether the bucket has what `?network=` erased."""
    is_open = await parts.ledger.call(LedgerApi.restoring)
    return RestoreState(is_open, list(parts.restorable()), await withdrawals.covers(wanted.network))


async def load_page(part: str, request: Request, parts: Parts, again: Rewithdraw) -> Loaded:
    """Loads a page of one part."""
    # Read here, as a page may be larger than an action's input.
    found, body = parts.named(part), await request.json(MAX_PAGE_BYTES)
    await _require_open(parts.ledger)
    if part in ("tokens", "shares"):
        rows = validated(TablePage, body, "a restore").rows
        body = {"rows": await again.before_writing(part, rows)}
    await found.write(body)
    return Loaded(len(body["rows"]))


async def finish(
    wanted: Head, ledger: Remote[LedgerApi], again: Rewithdraw, announcer: Announcer
) -> Head:
    """Ends a restore, if the Ledger has reached this head."""
    await _require_open(ledger)
    # Events are loaded last, so at the head the Inbox is whole: a message not in it was erased.
    if [event["hash"] for event in await recent_events(ledger, 1)] == [wanted.hash]:
        await again.when_loaded()
    outcome = await ledger.call(LedgerApi.finish_restore, wanted.seq, wanted.hash)
    if isinstance(outcome, Refused):
        raise cannot_restore(outcome.message or outcome.reason)
    if again.store.database.is_bound:
        # The calls that were running at the cut have their receipts inside it, and events outside.
        with suppress(Problem):
            await announcer.announce_newest()
        announcer.catch_up_soon()
    return wanted


async def _require_open(ledger: Remote[LedgerApi]) -> None:
    if not await ledger.call(LedgerApi.restoring):
        raise cannot_restore("this network already has events, or was not started for a restore")


STATE = Action("GET", "/admin/restore", restore_state)
LOAD = Action("POST", "/admin/restore/{part}", load_page, trail="restore")
FINISH = Action("POST", "/admin/restore", finish, trail="restore")
