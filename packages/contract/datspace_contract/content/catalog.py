"""The content, ready to answer: everything that changes only with a deploy."""

import re
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from pydantic_core import from_json

from datspace_contract.content import catalog_file
from datspace_contract.content.bundle import Bundle
from datspace_contract.content.entry import Entry, Kind, Listing
from datspace_contract.content.work import WORK, Work
from datspace_contract.content.work_tools import Graph
from datspace_contract.core.errors import Problem, echo, nearest
from datspace_contract.search.index import Index
from datspace_contract.search.ranking import Ranking
from datspace_contract.search.replies import Match, Matches, reply_of
from datspace_contract.skills.records import records_of
from datspace_contract.skills.sources import Sources

# How many names are compared with one that is not here, to find the nearest.
_MOST_COMPARED = 50
_KEPT_HEADINGS = 256


class Catalog:
    def __init__(
        self, bundle: Bundle, kinds: Mapping[str, Kind], open: Callable[[], sqlite3.Connection]
    ) -> None:
        self.bundle: Bundle = bundle
        self.kinds, self._open = kinds, open

    @cached_property
    def db(self) -> sqlite3.Connection:
        """Opened on first use: an open file would not survive the memory snapshot."""
        return self._open()

    def entries(self, kind: str | None = None) -> Sequence[Entry]:
        """All that are listed, or those of one kind."""
        query = "SELECT row FROM listed WHERE kind = coalesce(?, kind) ORDER BY row"
        return catalog_file.Entries(self.db, [row for (row,) in self.db.execute(query, [kind])])

    def entry(self, id: str) -> Entry:
        """Raises a Problem that names the nearest id."""
        if entry := catalog_file.entry_where(self.db, "id = ?", id):
            return entry
        meant = self._nearest(id, "id", "true")
        fix = f'Did you mean "{meant}"?' if meant else "search and list_entries give ids."
        raise Problem("not_found", f"No entry has the id {echo(id)}.", fix)

    def listings(self, clauses: str = "ORDER BY row", *values: Any) -> list[Listing]:
        """The unlisted too, unless the clauses leave them out."""
        return catalog_file.listings(self.db, clauses, *values)

    def has_page(self, path: str) -> bool:
        query = "SELECT 1 FROM entries WHERE path = ? AND has_page"
        return self.db.execute(query, [path]).fetchone() is not None

    def page(self, path: str) -> Entry | None:
        return catalog_file.entry_where(self.db, "path = ? AND has_page", path)

    def resource_of(self, entry: Listing) -> str:
        """The path of an entry's Markdown."""
        return self.kinds[entry.kind].resource_of(entry.slug)

    def published_as(self, kind: str, slug: str) -> str:
        """An entry's name in the Ledger."""
        return self.kinds[kind].published_as.format(kind=kind, slug=slug)

    def hashes(self) -> dict[str, str]:
        """What a deploy publishes. The Ledger is public, so no unlisted entry is named in it."""
        rows = self.db.execute("SELECT kind, slug, hash FROM listed ORDER BY row")
        return {self.published_as(kind, slug): hash for kind, slug, hash in rows}

    def work(self, slug: str) -> Work:
        if entry := catalog_file.entry_where(self.db, "id = ?", WORK.id_of(slug)):
            return Work(**entry.fields, markdown=entry.body)
        meant = self._nearest(slug, "slug", "kind = 'work'")
        hint = f'Did you mean "{meant}"? ' if meant else ""
        dial = ", ".join(station.slug for station in self.bundle.stations[:20])
        fix = f"{hint}On the dial are: {dial or 'no works'}. list_entries gives every work."
        raise Problem("not_found", f"No work has the slug {echo(slug)}.", fix)

    def prepared(self, name: str) -> Any:
        """An answer that the build made."""
        query = "SELECT json FROM prepared WHERE name = ?"
        return from_json(self.db.execute(query, [name]).fetchone()[0])

    def graph(self) -> Graph:
        return Graph.model_validate(self.prepared("graph"))

    def search(self, query: str, limit: int, origin: str) -> Matches:
        ranking, matches = Ranking(self.index, query), []
        # The limit holds for works, and again for the rest.
        room = {True: limit, False: limit}
        for document in ranking.documents:
            row = self.index.rows[document]
            is_work = row in self._work_rows
            if not room[is_work]:
                continue
            room[is_work] -= 1
            id, slug, title, path = self._heading(row)
            text = ranking.passage(document)
            matches.append(Match(id, title, origin + path, text, slug if is_work else None))
        return reply_of(matches, limit, ranking.unknown, ranking.clues)

    @cached_property
    def index(self) -> Index:
        return Index(self.db)

    @cached_property
    def sources(self) -> Sources:
        records = records_of(self.bundle.profile, self.bundle.cv_dates)
        return Sources(self.index, records, self.prepared("jobs_of"))

    @cached_property
    def _heading(self) -> Callable[[int], Sequence[str]]:
        query = "SELECT id, slug, title, path FROM entries WHERE row = ?"
        return lru_cache(_KEPT_HEADINGS)(lambda row: self.db.execute(query, [row]).fetchone())

    @cached_property
    def _work_rows(self) -> set[int]:
        query = "SELECT row FROM entries WHERE kind = ?"
        return {row for (row,) in self.db.execute(query, [WORK.name])}

    def _nearest(self, name: str, column: str, condition: str) -> str | None:
        """Among the names that share its start or its end, so that a miss costs little."""
        slug = re.split("[:/]", name.strip("/"))[-1].lower()
        likeness = "(instr(slug, ?) > 0) + (instr(slug, ?) > 0) + (instr(slug, ?) > 0)"
        query = f"SELECT slug, {column} FROM listed WHERE {condition} ORDER BY {likeness} DESC"
        rows = self.db.execute(f"{query} LIMIT ?", [slug[:3], slug[-3:], slug[:8], _MOST_COMPARED])
        names: dict[str, str] = dict(rows)
        return names.get(nearest(slug, names) or "")
