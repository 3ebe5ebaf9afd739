"""Finds what shows one skill. The build has judged each of the graph's; any other is read here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from pydantic_core import from_json

from datspace_contract.search.everyday import is_common_noun
from datspace_contract.search.places import Places
from datspace_contract.search.wording import Span, Wording, singular
from datspace_contract.search.words import STOP_WORDS, fold, keys_of
from datspace_contract.skills.parts import LANGUAGE, Part
from datspace_contract.skills.sources import Hit, Sources

# `judged` is a `Judged` as JSON. A skill of which the content says nothing has no row.
SCHEMA = "CREATE TABLE skills (label TEXT PRIMARY KEY, judged TEXT)"
# Reading a passage costs about as much as looking this many up in the terms' places.
_READING = 12
# Judging an entry's sentence costs as much as four readings more.
_JUDGING = 4 * _READING
_MOST_SOURCES = 12
_MOST_TERMS, _SHARED_BY_FORMS = 4, 3
_FIELD, _WORKS = " development", ("work", "project")
# How a CV tells of the administration of a product.
_UPKEEP = ("administration", "management", "operations")
# One capitalised word may be a product, unless it ends as an activity does: Welding, Carpentry.
_PRODUCT = r"[A-Z][A-Za-z]+(?<!ing|ion|ent|hip|ics|nce|ity|ogy|phy|sis|ure|ism|ork)(?<!ry|cy)"
_KEPT_UP = r"(?i)\b(?:administ\w+|manag(?:ed|ing)|operat(?:ed?|ing)|upgraded|maintained)\b"


class Judged(NamedTuple):
    # Best first.
    hits: Sequence[Hit] = ()
    # The entries that have it in a sentence that is no evidence.
    mentions: Sequence[str] = ()
    # The skill in the CV's list that is it, or implies it.
    listed_as: str | None = None
    # The nearest skills that have evidence.
    related: Sequence[str] = ()
    is_cut_short: bool = False


def judged(sources: Sources, label: str) -> Judged:
    query = "SELECT judged FROM skills WHERE label = ?"
    for (text,) in sources.index.db.execute(query, [label]):
        hits, *rest = from_json(text)
        return Judged([Hit(*hit) for hit in hits], *rest)
    return Judged()


def find_evidence(sources: Sources, part: Part, listed: Sequence[str], effort: int) -> Judged:
    """Reads at most `effort` passages. `listed` is the CV's list of skills."""
    known = [judged(sources, label) for label in part.names]
    if len(known) == 1 and not part.words:
        is_spoken = _is_spoken(part.names[0], listed)
        return known[0]._replace(listed_as=part.text) if is_spoken else known[0]
    spelling = Wording(part.text).singulars
    is_product = bool(re.fullmatch(_PRODUCT, part.text))
    reading = _Reading(sources, part.words, spelling, is_product, effort * _READING)
    if known:
        shared = _shared(sources, dict(zip(part.names, known, strict=True)))
        hits = [hit for hit in shared if reading.has_words(hit.place)]
    else:
        hits = sorted(reading.hits(), key=attrgetter("rank"))
    is_listed = any(_spans(label, spelling, is_label=True) for label in listed)
    near = [label for label, each in zip(part.names, known, strict=True) if each.hits]
    near += [label for each in known for label in each.related]
    mentions = list(dict.fromkeys(reading.mentions))
    return Judged(hits, mentions, part.text if is_listed else None, near, reading.steps_left <= 0)


def _is_spoken(label: str, listed: Sequence[str]) -> bool:
    """Whether it is "German language", and the CV lists "German" or "German (C1)"."""
    language, _, last = fold(label).rpartition(" ")
    return last == LANGUAGE and any(fold(each).split("(")[0].strip() == language for each in listed)


def _shared(sources: Sources, known: dict[str, Judged]) -> Iterator[Hit]:
    """The passages that show all of the skills.

    A field, such as backend development, may be shown anywhere in the same work, which is about
    one thing. A job is not: its Python may be scripts, and its backend Java.
    """
    first, *others = sorted(known, key=lambda label: label.endswith(_FIELD))
    places = {label: {hit.place: hit for hit in known[label].hits} for label in others}
    fields = [label for label in others if label.endswith(_FIELD)]
    works = {label: {hit.source: hit for hit in known[label].hits} for label in fields}
    for hit in known[first].hits:
        work = hit.source if fields and sources.at(hit.place).kind in _WORKS else ""
        beside = [places[each].get(hit.place) or works.get(each, {}).get(work) for each in others]
        if all(beside):
            weakest = min((hit, *filter(None, beside)), key=attrgetter("is_named"))
            yield hit._replace(is_named=weakest.is_named, via=weakest.via)


