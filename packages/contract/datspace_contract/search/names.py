"""Looks up the names of the graph of skills, which stay in the catalog and out of memory."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

# The most words that a spelling has.
LONGEST_NAME = 8
# A spelling's opening words have a row too, with no name, so that a miss takes one look.
SCHEMA = "CREATE TABLE names (spelling TEXT PRIMARY KEY, label TEXT, capitals TEXT) WITHOUT ROWID"


class Name(NamedTuple):
    label: str
    # How it is written, if this spelling is an everyday word too.
    capitals: str | None = None

    @property
    def key(self) -> str:
        """The index's term for where it is written, which no word can be."""
        return f"={self.label}"

    @property
    def implied_key(self) -> str:
        """The term for where something that implies it is written."""
        return f">{self.label}"


def opening_name(db: sqlite3.Connection, singulars: Sequence[str]) -> tuple[Name, int] | None:
    """The longest name that the words begin with, and how many of them it takes."""
    query, longest = "SELECT label, capitals FROM names WHERE spelling = ?", None
    for length in range(1, len(singulars) + 1):
        if not (row := db.execute(query, [" ".join(singulars[:length])]).fetchone()):
            break
        if row[0]:
            longest = Name(*row), length
    return longest
