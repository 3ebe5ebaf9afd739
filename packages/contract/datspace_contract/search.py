"""Ranked word search over an in-memory FTS5 index.

A query is never handed to FTS5 as syntax: it is split into words, and each is quoted. A document
must hold every word. When none does and the query is a question, the best partial matches stand
in, because a question has words that its answer lacks.

Snippets come from a second index, of short passages: FTS5's snippet() reads the whole of each
document again, which costs several times what the search does.
"""

import re
import sqlite3
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from datspace_contract.content import Document

# C++ and C# are words of their own, so the index spells their signs as letters.
_SIGNS = {"++": "\ue000", "#": "\ue001"}
_SIGNED = re.compile(r"(?<=[^\W_])(\+\+|#)(?![\w+#])")
_WORD = re.compile(r"[^\W_]+[\ue000\ue001]?")
_MARKS = re.compile("[\u0300-\u036f]")
_MAX_WORDS = 16
_SHORTEST_TYPO = 4
_LONGEST_WORD = 30
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
_SHORTEST_PASSAGE, _LONGEST_PASSAGE = 80, 240

_ASKING = frozenset(
    "any anything are can could did do does find has have how is list show tell was were what "  # noqa: SIM905
    "when where which who why would".split()
)
_FILLER = _ASKING | frozenset(
    "a about am an and as at be been by done ever experience for from had he her him his i in it "  # noqa: SIM905
    "its know knows me much my of on or s she some that the their them there they this to us use "
    "used we will with work worked you your".split()
)


def _signed(text: str) -> str:
    return _SIGNED.sub(lambda found: _SIGNS[found[0]], text)


def _words(text: str) -> list[str]:
    if not text.isascii():
        bare = _MARKS.sub("", unicodedata.normalize("NFD", text.lower()))
        text = unicodedata.normalize("NFC", bare)
    return _WORD.findall(_signed(text.lower()))


def _shortened(word: str) -> set[str]:
    """The word, and the word without each letter. Two words a typo apart share one of these."""
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}


def _one_typo_apart(a: str, b: str) -> bool:
    at = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), len(a))
    a, b = a[at:], b[at:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


def _passages(text: str) -> Iterator[str]:
    """Whole sentences: short ones joined, and a long one cut, with an ellipsis at each cut."""
    sentences, run = _SENTENCE_END.split(text), ""
    for number, sentence in enumerate(sentences, 1):
        run = f"{run} {sentence}".strip()
        if len(run) < _SHORTEST_PASSAGE and number < len(sentences):
            continue
        count = -(-len(run) // _LONGEST_PASSAGE)
        width = min(len(run) // count + _LONGEST_WORD, _LONGEST_PASSAGE) if run else 1
        parts = textwrap.wrap(run, width, break_on_hyphens=False)
        for at, part in enumerate(parts, 1):
            yield f"{'…' * (at > 1)}{part}{'…' * (at < len(parts))}"
        run = ""


class Index:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        # A journal draws entropy, which a Worker may not do at import.
        self._db.execute("PRAGMA journal_mode = OFF")
        rows = [(document.title, document.summary, document.text) for document in documents]
        self._passages = [
            (row, passage)
            for row, document in enumerate(documents, 1)
            for passage in _passages(document.text)
        ]
        self._create("documents", ["title", "summary", "text"], rows)
        self._create("passages", ["text"], [[passage] for _, passage in self._passages])
        self._vocabulary = {word for row in rows for word in _words(" ".join(row))}
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for word in self._vocabulary:
            if _SHORTEST_TYPO <= len(word) <= _LONGEST_WORD:
                for short in _shortened(word):
                    self._spellings[short].append(word)

    def find(self, query: str) -> list[tuple[Document, str]]:
        """Matching documents, best first, each with a plain-text snippet."""
        words = list(dict.fromkeys(_words(query)))
        subject = [word for word in words if word not in _FILLER] or words
        terms = [self._term(word) for word in subject[:_MAX_WORDS]]
        if not terms:
            return []
        every, some = " AND ".join(terms), " OR ".join(terms)
        rows = self._ranked("documents", every)
        if not rows and (words[0] in _ASKING or query.endswith("?")):
            rows = self._ranked("documents", some)
        if not rows:
            return []
        # Worst first, so that each document is left with its best passage.
        best = dict(self._passages[at - 1] for at in reversed(self._ranked("passages", some)))
        found = [(self._documents[row - 1], best.get(row)) for row in rows]
        return [(document, passage or document.summary) for document, passage in found]

    def _create(self, table: str, columns: list[str], rows: Sequence[Sequence[str]]) -> None:
        names, marks = ", ".join(columns), ", ".join("?" * len(columns))
        options = "content = '', tokenize = 'porter unicode61 remove_diacritics 2'"
        self._db.execute(f"CREATE VIRTUAL TABLE {table} USING fts5({names}, {options})")
        values = [(number, *map(_signed, row)) for number, row in enumerate(rows, 1)]
        self._db.executemany(f"INSERT INTO {table} (rowid, {names}) VALUES (?, {marks})", values)

    def _ranked(self, table: str, expression: str) -> list[int]:
        """Row numbers, best first. A title weighs 6, a summary 3 and the text 1."""
        weights = ", 6, 3, 1" if table == "documents" else ""
        query = f"SELECT rowid FROM {table}(?) ORDER BY bm25({table}{weights}), rowid"
        return [row for (row,) in self._db.execute(query, [expression])]

    def _term(self, word: str) -> str:
        """The word as an FTS5 expression; an unknown word stands for its near spellings."""
        quoted = f'"{word}"'
        if word in self._vocabulary or not _SHORTEST_TYPO <= len(word) <= _LONGEST_WORD:
            return quoted
        if self._db.execute("SELECT 1 FROM documents(?) LIMIT 1", [quoted]).fetchone():
            return quoted
        near = {known for short in _shortened(word) for known in self._spellings.get(short, ())}
        meant = sorted(f'"{known}"' for known in near if _one_typo_apart(word, known))
        return f"({' OR '.join(meant)})" if meant else quoted
