"""Tables declared once, and the migrations that create them, for the objects and for D1.

Nothing here touches a database: it gives statements, or runs them through a function.
"""

import json
import re
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from datspace_contract.core.errors import Problem, echo, unavailable

Value = str | int | None
Row = dict[str, Any]
# SQL, and the values of its parameters.
Statement = tuple[str, Sequence[Value]]


@dataclass(frozen=True)
class Table:
    """A table as its migration creates it. A later migration extends it with `AddColumns`."""

    name: str
    # Each column's name, with its type and constraints.
    columns: Mapping[str, str]
    # The columns that tell one row from another, when none of them is the PRIMARY KEY alone.
    identity: tuple[str, ...] = ()
    constraint: str | None = None
    append_only: bool = False
    # False for working state, which a restored network does without.
    exported: bool = True
    # True for a record of what was deleted. An export reads it last, past the cut of the others.
    tombstones: bool = False
    # A hash chain is exported as events and not as rows, so that a restore can check each link.
    is_chain: bool = False

    def statements(self) -> list[Statement]:
        parts = [f"{name} {type}" for name, type in self.columns.items()]
        if self.constraint:
            parts.append(self.constraint)
        queries = [f"CREATE TABLE IF NOT EXISTS {self.name} ({', '.join(parts)})"]
        if self.append_only:
            queries += [
                f"CREATE TRIGGER IF NOT EXISTS {self.name}_no_{verb} BEFORE {verb} ON {self.name} "
                f"BEGIN SELECT RAISE(ABORT, '{self.name} is append-only'); END"
                for verb in ("update", "delete")
            ]
        return [(query, ()) for query in queries]

    def insert(self, **values: Value) -> Statement:
        """Fails if the key is taken."""
        return self._adding(values), [*values.values()]

    def insert_many(self, columns: Collection[str], rows: Sequence[Sequence[Value]]) -> Statement:
        """One statement for all: each crossing into JavaScript costs more than a row does."""
        picked = {name: f"value ->> {at}" for at, name in enumerate(columns)}
        if self.remembers_cuts:
            picked["rowid"] = f"{self._next_place} + key"
        into = f"INSERT INTO {self.name} ({', '.join(picked)})"
        return f"{into} SELECT {', '.join(picked.values())} FROM json_each(?)", [json.dumps(rows)]

    def replace(self, **values: Value) -> Statement:
        """Takes the place of a row with the same key."""
        if self.append_only:
            raise TypeError(f"{self.name} is append-only")
        # Not INSERT OR REPLACE, which would move the row past the cut of a running export.
        changes = ", ".join(f"{name} = excluded.{name}" for name in values)
        return f"{self._adding(values)} ON CONFLICT DO UPDATE SET {changes}", [*values.values()]

    def export(self, after: int, limit: int, where: str = "true") -> Statement:
        """The next rows in the order of their writing, each with its place as `n`."""
        rows = f"SELECT rowid AS n, {', '.join(self.columns)} FROM {self.name}"
        return f"{rows} WHERE n > ? AND {where} ORDER BY n LIMIT ?", (after, limit)

    def restore(self, row: Mapping[str, Any]) -> Statement:
        """Adds a row unless it is there, so it can be run again."""
        names, is_new = self._filled_by(row), "true"
        if self.identity:
            same = " AND ".join(f"{name} IS ?" for name in self.identity)
            is_new = f"NOT EXISTS (SELECT 1 FROM {self.name} WHERE {same})"
        values = [row.get(name) for name in (*names, *self.identity)]
        return f"{self._adding(names, is_new)} ON CONFLICT DO NOTHING", values

    def fault_in(self, row: Mapping[str, Any]) -> str | None:
        """Why an exported row cannot be restored whole, if it cannot."""
        if unknown := sorted(row.keys() - {"n", *self.columns}):
            return f"a row of {self.name} has {echo(unknown[0])}, which needs a newer datspace"
        for name in self._filled_by(row):
            if row.get(name) is None and re.search("NOT NULL|PRIMARY KEY", self.columns[name]):
                return f"a row of {self.name} has no {name}"
        return None

    @property
    def select(self) -> str:
        """SQL for every row, to which a query adds its clauses."""
        return f"SELECT {', '.join(self.columns)} FROM {self.name}"

    @property
    def end(self) -> str:
        """SQL for the place of the last row, or 0."""
        return f"(SELECT coalesce(max(rowid), 0) FROM {self.name})"

    @property
    def remembers_cuts(self) -> bool:
        """SQLite gives a deleted last row's place to the next row, which would then be inside a
        cut that it came after. So such a table numbers its new rows from past the latest cut."""
        is_numbered = any("INTEGER PRIMARY KEY" in type for type in self.columns.values())
        return self.exported and not self.append_only and not is_numbered

    @property
    def _next_place(self) -> str:
        cut = f"(SELECT value + 0 FROM meta WHERE name = 'cut:{self.name}')"
        return f"max({self.end}, coalesce({cut}, 0)) + 1"

    def _filled_by(self, row: Mapping[str, Any]) -> list[str]:
        """A row that was exported before a column was added leaves that to its DEFAULT."""
        return [name for name, type in self.columns.items() if name in row or "DEFAULT" not in type]

    def _adding(self, columns: Collection[str], condition: str = "true") -> str:
        names, values = [*columns], ["?"] * len(columns)
        if self.remembers_cuts:
            names.append("rowid")
            values.append(self._next_place)
        into = f"INSERT INTO {self.name} ({', '.join(names)})"
        return f"{into} SELECT {', '.join(values)} WHERE {condition}"


