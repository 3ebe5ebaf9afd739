"""Reads the Ledger's rows as they are stored, however they are damaged.

A read that failed on a bad row would pass for an outage. So every row comes out in an event's
shape, and its hash is left to tell a verifier that it is bad. Columns are read as
text, and data that is not a flat JSON object is given as `{"damaged": <its text>}`.
"""

import json
from collections.abc import Sequence
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from datspace_contract.verifier.chain import entry, entry_of, gap
from datspace_objects.storage.chain import PAGE, StoredChain
from datspace_objects.storage.tables import Value


def _as_text(most_bytes: str) -> dict[str, str]:
    """SQL for each column, cut short."""
    return {
        name: f"coalesce(CAST(substr(CAST({name} AS BLOB), 1, {most_bytes}) AS TEXT), '')"
        for name in ("at", "type", "data", "prev_hash", "hash")
    }


# Far longer than a sound value.
_CUT = _as_text("10000")
# A page must fit in one SQL value, which holds 2 MB. With this, no row's JSON passes 1,950 bytes.
_ROW_BYTES = f"length(CAST(json_array({', '.join(_as_text('1850').values())}) AS BLOB))"
_CUT_TO_FIT = _as_text(f"CASE WHEN {_ROW_BYTES} <= 1850 THEN 1850 ELSE 50 END")
# SQLite's JSON functions raise on a blob and on bad JSON, and stop reading at a NUL.
_IS_JSON = "typeof(data) = 'text' AND NOT instr(data, char(0)) AND json_valid(data)"

Data = dict[str, str | bool | int | float | None]


class _HasData(TypedDict):
    data: Data


STRICT = ConfigDict(strict=True, allow_inf_nan=False)
_DATA = TypeAdapter(Data, config=STRICT)
_PAGE = TypeAdapter(list[_HasData], config=STRICT)


def data_field(name: str) -> str:
    """SQL for a field of `data`, which is NULL in a damaged row."""
    return f"CASE WHEN {_IS_JSON} THEN data ->> '{name}' END"


class StoredEvents(StoredChain):
    def select_json(self, clauses: str, values: Sequence[Value] = ()) -> str:
        page = self._page(f"CASE WHEN {_IS_JSON} THEN json(data) END", clauses, values)
        try:
            _PAGE.validate_json(page)
        except ValidationError:
            rows = json.loads(self._page("data", clauses, values))
            return json.dumps([row | {"data": _data_of(row["data"])} for row in rows])
        return page

    def entries_after(self, seq: int, limit: int = PAGE) -> list[tuple[int, bytes]]:
        """The next page, each with its seq."""
        return [(row["seq"], entry_in(row)) for row in self.stored_after(seq, limit)]

    def stored_after(self, seq: int, limit: int) -> list[dict[str, Any]]:
        """Events whose `data` is the stored text."""
        page = self._page("data", "WHERE seq > ? ORDER BY seq LIMIT ?", [seq, limit])
        rows: list[dict[str, Any]] = json.loads(page)
        return rows

    def entry(self, seq: int) -> bytes:
        """Raises Broken if the row is gone."""
        if found := self.select("WHERE seq = ?", [seq]):
            return entry_of(found[0])
        raise gap(seq, seq)

    def _page(self, data: str, clauses: str, values: Sequence[Value]) -> str:
        def read(columns: dict[str, str]) -> str:
            named = ", ".join(f"{sql} AS {name}" for name, sql in columns.items())
            rows = f"SELECT seq, {named} FROM ({self._table.select} {clauses})"
            return self._as_json(data, rows, values)

        try:
            return read(_CUT)
        except Exception as error:  # Its class depends on the runtime.
            if "string or blob too big" not in str(error):
                raise
            return read(_CUT_TO_FIT)


def entry_in(row: dict[str, Any]) -> bytes:
    return entry(row["seq"], row["at"], row["type"], row["data"])


def _data_of(text: str) -> dict[str, Any]:
    try:
        return _DATA.validate_json(text)
    except ValidationError:
        return {"damaged": text}
