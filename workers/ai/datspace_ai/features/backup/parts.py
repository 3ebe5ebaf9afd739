"""The parts of an export, and the cut that makes them one moment.

A call writes to the Inbox, then to D1, then to the Ledger, and each row may name an earlier one.
The cut goes through the stores the other way, so whatever a row inside it names is inside it too.
"""

from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from pydantic_core import to_json

from datspace_ai.features.ledger.routes import problem_for
from datspace_ai.ports import Sockets
from datspace_ai.storage.store import IS_ERASED, MIGRATIONS, PAYLOADS, Store
from datspace_contract.backup.api import TablesApi
from datspace_contract.budget import BudgetApi
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.remote import Refused, Remote
from datspace_contract.core.validation import validated
from datspace_contract.inbox.api import InboxApi
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.owner.admin import TablePage
from datspace_contract.registry.network import Network
from datspace_contract.studio.api import OnAirApi
from datspace_objects import parts as objects
from datspace_objects.storage.tables import Row, Statement, Table

_TABLE_PAGE = 100
_TABLE_PAGE_BYTES = 1_000_000

Api = TypeVar("Api")
# For each part, the place of its last row; 0 if it has none.
Cut = dict[str, int]
_WithParts = tuple[Remote[TablesApi], dict[str, objects.Part[Any]]]


def cannot_restore(message: str) -> Problem:
    fix = "Restore one whole export into a new network, with the --restore flag of dev or deploy."
    return Problem("invalid_input", f"Cannot restore: {message}.", fix, status=409)


class Part(Protocol):
    @property
    def table(self) -> Table: ...

    @property
    def cursor(self) -> str:
        """The field that holds a row's place."""

    async def read(self, after: int, through: int) -> list[Row]:
        """The next page of the rows between two places; none at the end."""

    async def write(self, body: Any) -> None: ...


@dataclass(frozen=True)
class _InObject(Generic[Api]):
    part: objects.Part[Api]
    remote: Remote[Api]

    @property
    def table(self) -> Table:
        return self.part.table

    @property
    def cursor(self) -> str:
        return self.part.cursor

    async def read(self, after: int, through: int) -> list[Row]:
        rows = await self.part.read(self.remote, after)
        return [row for row in rows if row[self.cursor] <= through]

    async def write(self, body: Any) -> None:
        validated(self.part.page, body, "a restore")
        outcome = await self.part.write(self.remote, body["rows"])
        if isinstance(outcome, Refused):
            raise cannot_restore(outcome.message or outcome.reason)


@dataclass(frozen=True)
class _InDatabase:
    table: Table
    store: Store
    cursor: str = "n"

    async def read(self, after: int, through: int) -> list[Row]:
        page, size = [], 0
        where = f"NOT {IS_ERASED}" if self.table is PAYLOADS else "true"
        [rows] = await self.store.batch(self.table.export(after, _TABLE_PAGE, through, where))
        for row in rows:
            if self.table is PAYLOADS:
                row["text"] = await self.store.payload(row)
            page.append(row)
            if (size := size + len(to_json(row))) > _TABLE_PAGE_BYTES:
                break
        return page

    async def write(self, body: Any) -> None:
        statements: list[Statement] = []
        for row in validated(TablePage, body, "a restore").rows:
            if self.table is PAYLOADS:
                kept = str(row.get("invocation_id")), str(row.get("text") or "")
                statements += await self.store.keep_payload(*kept)
            else:
                statements.append(self.table.restore(row))
        await self.store.batch(*statements)


@dataclass(frozen=True)
class _NotKept:
    """A part that this network's settings forbid it to store. A restore passes over its rows."""

    table: Table
    cursor: str = "n"

    async def read(self, after: int, through: int) -> list[Row]:
        return []

    async def write(self, body: Any) -> None:
        validated(TablePage, body, "a restore")


@dataclass
class Parts:
    network: Network
    budget: Remote[BudgetApi]
    ledger: Remote[LedgerApi]
    inbox: Remote[InboxApi]
    on_air: Remote[OnAirApi]
    sockets: Sockets
    store: Store

    def every(self) -> dict[str, Part]:
        """In the order in which an export reads them."""
        parts: dict[str, Part] = {}
        if self.store.database.is_bound:
            for name, table in MIGRATIONS.exported.items():
                parts[name] = _InDatabase(table, self.store)
        for remote, declared in self._objects():
            for name, part in declared.items():
                parts[name] = _InObject(part, remote)
        for name, part in objects.LEDGER_PARTS.items():
            parts[name] = _InObject(part, self.ledger)
        for name, part in objects.BUDGET_PARTS.items():
            parts.setdefault(name, _NotKept(part.table))
        parts = dict(sorted(parts.items(), key=lambda item: item[1].table.tombstones))
        # Last, so that an export with no cut holds the event of every message and receipt in it.
        return parts | {"events": _InObject(objects.EVENTS, self.ledger)}

    def named(self, name: str) -> Part:
        known = self.every()
        if name not in known:
            fix = f"This network has {', '.join(known)}. Receipts need the D1 binding RECEIPTS."
            raise Problem("not_found", f"There is no part {echo(name)}.", fix)
        return known[name]

    def tombstones(self) -> list[str]:
        """The parts that an export reads to a second cut, taken when it reaches them. They account
        for the rows that were deleted since the first."""
        return [name for name, part in self.every().items() if part.table.tombstones]

    async def cut(self) -> Cut:
        head = await self.ledger.call(LedgerApi.cut)
        if isinstance(head, Refused):
            raise problem_for(head)
        cut = {"events": head} | await self.ledger.call(LedgerApi.cut_tables)
        cut |= dict.fromkeys(objects.BUDGET_PARTS, 0)
        if self.store.database.is_bound:
            *_, [ends] = await self.store.batch(*MIGRATIONS.cut())
            cut |= ends
        for remote, declared in self._objects():
            ends = await remote.call(TablesApi.cut)
            cut |= {name: ends[part.table.name] for name, part in declared.items()}
        return cut

    def _objects(self) -> list[_WithParts]:
        """Those with tables, each before any whose rows it names."""
        found: list[_WithParts] = [(self.inbox, objects.INBOX_PARTS)]
        if self.network.site.unanswered:
            found.append((self.budget, objects.BUDGET_PARTS))
        if self.sockets.has("onair"):
            found.append((self.on_air, objects.ON_AIR_PARTS))
        return found