@dataclass
class _Reading:
    """Looks for words that the graph does not know, until its steps run out."""

    sources: Sources
    words: Sequence[str]
    spelling: tuple[str, ...]
    is_product: bool
    steps_left: int
    mentions: list[str] = field(default_factory=list)

    def has_words(self, place: int) -> bool:
        if not self.words:
            return True
        if self.steps_left <= 0:
            return False
        self.steps_left -= _READING
        text = self.sources.text(place)
        if not self.words[1:] and self.words[0] in _UPKEEP and re.search(_KEPT_UP, text):
            return True
        return self._loose_span(Wording(text)) is not None

    def hits(self) -> Iterator[Hit]:
        clue, seen = singular(self.words[0])[:_SHARED_BY_FORMS], set[str]()
        in_cv = (at for at in range(-len(self.sources.lines), 0))
        in_cv = (at for at in in_cv if clue in fold(self.sources.text(at)))
        for place in chain(in_cv, self._candidates()):
            # The CV is read whole, for the years. Of the entries, a reply holds only so many.
            if place >= 0 and len(seen) >= _MOST_SOURCES:
                self.steps_left = 0
            if self.steps_left <= 0:
                return
            if (source := self.sources.at(place)).key not in seen and (hit := self._read(place)):
                seen.add(source.key)
                yield hit

    def _candidates(self) -> Iterator[int]:
        """The entries' passages that have a form of each word, newest first."""
        keys = [key for word in self.words for key in keys_of(word) if key not in STOP_WORDS]
        terms = map(self.sources.index.term, keys[:_MOST_TERMS])
        every = sorted((term.places if term else Places() for term in terms), key=len)
        rarest, *others = every or [Places()]
        for at in range(len(rarest)):
            if self.steps_left <= 0:
                return
            self.steps_left -= 1
            if all(rarest[at] in places for places in others):
                yield rarest[at]

    def _read(self, place: int) -> Hit | None:
        self.steps_left -= _READING
        text, source = self.sources.text(place), self.sources.at(place)
        spelling = self.spelling
        exact = _spans(text, spelling, is_label=self.sources.is_label(place))
        # One word alone must be that very word: an account is no evidence of accounting.
        if not exact and len(spelling) == 1:
            return None
        wording = Wording(text)
        if not (spans := exact or list(filter(None, [self._loose_span(wording)]))):
            return None
        if self.is_product and not self.sources.is_label(place):
            # "Metal" is not met by "a metal band".
            spans = [span for span in spans if not is_common_noun(wording.text, *span)]
        self.steps_left -= _JUDGING if place >= 0 else 0
        if source.only_mentions or not any(self.sources.claims(place, wording, s) for s in spans):
            self.mentions.append(source.id)
            return None
        return self.sources.hit(place, spelling[0])._replace(is_named=bool(exact))

    def _loose_span(self, wording: Wording) -> Span | None:
        """From the first of the words to the last, in any form and order, if all are near."""
        found = [self._position(word, wording.words) for word in self.words]
        places = [at for at in found if at is not None]
        if len(places) < len(found) or max(places) - min(places) > 3 * len(places):
            return None
        return wording.span(min(places), max(places))

    def _position(self, word: str, written: Sequence[str]) -> int | None:
        alike = [each for each in written if each[:_SHARED_BY_FORMS] == word[:_SHARED_BY_FORMS]]
        forms = (each for each in alike if each == word or self._is_form(each, word))
        return next(map(written.index, forms), None)

    def _is_form(self, written: str, word: str) -> bool:
        one, other = map(self.sources.index.term, (written, word))
        return bool(one and other and one.id == other.id)


def _spans(text: str, spelling: tuple[str, ...], *, is_label: bool) -> list[Span]:
    if not spelling or spelling[-1][:_SHARED_BY_FORMS].removesuffix("y") not in fold(text):
        return []
    wording = Wording(text)
    return list(wording.label_spans(spelling) if is_label else wording.spans(spelling))
