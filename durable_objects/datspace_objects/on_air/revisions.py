"""The patch's revisions. Those that were aired make one timeline of bars.

Each aired revision names a bar and the time at which that bar starts. Later bars follow at its
tempo, so every listener can work out any step's time from the revision alone.
"""

import json
from math import ceil
from typing import Any

from datspace_contract.ledger.events import timestamp
from datspace_contract.studio.api import KEPT_REVISIONS, LEAD_MS, Revision
from datspace_contract.studio.patch import DEFAULT_TEMPO
from datspace_contract.studio.presets import DEFAULT
from datspace_objects.on_air.tables import REVISIONS
from datspace_objects.ports import Sql
from datspace_objects.storage.tables import Row

# When bar 0 began: 1973, as on every band.
_GENESIS_MS = 94_694_400_000
_BAR_MS_AT_ONE_BPM = 240_000
_BEFORE_ALL: Row = {
    "number": 0,
    "made": _GENESIS_MS,
    "said": "",
    "patch": json.dumps(DEFAULT),
    "bar": 0,
    "lands": _GENESIS_MS,
}
_AIRED = "lands IS NOT NULL"
_HISTORY, _SHOWN_LINES = 20, 8


def cue_of(row: Row) -> dict[str, Any]:
    """An aired revision, as listeners get it."""
    patch = json.loads(row["patch"])
    return {"revision": row["number"], "bar": row["bar"], "at": row["lands"], "patch": patch}


def lines_of(row: Row) -> list[dict[str, Any]]:
    return [{"at": row["lands"], "text": text} for text in row["said"].splitlines()]


class Revisions:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def newest(self, where: str = "true", *values: int) -> Row:
        query = f"{REVISIONS.select} WHERE {where} ORDER BY number DESC LIMIT 1"
        return next(iter(self._sql.rows(query, values)), _BEFORE_ALL)

    def numbered(self, number: int) -> Row | None:
        found = self.newest("number = ?", number)
        return found if found["number"] == number else None

    def oldest_kept(self) -> int:
        return max(1, int(self.newest()["number"]) - KEPT_REVISIONS + 1)

    def add(
        self, by: str, patch: dict[str, Any], said: list[str], now: int, *, is_aired: bool
    ) -> Row:
        aired = self.newest(_AIRED)
        row: Row = {
            "number": self.newest()["number"] + 1,
            "made": now,
            "author": by,
            "said": "\n".join(said),
            "patch": json.dumps(patch, separators=(",", ":")),
            "bar": None,
            "lands": None,
        }
        if is_aired:
            row["bar"], row["lands"] = _first_bar_from(now + LEAD_MS, aired)
        self._sql.run(*REVISIONS.insert(**row))
        self._sql.run(
            "DELETE FROM studio_revisions WHERE number <= ? AND number != ?",
            [row["number"] - KEPT_REVISIONS, aired["number"]],
        )
        return row

    def cues(self, now: int) -> list[dict[str, Any]]:
        """The one that sounds now, and those that have yet to land: for each bar, the last."""
        sounding = self.newest(f"{_AIRED} AND lands <= ?", now)
        query = f"{REVISIONS.select} WHERE {_AIRED} AND number > ? ORDER BY number"
        by_bar = {row["bar"]: row for row in self._sql.rows(query, [sounding["number"]])}
        return [cue_of(row) for row in (sounding, *by_bar.values())]

    def lines_since(self, first: int) -> list[dict[str, Any]]:
        """The latest that were aired, oldest first."""
        rows = self._sql.rows(
            f"SELECT lands, said FROM studio_revisions WHERE {_AIRED} AND number >= ? "
            "AND said != '' ORDER BY number DESC LIMIT ?",
            [first, _SHOWN_LINES],
        )
        return [line for row in reversed(rows) for line in lines_of(row)][-_SHOWN_LINES:]

    def history(self, through: int) -> list[Revision]:
        rows = self._sql.rows(
            "SELECT number, made, author, said FROM studio_revisions WHERE number <= ? "
            "ORDER BY number DESC LIMIT ?",
            [through, _HISTORY],
        )
        return [
            Revision(r["number"], timestamp(r["made"] / 1000), r["author"], r["said"].splitlines())
            for r in rows
        ]


def _first_bar_from(earliest: int, aired: Row) -> tuple[int, int]:
    """Its number and its start, on the grid of the newest aired revision."""
    bar_ms = _BAR_MS_AT_ONE_BPM / json.loads(aired["patch"]).get("tempo", DEFAULT_TEMPO)
    bars = max(0, ceil((earliest - aired["lands"]) / bar_ms))
    return aired["bar"] + bars, aired["lands"] + round(bars * bar_ms)