@dataclass(frozen=True)
class AddColumns:
    """A step of a migration. Each column may be NULL or has a DEFAULT, as older rows lack it."""

    table: Table
    columns: Mapping[str, str]

    def statements(self) -> list[Statement]:
        alter = f"ALTER TABLE {self.table.name} ADD COLUMN"
        return [(f"{alter} {name} {type}", ()) for name, type in self.columns.items()]


@dataclass(frozen=True)
class Fold:
    """A step of a migration: `query` copies a table's rows into another, and the table is dropped.

    The same query restores the rows of an export that still has the table.
    """

    table: Table
    query: str

    def statements(self) -> list[Statement]:
        return [(self.query, ()), (f"DROP TABLE {self.table.name}", ())]

    def restore(self, row: Mapping[str, Any]) -> Statement:
        columns = self.table.columns
        picked = ", ".join(f"? AS {name}" for name in columns)
        return f"WITH {self.table.name} AS (SELECT {picked}) {self.query}", [*map(row.get, columns)]


NEWER_DATA = "The stored data is from a newer release of datspace than the one that is running."
META = Table("meta", {"name": "TEXT PRIMARY KEY", "value": "TEXT NOT NULL"}, exported=False)
_READ_VERSION = [*META.statements(), ("SELECT value FROM meta WHERE name = 'schema_version'", ())]
# Breaks the key, and so the transaction, unless the version is still the one that was read.
_CLAIM_VERSION = "INSERT INTO meta SELECT * FROM meta WHERE name = 'schema_version' AND value != ?"


def newer_data() -> Problem:
    return unavailable(NEWER_DATA, "The owner must deploy that release again, or a later one.")


class Migrations:
    """Each migration is a list of steps, run in one transaction. A released one is never edited.

    A database's version is how many it has run. One that is ahead is refused with a 503.
    """

    def __init__(self, *migrations: Sequence[Table | AddColumns | Fold | str]) -> None:
        self.migrations = migrations
        # As the last migration leaves them.
        self.tables: dict[str, Table] = {}
        self.folded: dict[str, Fold] = {}
        for step in (step for steps in migrations for step in steps):
            if isinstance(step, Table):
                self.tables[step.name] = step
            elif isinstance(step, AddColumns):
                table = self.tables[step.table.name]
                self.tables[table.name] = replace(table, columns={**table.columns, **step.columns})
            elif isinstance(step, Fold) and self.tables.pop(step.table.name).exported:
                self.folded[step.table.name] = step
        self.exported = {name: table for name, table in self.tables.items() if table.exported}

    def apply(self, rows: Callable[[str, Sequence[Value]], list[Row]]) -> None:
        """Runs those that the database lacks, inside the caller's transaction."""
        stored = self._version([rows(*statement) for statement in _READ_VERSION])
        for version in range(stored, len(self.migrations)):
            for statement in self._statements(version):
                rows(*statement)

    async def apply_shared(self, batch: Callable[..., Awaitable[list[list[Row]]]]) -> None:
        """For D1, where two isolates may migrate at once. Each migration still runs once.

        `batch` runs its statements as one transaction, and returns the rows of each.
        """
        version = self._version(await batch(*_READ_VERSION))
        while version < len(self.migrations):
            try:
                await batch(*self._statements(version))
                version += 1
            except Exception:
                tried, version = version, self._version(await batch(*_READ_VERSION))
                if version == tried:
                    raise

    def restorer(self, name: str) -> Table | Fold:
        """What gives the statement that restores a row of this table."""
        return self.exported.get(name) or self.folded[name]

    def cut(self) -> list[Statement]:
        """For one transaction. The last gives one row: where each exported table ends now."""
        tables = self.exported.values()
        remember = [
            f"INSERT INTO meta SELECT 'cut:{table.name}', {table.end} WHERE true "
            "ON CONFLICT DO UPDATE SET value = max(value + 0, excluded.value + 0)"
            for table in tables
            if table.remembers_cuts
        ]
        ends = ", ".join(f"{table.end} AS {table.name}" for table in tables)
        return [(query, ()) for query in [*remember, f"SELECT {ends}"]]

    def _statements(self, version: int) -> list[Statement]:
        statements: list[Statement] = [(_CLAIM_VERSION, [str(version)])]
        for step in self.migrations[version]:
            statements += [(step, ())] if isinstance(step, str) else step.statements()
        return [*statements, META.replace(name="schema_version", value=str(version + 1))]

    def _version(self, results: list[list[Row]]) -> int:
        version = int(results[-1][0]["value"]) if results[-1] else 0
        if version > len(self.migrations):
            raise newer_data()
        return version
