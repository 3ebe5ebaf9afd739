"""The parts of an export, and the cut that makes them one moment.

A call writes to the Inbox, then to D1, then to the Ledger, and each row may name an earlier one.
The cut goes through the stores the other way, so whatever a row inside it names is inside it too.
"""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field
from pydantic_core import from_json, to_json

from datspace_ai.features.ledger.routes import accepted
from datspace_ai.ports import ObjectTables
from datspace_ai.storage import store
from datspace_ai.storage.store import IS_ERASED, PAYLOADS, Store
from datspace_contract.backup.api import TablesApi
from datspace_contract.core.errors import Problem, echo, unavailable
from datspace_contract.core.model import Model
from datspace_contract.core.remote import Done, Refused, Remote, serve
from datspace_contract.core.validation import validated
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.events import Event
from datspace_contract.registry.network import Network
from datspace_objects.budget import tables as budget
from datspace_objects.inbox import tables as inbox
from datspace_objects.ledger import tables as ledger
from datspace_objects.on_air import tables as on_air
from datspace_objects.storage.tables import Row, Statement, Table

# For each part, the place of its last row; 0 if it has none.
Cut = dict[str, int]

# In the order in which an export reads them.
STORES = {
    "d1": store.MIGRATIONS,
    "inbox": inbox.MIGRATIONS,
    "budget": budget.MIGRATIONS,
    "onair": on_air.MIGRATIONS,
    "ledger": ledger.MIGRATIONS,
}
_CUT_ORDER = "ledger", "d1", "inbox", "budget", "onair"
# Any other part has its table's name.
_PART_NAMES = {"mail_attempts": "mail"}
_D1_PAGE_ROWS, _D1_PAGE_BYTES = 100, 1_000_000


class ChainPage(Model):
    rows: Annotated[list[Event], Field(max_length=1000)]


class TablePage(Model):
    rows: Annotated[list[dict[str, str | int | None]], Field(max_length=1000)]


def cannot_restore(message: str) -> Problem:
    fix = "Restore one whole export into a new network, with the --restore flag of dev or deploy."
    return Problem("invalid_input", f"Cannot restore: {message}.", fix, status=409)


@dataclass(frozen=True)
class Part:
    table: Table
    # None if this network's settings forbid it to keep these rows. A restore passes over them.
    store: Remote[TablesApi] | None
    # True if only older exports have it.
    is_folded: bool = False

    @property
    def cursor(self) -> str:
        """The field that holds a row's place."""
        return "seq" if self.table.is_chain else "n"

    async def read(self, after: int, through: int) -> list[Row]:
        """The next page of the rows between two places; none at the end."""
        if self.is_folded:
            message = f"The part {self.table.name} is now held in the other parts."
            raise Problem("not_found", message, "Begin the export again.")
        if not self.store:
            return []
        page = accepted(await self.store.call(TablesApi.export, self.table.name, after))
        return [row for row in from_json(page) if row[self.cursor] <= through]

    async def write(self, body: Any) -> None:
        if self.table.is_chain:
            validated(ChainPage, body, "a restore")
        else:
            for row in validated(TablePage, body, "a restore").rows:
                if fault := self.table.fault_in(row):
                    raise cannot_restore(fault)
        if self.store:
            page = to_json(body["rows"]).decode()
            outcome = await self.store.call(TablesApi.restore, self.table.name, page)
            if isinstance(outcome, Refused):
                raise cannot_restore(outcome.message or outcome.reason)


@dataclass
class Parts:
    network: Network
    ledger: Remote[LedgerApi]
    objects: ObjectTables
    store: Store

    def every(self) -> dict[str, Part]:
        """In the order in which an export reads them."""
        return {name: part for name, part in self.restorable().items() if not part.is_folded}

    def restorable(self) -> dict[str, Part]:
        """Every part, and those that only older exports have."""
        parts = []
        for name, remote in self._stores().items():
            parts += [Part(table, remote) for table in STORES[name].exported.values()]
            parts += [Part(fold.table, remote, True) for fold in STORES[name].folded.values()]
        # The events are last, so that a restore which has reached their head is whole.
        parts.sort(key=lambda part: (part.table.name == ledger.EVENTS.name, part.table.tombstones))
        return {_PART_NAMES.get(part.table.name, part.table.name): part for part in parts}

    def named(self, name: str) -> Part:
        if part := self.restorable().get(name):
            return part
        fix = f"This network has {', '.join(self.every())}. Receipts need the D1 binding RECEIPTS."
        raise Problem("not_found", f"There is no part {echo(name)}.", fix)

    def tombstones(self) -> list[str]:
        """The parts that an export reads to a second cut, taken when it reaches them. They account
        for the rows that were deleted since the first."""
        return [name for name, part in self.every().items() if part.table.tombstones]

    async def cut(self) -> Cut:
        stores, parts, ends = self._stores(), self.every(), Cut()
        for remote in filter(None, map(stores.get, _CUT_ORDER)):
            ends |= accepted(await remote.call(TablesApi.cut))
        if any(part.store and part.table.name not in ends for part in parts.values()):
            raise unavailable("A store is still being deployed.", "Try again in a few minutes.")
        return {name: ends.get(part.table.name, 0) for name, part in parts.items()}

    def _stores(self) -> dict[str, Remote[TablesApi] | None]:
        d1 = _DatabaseTables(self.store)
        stores: dict[str, Remote[TablesApi] | None] = {**self.objects}
        if self.store.database.is_bound:
            stores["d1"] = Remote(lambda method, args, _: serve(TablesApi, d1, method, args))
        if not self.network.site.unanswered:
            stores["budget"] = None
        return {name: stores[name] for name in STORES if name in stores}


@dataclass
class _DatabaseTables(TablesApi):
    """D1's tables. A payload's row holds its text, even if that is stored in R2."""

    store: Store

    async def cut(self) -> Cut:
        *_, [ends] = await self.store.batch(*STORES["d1"].cut())
        return ends

    async def export(self, table: str, after: int) -> str:
        page, size = [], 0
        where = f"NOT {IS_ERASED}" if table == PAYLOADS.name else "true"
        statement = STORES["d1"].exported[table].export(after, _D1_PAGE_ROWS, where)
        for row in (await self.store.batch(statement))[0]:
            if table == PAYLOADS.name:
                row["text"] = await self.store.payload(row)
            page.append(row)
            if (size := size + len(to_json(row))) > _D1_PAGE_BYTES:
                break
        return to_json(page).decode()

    async def restore(self, table: str, rows_json: str) -> Done:
        statements: list[Statement] = []
        for row in from_json(rows_json):
            if table == PAYLOADS.name:
                kept = str(row["invocation_id"]), str(row.get("text") or "")
                statements += await self.store.keep_payload(*kept)
            else:
                statements.append(STORES["d1"].restorer(table).restore(row))
        await self.store.batch(*statements)
        return Done()
