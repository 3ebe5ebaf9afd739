"""Writes the index, at build time.

Python sees each word of the content once, to note its passage. All other work is done for each
distinct word, or for each word of a document, which are far fewer.
"""

import json
import math
import re
import sqlite3
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from operator import itemgetter
from typing import NamedTuple

from datspace_contract.search import tables
from datspace_contract.search.names import Name, Names
from datspace_contract.search.passages import clipped, passages_of
from datspace_contract.search.places import packed
from datspace_contract.search.spelling import LONGEST_WORD, MOST_GUESSES, SHORTEST_PART
from datspace_contract.search.words import (
    STOP_WORDS,
    fold,
    has_stem,
    is_unspaced,
    keys_of,
    pairs_in,
    words_in,
)

# BM25's constants.
_K1, _B = 1.8, 0.75
# How many times a word counts in a title, the tags and a summary.
_HEAD_WEIGHTS = (2, 2, 1)
_MOST_COUNTED = 255
# A document's topic is this many terms, of those that at most one document in so many holds.
_TOPIC_TERMS, _TOPIC_RARITY = 24, 8
# A weight and a term are sorted as one number, which takes half the time of a pair.
_TERM_BITS = 24
# What guessing may read, which bounds its time and the Worker's memory.
_MOST_SPELLINGS = 150_000
_LONGEST_HEAD = 1000
_INNER_CAPITAL = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")

# For each word, the passage of each occurrence.
Occurrences = dict[str, list[int]]


class Document(NamedTuple):
    row: int
    title: str
    summary: str
    tags: Sequence[str]
    text: str
    date: str | None = None


def write_index(
    db: sqlite3.Connection, documents: Iterable[Document], aliases: Mapping[str, Sequence[str]]
) -> None:
    """Adds the `search_` tables. The caller commits."""
    for statement in tables.SCHEMA:
        db.execute(statement)
    newest_first = sorted(documents, key=lambda document: document.date or "", reverse=True)
    text = _Text(newest_first)
    rows = [document.row for document in newest_first]
    db.execute(
        "INSERT INTO search_index VALUES (?, ?, ?, ?)",
        (array("I", rows), array("I", text.starts), array("f", text.damping), json.dumps(aliases)),
    )
    words = _by_word(text.chunks)
    terms = _by_stem(words)
    named = {name.key: text.naming(name, words) for name in Names(aliases).all()}
    terms.update((key, places) for key, places in named.items() if places)
    _write_terms(db, terms, text)
    _write_spellings(db, words)
    _write_parts(db, text.chunks)
    _write_passages(db, text.passages)


