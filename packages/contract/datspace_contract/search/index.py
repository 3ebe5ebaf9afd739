"""Reads the index. What it keeps between calls is bounded, and is all the content's own."""

import json
import sqlite3
import zlib
from array import array
from bisect import bisect
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from datspace_contract.search.names import Name, opening_name
from datspace_contract.search.places import Places
from datspace_contract.search.spelling import MOST_GUESSES, Spellings
from datspace_contract.search.tables import PASSAGES_IN_BLOCK
from datspace_contract.search.words import has_stem

_TERM = "SELECT id, documents, counts, lows, steps FROM search_terms WHERE id = "
_BY_STEM = f"{_TERM} (SELECT rowid FROM search_stems(?))"
_BY_WORD = f"{_TERM} (SELECT term FROM search_words WHERE word = ?)"
_KEPT_PASSAGES = 256
_KEPT_WORDS, _MOST_KEPT_PLACES = 512, 200


class Term(NamedTuple):
    id: int
    documents: Sequence[int]
    counts: bytes
    places: Places


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        rows, starts, damping = db.execute("SELECT * FROM search_index").fetchone()
        # For each document, its row in the catalog and its first passage.
        self.rows: Sequence[int] = memoryview(rows).cast("I")
        self.starts: Sequence[int] = memoryview(starts).cast("I")
        self.damping = array("f", damping)
        self.passage = lru_cache(_KEPT_PASSAGES)(self._passage)
        self._kept: dict[str, Term] = {}
        self._kept_longer: dict[tuple[str, bool], list[str]] = {}

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(dict(self.db.execute("SELECT length, words FROM search_spellings")))

    def opening_name(self, singulars: Sequence[str]) -> tuple[Name, int] | None:
        return opening_name(self.db, singulars)

    def term(self, word: str) -> Term | None:
        """The term of a word in any of its forms, or of a name's key."""
        if word in self._kept:
            return self._kept[word]
        term = self._term(word)
        if not term or len(self._kept) == _KEPT_WORDS:
            return term
        # Another form of a word is the caller's, and is not kept.
        if 0 < len(term.places) <= _MOST_KEPT_PLACES and word in self.spellings:
            self._kept[word] = term
        return term

    def _term(self, word: str) -> Term | None:
        # Quoted, and only ever letters, so that FTS5 reads none of it as syntax.
        query, key = (_BY_STEM, f'"{word}"') if has_stem(word) else (_BY_WORD, word)
        for id, documents, counts, lows, steps in self.db.execute(query, [key]):
            return Term(id, memoryview(documents).cast("H"), counts, Places(lows, steps))
        return None

    def longer(self, word: str, *, is_anywhere: bool) -> list[str]:
        """The words that this one is a part of."""
        if (word, is_anywhere) in self._kept_longer:
            return self._kept_longer[word, is_anywhere]
        found = self._wholes(word) + self.spellings.longer(word, is_anywhere=is_anywhere)
        longer = list(dict.fromkeys(found))[:MOST_GUESSES]
        if word in self._kept:
            self._kept_longer[word, is_anywhere] = longer
        return longer

    def _wholes(self, part: str) -> list[str]:
        """The words in which capitals set this one apart."""
        found = self.db.execute("SELECT words FROM search_parts WHERE part = ?", [part])
        return [word for (words,) in found for word in words.split()]

    def topics(self, documents: Sequence[int]) -> dict[int, dict[int, int]]:
        """For each document, the weights of the terms that say most about it."""
        found = self.db.execute(
            "SELECT search_topics.* FROM json_each(?) JOIN search_topics ON document = value",
            [json.dumps(documents)],
        )
        return {
            document: dict(zip(memoryview(terms).cast("I"), weights, strict=True))
            for document, terms, weights in found
        }

    def document_at(self, place: int) -> int:
        return bisect(self.starts, place) - 1

    def _passage(self, place: int) -> str:
        block, line = divmod(place, PASSAGES_IN_BLOCK)
        query = "SELECT lines FROM search_passages WHERE block = ?"
        (lines,) = self.db.execute(query, [block]).fetchone()
        return zlib.decompress(lines).split(b"\n")[line].decode()
