"""The objects' parts of an export, and the calls with which the Worker reads and restores each."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from datspace_contract.backup.api import Rows, TablesApi
from datspace_contract.core.errors import unavailable
from datspace_contract.core.remote import Done, Refused, Remote
from datspace_contract.inbox.api import InboxApi
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.owner.admin import ChainPage, MailPage, MessagePage, TablePage
from datspace_objects.budget.tables import UNANSWERED
from datspace_objects.inbox.tables import MAIL_ATTEMPTS, MESSAGES, MIGRATIONS, RULES, TRAIL
from datspace_objects.ledger import tables as ledger
from datspace_objects.on_air import tables as on_air
from datspace_objects.storage.tables import Table

T = TypeVar("T")


@dataclass(frozen=True)
class Part(Generic[T]):
    table: Table
    # Gives the rows that follow a value of `cursor`; none at the end.
    read: Callable[[Remote[T], int], Awaitable[Rows]]
    write: Callable[[Remote[T], Rows], Awaitable[Done | Refused]]
    # What a page must look like before it is written.
    page: type[BaseModel]
    cursor: str


def _by_methods(
    table: Table,
    export: Callable[[T, int], Any],
    restore: Callable[[T, str], Done | Refused],
    page: type[BaseModel],
    cursor: str,
) -> Part[T]:
    async def read(remote: Remote[T], after: int) -> Rows:
        answer = await remote.call(export, after)
        if isinstance(answer, Refused):
            fix = "Run datspace verify. The owner can restore an earlier export."
            raise unavailable(f"The {table.name} cannot be exported: {answer.message}.", fix)
        rows: Rows = from_json(answer) if isinstance(answer, str) else answer
        return rows

    async def write(remote: Remote[T], rows: Rows) -> Done | Refused:
        return await remote.call(restore, to_json(rows).decode())

    return Part(table, read, write, page, cursor)


def by_name(table: Table) -> Part[Any]:
    """A table of any object that has the methods of `TablesApi`."""

    async def read(remote: Remote[TablesApi], after: int) -> Rows:
        return await remote.call(TablesApi.export_table, table.name, after)

    async def write(remote: Remote[TablesApi], rows: Rows) -> Done | Refused:
        return await remote.call(TablesApi.restore_table, table.name, to_json(rows).decode())

    return Part(table, read, write, TablePage, "n")


INBOX_PARTS: dict[str, Part[InboxApi]] = {
    # An object of release 0.3 knows these three by their own methods alone.
    "messages": _by_methods(MESSAGES, InboxApi.export, InboxApi.restore, MessagePage, "n"),
    "mail": _by_methods(MAIL_ATTEMPTS, InboxApi.export_mail, InboxApi.restore_mail, MailPage, "n"),
    "rules": _by_methods(RULES, InboxApi.export_rules, InboxApi.restore_rules, ChainPage, "seq"),
    "trail": _by_methods(TRAIL, InboxApi.export_trail, InboxApi.restore_trail, ChainPage, "seq"),
    **{
        name: by_name(table)
        for name, table in MIGRATIONS.exported.items()
        if table not in (MESSAGES, MAIL_ATTEMPTS)
    },
}
LEDGER_PARTS = {name: by_name(table) for name, table in ledger.MIGRATIONS.exported.items()}
ON_AIR_PARTS = {name: by_name(table) for name, table in on_air.MIGRATIONS.exported.items()}
BUDGET_PARTS = {UNANSWERED.name: by_name(UNANSWERED)}
EVENTS: Part[LedgerApi] = _by_methods(
    ledger.EVENTS, LedgerApi.export, LedgerApi.restore, ChainPage, "seq"
)
