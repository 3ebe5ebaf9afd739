"""Ranked word search over an in-memory FTS5 index.

A query is never handed to FTS5 as syntax: it is split into words, and each is quoted. A document
must hold every word. When none does and the query is a question, the best partial matches stand
in, because a question has words that its answer lacks.
"""

import re
import sqlite3
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from datspace_contract.content import Document

# C++ and C# are words of their own, so the index spells their signs as letters.
_SIGNS = {"++": "\ue000", "#": "\ue001"}
_SIGNED = re.compile(r"(?<=[^\W_])(\+\+|#)(?![\w+#])")
_UNSIGN = str.maketrans({letter: sign for sign, letter in _SIGNS.items()})
_WORD = re.compile(r"[^\W_]+[\ue000\ue001]?")
_MARKS = re.compile("[\u0300-\u036f]")
_MAX_WORDS = 16
_SHORTEST_TYPO = 4
_LONGEST_WORD = 30
_SNIPPET_WORDS = 24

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
    folded = _MARKS.sub("", unicodedata.normalize("NFD", text.lower()))
    return _WORD.findall(_signed(unicodedata.normalize("NFC", folded)))


def _shortened(word: str) -> set[str]:
    """The word, and the word without each letter. Two words a typo apart share one of these."""
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}


def _one_typo_apart(a: str, b: str) -> bool:
    at = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), len(a))
    a, b = a[at:], b[at:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


class Index:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        # A journal draws entropy, which a Worker may not do at import.
        self._db.execute("PRAGMA journal_mode = OFF")
        self._db.execute(
            "CREATE VIRTUAL TABLE documents USING fts5(title, summary, text, "
            "tokenize = 'porter unicode61 remove_diacritics 2')"
        )
        rows = [(document.title, document.summary, document.text) for document in documents]
        self._db.executemany(
            "INSERT INTO documents VALUES (?, ?, ?)", [tuple(map(_signed, row)) for row in rows]
        )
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
        found = self._match(" AND ".join(terms))
        if not found and (words[0] in _ASKING or query.endswith("?")):
            found = self._match(" OR ".join(terms))
        return found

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

    def _match(self, expression: str) -> list[tuple[Document, str]]:
        rows = self._db.execute(
            f"SELECT rowid, snippet(documents, 2, '', '', '…', {_SNIPPET_WORDS}), "
            "highlight(documents, 2, '[', '') != text "
            "FROM documents(?) ORDER BY bm25(documents, 6, 3, 1), rowid",
            [expression],
        )
        found = []
        for row, snippet, in_text in rows:
            document = self._documents[row - 1]
            found.append((document, snippet.translate(_UNSIGN) if in_text else document.summary))
        return found
