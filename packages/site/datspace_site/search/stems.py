"""Porter's stems, from FTS5."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing

from datspace_contract.search import tables
from datspace_contract.search.words import has_stem


def stems_of(words: Iterable[str]) -> dict[str, str]:
    """A word that is not English is its own stem."""
    stems = {word: word for word in words}
    english = list(filter(has_stem, stems))
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE VIRTUAL TABLE words USING {tables.STEMMER}")
        db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
        db.executemany("INSERT INTO words (rowid, word) VALUES (?, ?)", enumerate(english))
        stems.update((english[at], stem) for stem, at in db.execute("SELECT term, doc FROM stems"))
    return stems
