"""Finds in a text the words that a query matched, by the rules of the index."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from datspace_contract.search.query import MOST_WORDS, Query
from datspace_contract.search.wording import Span, Wording, unaccented
from datspace_contract.search.words import STOP_WORDS, is_unspaced

# All the forms of a word begin with the same letters, such as "fly" and "flying".
_SHARED_LETTERS = 2


class Piece(NamedTuple):
    text: str
    is_marked: bool


class Marker:
    def __init__(self, query: Query) -> None:
        self._index = query.index
        self._terms = {term.id for each in query.sought for term in each.terms + each.lesser}
        self._clues = {clue for each in query.sought for clue in each.clues}
        self._openings = tuple(clue[:_SHARED_LETTERS] for clue in self._clues)
        self._looked_up: dict[str, bool] = {}
        # Pairs of characters, and a name's aliases and what implies it, as the content has them.
        self._wordings = set(filter(is_unspaced, self._clues))
        for name in query.names[:MOST_WORDS]:
            found = self._index.db.execute(
                "SELECT wording FROM search_wordings WHERE key IN (?, ?)",
                [name.key, name.implied_key],
            )
            self._wordings.update(wording for (wording,) in found)

    def pieces(self, text: str) -> list[Piece]:
        """The whole text, in order."""
        text = unicodedata.normalize("NFC", text)
        pieces, done = [], 0
        for start, end in _joined(_unfolded(text, sorted(self._spans(Wording(text))))):
            pieces += [Piece(text[done:start], False), Piece(text[start:end], True)]
            done = end
        return [piece for piece in (*pieces, Piece(text[done:], False)) if piece.text]

    def _spans(self, wording: Wording) -> Iterator[Span]:
        words = [word for word in wording.found if not is_unspaced(word[0])]
        yield from (Span(*word.span()) for word in words if self._is_sought(word[0]))
        if written := [each for each in self._wordings if each in wording.text]:
            inside = {at for word in words for at in range(word.start() + 1, word.end())}
            for each in written:
                spans = (Span(*at.span()) for at in re.finditer(re.escape(each), wording.text))
                yield from filter(inside.isdisjoint, spans)

    def _is_sought(self, word: str) -> bool:
        if word not in self._looked_up:
            # Only a word that resembles one of the query's is worth a look in the index.
            is_alike = word.startswith(self._openings) or any(c in word for c in self._clues)
            is_filler = word in STOP_WORDS and word not in self._clues
            term = self._index.term(word) if is_alike and not is_filler else None
            self._looked_up[word] = term is not None and term.id in self._terms
        return self._looked_up[word]


def _unfolded(text: str, spans: list[Span]) -> list[Span]:
    """From places in a text's `Wording` to places in the text: ß is two letters there."""
    if text.isascii() or not spans:
        return spans
    origins = [at for at, character in enumerate(text) for _ in unaccented(character)]
    origins.append(len(text))
    # A mark takes in the accents that follow its last letter, and never half a character.
    return [Span(origins[start], max(origins[end], origins[end - 1] + 1)) for start, end in spans]


def _joined(spans: list[Span]) -> list[Span]:
    """Sorted spans, with those that touch made one."""
    joined: list[Span] = []
    for span in spans:
        if joined and span.start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined
