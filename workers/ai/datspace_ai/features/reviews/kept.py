"""Reads the kept reviews."""

from dataclasses import dataclass

from pydantic_core import from_json

from datspace_ai.storage.store import REVIEWED_ENTRY, Store
from datspace_contract.content.catalog import Catalog
from datspace_contract.content.entry import Entry
from datspace_contract.content.work import WORK
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.model import MAX_SAFE_INTEGER
from datspace_objects.storage.tables import Row, Value

_IS_OF_ENTRY = "review ->> 'draft' IS NULL"
_PREFIX = "rev_"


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


@dataclass
class KeptReviews:
    store: Store

    async def page(
        self, limit: int, before: int | None, entry: str | None = None, *, drafts: bool = True
    ) -> Row:
        """Newest first, with `nextBefore` if there are more."""
        where = "n < ?" if drafts else f"n < ? AND {_IS_OF_ENTRY}"
        values: list[Value] = [before or MAX_SAFE_INTEGER]
        if entry:
            where += f" AND {REVIEWED_ENTRY} = ?"
            values.append(entry)
        rows = await self._select(f"{where} ORDER BY n DESC LIMIT ?", *values, limit + 1)
        page: Row = {"reviews": [_opened(row) for row in rows[:limit]]}
        if len(rows) > limit:
            page["nextBefore"] = rows[limit - 1]["n"]
        return page

    async def one(self, start: str) -> Row:
        """By the start of its id, with or without `rev_`."""
        low = _PREFIX + start.strip().lower().removeprefix(_PREFIX)
        rows = await self._select("id >= ? AND id < ? LIMIT 2", low, f"{low}~")
        if not rows or low == _PREFIX:
            message = f"No review has an id that starts with {echo(start)}."
            raise Problem("not_found", message, "datspace reviews lists them.")
        if len(rows) > 1:
            message = f"Several reviews have an id that starts with {echo(start)}."
            raise Problem("invalid_input", message, "Give more of the id.")
        return _opened(rows[0])

    async def latest(self, entry: Entry) -> dict[str, Row]:
        """Each model's newest review of the entry as it is now."""
        of_text = f"{REVIEWED_ENTRY} = ? AND review ->> 'hash' = ? AND {_IS_OF_ENTRY}"
        newest = f"SELECT max(rowid) FROM reviews WHERE {of_text} GROUP BY review ->> 'model'"
        rows = await self._select(f"n IN ({newest}) ORDER BY n DESC", entry.id, entry.hash)
        return {review["model"]: review for review in map(_opened, rows)}

    async def texts(self) -> set[tuple[str, str]]:
        """The id and hash of each text that has been reviewed."""
        columns = f"{REVIEWED_ENTRY} AS entry, review ->> 'hash' AS hash"
        rows = await self.store.rows(f"SELECT DISTINCT {columns} FROM reviews")
        return {(row["entry"], row["hash"]) for row in rows}

    async def _select(self, clauses: str, *values: Value) -> list[Row]:
        columns = f"rowid AS n, review, {REVIEWED_ENTRY} AS entry"
        return await self.store.rows(f"SELECT {columns} FROM reviews WHERE {clauses}", *values)


def _opened(row: Row) -> Row:
    review: Row = from_json(row["review"])
    return review | {"entry": row["entry"]}
