"""Reads the kept reviews."""

from dataclasses import dataclass

from pydantic_core import from_json

from datspace_ai.features.receipts.ids import StoredIds
from datspace_ai.storage.store import REVIEWED_ENTRY, Store
from datspace_contract.content.catalog import Catalog
from datspace_contract.content.entry import Entry
from datspace_contract.content.work import WORK
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.model import MAX_SAFE_INTEGER
from datspace_contract.reviews.models import Review, ReviewPage
from datspace_objects.storage.tables import Row, Value

_IS_OF_ENTRY = "review ->> 'draft' IS NULL"


def entry_named(catalog: Catalog, name: str) -> Entry:
    """By a work's slug, by its id, or by a slug that no other entry has."""
    found = catalog.listings("WHERE ? IN (id, slug) ORDER BY kind != ?, row", name, WORK.name)
    if not found:
        # Each raises, with the nearest name.
        return catalog.entry(name if ":" in name else WORK.id_of(catalog.work(name).slug))
    ids = [entry.id for entry in found]
    if found[0].kind != WORK.name and name in ids:
        return catalog.entry(name)
    if found[0].kind != WORK.name and len(ids) > 1:
        fix = f"Name one of {', '.join(ids)}."
        raise Problem("invalid_input", f"Several entries have the slug {echo(name)}.", fix)
    return catalog.entry(ids[0])


def id_named(catalog: Catalog, name: str) -> str:
    """An id is taken as it is, since reviews outlive their entry."""
    return name if ":" in name else entry_named(catalog, name).id


class ReviewIds(StoredIds):
    noun, prefix, length, table = "review", "rev_", 16, "reviews"


@dataclass
class KeptReviews:
    store: Store

    async def page(
        self, limit: int, before: int | None, entry: str | None = None, *, drafts: bool = True
    ) -> ReviewPage:
        """Newest first."""
        where = "n < ?" if drafts else f"n < ? AND {_IS_OF_ENTRY}"
        values: list[Value] = [before or MAX_SAFE_INTEGER]
        if entry:
            where += f" AND {REVIEWED_ENTRY} = ?"
            values.append(entry)
        rows = await self._select(f"{where} ORDER BY n DESC LIMIT ?", *values, limit + 1)
        next_before = rows[limit - 1]["n"] if len(rows) > limit else None
        return ReviewPage([_opened(row) for row in rows[:limit]], next_before)

    async def one(self, id: str) -> Review:
        if rows := await self._select("id = ?", id):
            return _opened(rows[0])
        message = f"No review has an id that starts with {echo(id)}."
        raise Problem("not_found", message, "datspace reviews lists them.")

    async def latest(self, entry: Entry) -> list[Review]:
        """Each model's newest review of the entry as it is now."""
        of_text = f"{REVIEWED_ENTRY} = ? AND review ->> 'hash' = ? AND {_IS_OF_ENTRY}"
        newest = f"SELECT max(rowid) FROM reviews WHERE {of_text} GROUP BY review ->> 'model'"
        rows = await self._select(f"n IN ({newest}) ORDER BY n DESC", entry.id, entry.hash)
        return [_opened(row) for row in rows]

    async def texts(self) -> set[tuple[str, str]]:
        """The id and hash of each text that has been reviewed."""
        columns = f"{REVIEWED_ENTRY} AS entry, review ->> 'hash' AS hash"
        rows = await self.store.rows(f"SELECT DISTINCT {columns} FROM reviews")
        return {(row["entry"], row["hash"]) for row in rows}

    async def _select(self, clauses: str, *values: Value) -> list[Row]:
        columns = f"rowid AS n, review, {REVIEWED_ENTRY} AS entry"
        return await self.store.rows(f"SELECT {columns} FROM reviews WHERE {clauses}", *values)


def _opened(row: Row) -> Review:
    return Review.model_validate(from_json(row["review"]) | {"entry": row["entry"]}, extra="ignore")
