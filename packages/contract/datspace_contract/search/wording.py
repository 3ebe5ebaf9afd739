"""A text as its words, each with its place, so that a name can be found in it and judged."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from datspace_contract.search.everyday import reads_as_name
from datspace_contract.search.words import STOP_WORDS, fold, is_unspaced, matches_in, words_in

# A name's words, each in the singular.
Spelling = tuple[str, ...]
_SHORTEST_PLURAL = 4
# HTTPS is not HTTP, nor NATS NAT, nor Canvas Canva.
_NO_PLURAL = ("https", "nats", "rtos", "ssrs", "vsts", "as", "ss")
_BRITISH, _LONGEST_UNCHANGED = ("isation", "isational", "ising", "ised"), 7
# The words of one name do not run across these.
_BREAKS = (", ", ". ", "; ", ": ", "(", ")")


class Span(NamedTuple):
    start: int
    end: int

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end and self != other


def singular(word: str) -> str:
    """In American spelling too."""
    if len(word) < _SHORTEST_PLURAL or word.endswith(_NO_PLURAL):
        return word
    word = f"{word[:-3]}y" if word.endswith("ies") else word.removesuffix("s")
    if word.endswith(_BRITISH) and len(word) > _LONGEST_UNCHANGED:
        start, _, ending = word.rpartition("is")
        return f"{start}iz{ending}"
    return word


def spelling_of(name: str) -> Spelling:
    return tuple(map(singular, words_in(name)))


class Wording:
    def __init__(self, text: str) -> None:
        # As `fold` gives it, but with its capitals.
        self.text = text if text.isascii() else unaccented(text)
        self.found = matches_in(self.text.lower())
        self.words = [word[0] for word in self.found]

    @cached_property
    def singulars(self) -> Spelling:
        return tuple(map(singular, self.words))

    def span(self, first: int, last: int) -> Span:
        return Span(self.found[first].start(), self.found[last].end())

    def gap(self, after: int) -> str:
        """What stands between this word and the next."""
        return self.text[self.found[after].end() : self.found[after + 1].start()]

    def run_from(self, first: int, most: int) -> Sequence[str]:
        """The words from this one up to a comma or the like."""
        last, end = first, min(first + most, len(self.words)) - 1
        while last < end and not any(mark in self.gap(last) for mark in _BREAKS):
            last += 1
        return self.singulars[first : last + 1]

    def spans(self, spelling: Spelling, capitals: str | None = None) -> Iterator[Span]:
        """Where it names the thing. `capitals` tell a name from an everyday word."""
        if is_unspaced(spelling[0]) or is_unspaced(spelling[-1]):
            sought = r"\W*".join(map(re.escape, spelling))
            yield from (Span(*found.span()) for found in re.finditer(sought, self.text.lower()))
            return
        if len(spelling) == 1 and spelling[0] in STOP_WORDS:
            capitals = capitals or spelling[0].upper()
        for first, word in enumerate(self.singulars):
            if word == spelling[0] and self.run_from(first, len(spelling)) == spelling:
                span = self.span(first, first + len(spelling) - 1)
                if not capitals or reads_as_name(self.text, *span, capitals):
                    yield span

    def label_spans(self, spelling: Spelling, capitals: str | None = None) -> Iterator[Span]:
        """For tags and keywords with commas between, where "go" alone is the language."""
        by_capitals = set(self.spans(spelling, capitals))
        for span in self.spans(spelling) if capitals else by_capitals:
            before, after = self.text[: span.start], self.text[span.end :]
            if span in by_capitals or (before[-2:] in ("", ", ") and after[:2] in ("", ", ")):
                yield span


def unaccented(text: str) -> str:
    def plain(found: re.Match[str]) -> str:
        return fold(found[0]).upper() if found[0].isupper() else fold(found[0])

    return re.sub(r"[^\x00-\x7f]", plain, unicodedata.normalize("NFC", text))
