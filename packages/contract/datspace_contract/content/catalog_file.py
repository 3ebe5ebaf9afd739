"""The entries as one SQLite file. The build writes it, and the Worker reads a row at a time, so
neither its import nor its memory grows with the content."""

import sqlite3
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, overload

from pydantic_core import from_json, to_json

from datspace_contract.content.entry import Entry, Kind, Listing

# `resource` is null for an entry that has no page. `row` is the order of `write_entries`.
# Whatever names entries to a stranger reads `listed`.
_SCHEMA = """
CREATE TABLE entries (
    row INTEGER PRIMARY KEY, id TEXT UNIQUE, kind TEXT, slug TEXT, path TEXT UNIQUE,
    resource TEXT UNIQUE, title TEXT, summary TEXT, label TEXT, date TEXT, tags TEXT, hash TEXT,
    is_live INTEGER, is_unlisted INTEGER, has_page INTEGER
);
CREATE VIEW listed AS SELECT * FROM entries WHERE NOT is_unlisted;
CREATE TABLE documents (row INTEGER PRIMARY KEY, zipped BLOB);
CREATE TABLE tags (folded TEXT, row INTEGER, tag TEXT, PRIMARY KEY (folded, row)) WITHOUT ROWID;
"""
_LISTED = tuple(Listing.model_fields)
_COLUMNS = ", ".join(_LISTED)
_QUICKEST = 1


def write_entries(
    db: sqlite3.Connection, entries: Iterable[Entry], kinds: Mapping[str, Kind]
) -> None:
    db.executescript(_SCHEMA)
    marks = ", ".join(f":{name}" for name in _LISTED)
    insert = f"INSERT INTO entries (row, resource, {_COLUMNS}) VALUES (:row, :resource, {marks})"
    for row, entry in enumerate(entries, 1):
        kind = kinds[entry.kind]
        listed = {name: getattr(entry, name) for name in _LISTED}
        listed["tags"] = to_json(entry.tags).decode()
        resource = kind.resource_of(entry.slug) if entry.has_page else None
        db.execute(insert, listed | {"row": row, "resource": resource})
        tags = [(tag.casefold(), row, tag) for tag in entry.tags]
        db.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?, ?)", tags)
        # The body is a stretch of the Markdown, so only its place is kept.
        start = entry.markdown.index(entry.body)
        document = [entry.markdown, start, start + len(entry.body), entry.text, entry.fields]
        document.append(entry.hashed)
        zipped = zlib.compress(to_json(document), _QUICKEST)
        db.execute("INSERT INTO documents VALUES (?, ?)", (row, zipped))


def listings(db: sqlite3.Connection, clauses: str, *values: Any) -> list[Listing]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM entries {clauses}", values)
    return [Listing(**_listed(row)) for row in rows]


def count_tags(
    db: sqlite3.Connection, condition: str, values: Sequence[str], most: int
) -> dict[str, int]:
    """The commonest tags of the entries that meet a condition."""
    rows = f"SELECT row FROM listed WHERE {condition}"
    query = f"SELECT min(tag), count(*) AS uses FROM tags WHERE row IN ({rows}) GROUP BY folded"
    return dict(db.execute(f"{query} ORDER BY uses DESC, folded LIMIT ?", [*values, most]))


def entry_where(db: sqlite3.Connection, condition: str, *values: Any) -> Entry | None:
    query = f"SELECT {_COLUMNS}, zipped FROM entries JOIN documents USING (row) WHERE {condition}"
    found = db.execute(query, values).fetchone()
    if not found:
        return None
    markdown, start, end, text, fields, hashed = from_json(zlib.decompress(found[-1]))
    body = markdown[start:end]
    return Entry(
        **_listed(found[:-1]), markdown=markdown, body=body, text=text, fields=fields, hashed=hashed
    )


def _listed(row: Sequence[Any]) -> dict[str, Any]:
    fields = dict(zip(_LISTED, row, strict=True))
    return fields | {"tags": from_json(fields["tags"])}


class Entries(Sequence[Entry]):
    """Reads each entry when it is asked for, so that a loop holds one at a time."""

    def __init__(self, db: sqlite3.Connection, rows: list[int]) -> None:
        self._db, self._rows = db, rows

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, at: int) -> Entry: ...

    @overload
    def __getitem__(self, at: slice) -> "Entries": ...

    def __getitem__(self, at: int | slice) -> "Entry | Entries":
        if isinstance(at, slice):
            return Entries(self._db, self._rows[at])
        entry = entry_where(self._db, "row = ?", self._rows[at])
        assert entry, "the file never changes"
        return entry
