"""Writes the index, at build time."""

import math
import re
import sqlite3
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import chain
from operator import itemgetter

from datspace_contract.search import tables
from datspace_contract.search.places import packed
from datspace_contract.search.spelling import LONGEST_WORD, MOST_GUESSES, SHORTEST_PART
from datspace_contract.search.words import (
    STOP_WORDS,
    fold,
    has_stem,
)
from datspace_site.search.text import Occurrences, Text

# BM25's constants.
_K1, _B = 1.8, 0.75
_MOST_COUNTED = 255
# A document's topic is this many terms, of those that at most one document in so many holds.
_TOPIC_TERMS, _TOPIC_RARITY = 24, 8
# A weight and a term are sorted as one number, which takes half the time of a pair.
_TERM_BITS = 24
# What guessing may read, which bounds its time and the Worker's memory.
_MOST_SPELLINGS = 150_000
_INNER_CAPITAL = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def write_index(db: sqlite3.Connection, text: Text, names: Occurrences) -> None:
    """Adds the `search_` tables. `names` are the terms of the skills. The caller commits."""
    for statement in tables.SCHEMA:
        db.execute(statement)
    usual = sum(text.lengths) / len(text.lengths) if text.lengths else 1
    damping = [_K1 * (1 - _B + _B * length / usual) for length in text.lengths]
    db.execute(
        "INSERT INTO search_index VALUES (?, ?, ?)",
        (array("I", text.rows), array("I", text.starts), array("f", damping)),
    )
    _write_terms(db, _by_stem(text), names, text.document_at.__getitem__, damping)
    _write_spellings(db, text.words)
    _write_parts(db, text.chunks)
    _write_passages(db, text.passages)


def _by_stem(text: Text) -> Occurrences:
    """Joins the forms of a word, under the shortest."""
    forms = defaultdict(list)
    for word in sorted(text.words, key=len):
        forms[text.stems[word]].append(word)
    # A stop word has no places, and "cans" must not lose its own to "can".
    return {
        next((word for word in words if word not in STOP_WORDS), words[-1]): [
            *chain.from_iterable(map(text.words.__getitem__, words))
        ]
        for words in forms.values()
    }


def _write_terms(
    db: sqlite3.Connection,
    words: Occurrences,
    names: Occurrences,
    document_at: Callable[[int], int],
    damping: list[float],
) -> None:
    terms = words | names
    topics: list[list[int]] = [[] for _ in damping]
    rows = []
    for term, (word, places) in enumerate(terms.items()):
        places.sort()
        counts: dict[int, int] = Counter(map(document_at, places))
        if len(counts) > tables.READ_WHOLE:
            counts = dict(sorted(counts.items(), key=itemgetter(1), reverse=True))
        quoted = [] if word in STOP_WORDS else list(dict.fromkeys(places))
        rows.append((term, array("H", counts), _capped(counts), *packed(quoted)))
        if quoted and word in words and 1 < len(counts) <= len(topics) // _TOPIC_RARITY:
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