class _Text:
    """All of the documents as passages, and where each run of characters between spaces is."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.passages: list[str] = []
        self.document_at: list[int] = []
        # With one more than there are documents, for the end of the last.
        self.starts = [0]
        self.lengths: list[int] = []
        self.chunks: Occurrences = defaultdict(list)
        for document in documents:
            self._add(document)
        usual = sum(self.lengths) / len(documents) if documents else 1
        self.damping = [_K1 * (1 - _B + _B * length / usual) for length in self.lengths]

    def _add(self, document: Document) -> None:
        head = [document.title, tables.TAG_SEPARATOR.join(document.tags), document.summary]
        head = [" ".join(line.split()) for line in head]
        body = passages_of(document.text)
        weighted = [f"{line} " * weight for line, weight in zip(head, _HEAD_WEIGHTS, strict=True)]
        chunks = self.chunks
        for place, passage in enumerate(weighted + body, len(self.passages)):
            for chunk in passage.split():
                chunks[chunk].append(place)
        self.passages += [clipped(line, _LONGEST_HEAD) for line in head] + body
        self.document_at += [len(self.lengths)] * (len(head) + len(body))
        self.starts.append(len(self.passages))
        self.lengths.append(sum(map(len, weighted + body)))

    def naming(self, name: Name, words: Occurrences) -> list[int]:
        """The places of its spellings, less those where they mean something else."""
        found: list[int] = []
        for spelling in name.spellings:
            keys = [key for word in spelling for key in keys_of(word)]
            rarest, *others = sorted((words.get(key, []) for key in keys), key=len)
            candidates = set(rarest).intersection(*others) if rarest else ()
            spelt = Name(name.label, (spelling,))
            kept = {place for place in candidates if self._names(spelt, place)}
            found += filter(kept.__contains__, rarest)
        return found

    def _names(self, name: Name, place: int) -> bool:
        return name.is_in_part(self.passages[place], place - self.starts[self.document_at[place]])


def _by_word(chunks: Occurrences) -> Occurrences:
    words: Occurrences = defaultdict(list)
    for chunk, places in chunks.items():
        if chunk.isascii() and chunk.isalnum():
            words[chunk.lower()] += places
            continue
        for word in words_in(chunk):
            if is_unspaced(word):
                # One character can be a word too.
                for key in {*word, *pairs_in(word)}:
                    words[key] += places
            else:
                words[word] += places
    return words


def _by_stem(words: Occurrences) -> Occurrences:
    """Joins the forms of a word, under the shortest."""
    terms = {word: places for word, places in words.items() if not has_stem(word)}
    english = sorted(filter(has_stem, words), key=len)
    forms = defaultdict(list)
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE VIRTUAL TABLE words USING {tables.STEMMER}")
        db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
        db.executemany("INSERT INTO words (rowid, word) VALUES (?, ?)", enumerate(english))
        for stem, number in db.execute("SELECT term, doc FROM stems"):
            forms[stem].append(english[number])
    for shortest, *others in forms.values():
        name, places = shortest, words[shortest]
        for word in others:
            places = places + words[word]
            # A stop word has no places, and "cans" must not lose its own to "can".
            if name in STOP_WORDS:
                name = word
        terms[name] = places
    return terms


def _write_terms(db: sqlite3.Connection, terms: Occurrences, text: _Text) -> None:
    document_at, damping = text.document_at.__getitem__, text.damping
    topics: list[list[int]] = [[] for _ in damping]
    rows = []
    for term, (word, places) in enumerate(terms.items()):
        places.sort()
        counts: dict[int, int] = Counter(map(document_at, places))
        if len(counts) > tables.READ_WHOLE:
            counts = dict(sorted(counts.items(), key=itemgetter(1), reverse=True))
        quoted = [] if word in STOP_WORDS else list(dict.fromkeys(places))
        rows.append((term, array("H", counts), _capped(counts), *packed(quoted)))
        if quoted and 1 < len(counts) <= len(topics) // _TOPIC_RARITY:
            rarity = 1000 * math.log(len(topics) / len(counts))
            for at, n in counts.items():
                topics[at].append(int(rarity * n / (n + damping[at])) << _TERM_BITS | term)
    db.executemany("INSERT INTO search_terms VALUES (?, ?, ?, ?, ?)", rows)
    db.executemany(
        "INSERT INTO search_stems (rowid, word) VALUES (?, ?)",
        ((term, word) for term, word in enumerate(terms) if has_stem(word)),
    )
    db.execute("INSERT INTO search_stems (search_stems) VALUES ('optimize')")
    db.executemany(
        "INSERT INTO search_words VALUES (?, ?)",
        sorted((word, term) for term, word in enumerate(terms) if not has_stem(word)),
    )
    db.executemany(
        "INSERT INTO search_topics VALUES (?, ?, ?)",
        ((at, *_packed_topic(weighted)) for at, weighted in enumerate(topics)),
    )


def _capped(counts: dict[int, int]) -> bytes:
    if max(counts.values()) > _MOST_COUNTED:
        return bytes(min(count, _MOST_COUNTED) for count in counts.values())
    return bytes(counts.values())


def _packed_topic(weighted: list[int]) -> tuple[bytes, bytes]:
    """The heaviest terms, as a vector 255 long."""
    heaviest = [divmod(each, 1 << _TERM_BITS) for each in sorted(weighted)[-_TOPIC_TERMS:]]
    length = math.hypot(*(weight for weight, _ in heaviest)) or 1
    terms = array("I", [term for _, term in heaviest])
    return terms.tobytes(), bytes(int(255 * weight / length) for weight, _ in heaviest)


def _write_spellings(db: sqlite3.Connection, words: Occurrences) -> None:
    spelt = [word for word in words if SHORTEST_PART <= len(word) <= LONGEST_WORD]
    commonest = sorted(spelt, key=lambda word: len(words[word]), reverse=True)[:_MOST_SPELLINGS]
    by_length = defaultdict(list)
    for word in commonest:
        by_length[len(word)].append(word)
    db.executemany(
        "INSERT INTO search_spellings VALUES (?, ?)",
        ((length, "\n".join(["", *each, ""]).encode()) for length, each in by_length.items()),
    )


def _write_parts(db: sqlite3.Connection, chunks: Occurrences) -> None:
    wholes = defaultdict(set)
    for chunk in filter(_INNER_CAPITAL.search, chunks):
        for written in filter(_INNER_CAPITAL.search, re.findall(r"[^\W_]+", chunk)):
            for part in _PART.findall(written):
                if len(part) > 1 and len(written) <= LONGEST_WORD:
                    wholes[part.lower()].add(fold(written))
    db.executemany(
        "INSERT INTO search_parts VALUES (?, ?)",
        (
            (part, " ".join(sorted(sorted(each), key=len)[:MOST_GUESSES]))
            for part, each in wholes.items()
        ),
    )


def _write_passages(db: sqlite3.Connection, passages: list[str]) -> None:
    size = tables.PASSAGES_IN_BLOCK
    blocks = ("\n".join(passages[at : at + size]) for at in range(0, len(passages), size))
    db.executemany(
        "INSERT INTO search_passages VALUES (?, ?)",
        enumerate(zlib.compress(block.encode(), 1) for block in blocks),
    )
