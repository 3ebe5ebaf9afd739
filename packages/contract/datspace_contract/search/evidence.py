"""Finds the documents that name a thing. Unlike a search, it neither stems nor guesses."""

from collections.abc import Iterator
from itertools import chain

from datspace_contract.search import tables
from datspace_contract.search.index import Index
from datspace_contract.search.names import Name
from datspace_contract.search.places import Places
from datspace_contract.search.words import STOP_WORDS, keys_of

# Reading a passage costs about as much as looking this many up in the terms' places.
_READING = 6
_MOST_TERMS = 4


class Mentions:
    """Each document's row with a quote, newest first, until `effort` passages have been read."""

    def __init__(self, index: Index, name: Name, effort: int) -> None:
        self._index, self._name = index, name
        self._steps_left = effort * _READING

    @property
    def is_cut_short(self) -> bool:
        return self._steps_left <= 0

    def __iter__(self) -> Iterator[tuple[int, str]]:
        places, *others = sorted(self._places(), key=len) or [Places()]
        at = 0
        while at < len(places) and not self.is_cut_short:
            document = self._index.document_at(places[at])
            start, end = self._index.starts[document : document + 2]
            text, following = places.before(start + tables.SUMMARY), places.before(end)
            # A sentence shows more than a title or a tag does.
            for number in chain(range(text, following), range(at, text)):
                if self.is_cut_short:
                    return
                if quote := self._quote(places[number], start, others):
                    yield self._index.rows[document], quote
                    break
            at = following

    def _places(self) -> list[Places]:
        """A passage that names it is in every one of these."""
        if term := self._index.term(self._name.key):
            return [term.places]
        if self._index.names.knows(self._name):
            return []
        keys = [key for word in self._name.spellings[0] for key in keys_of(word)]
        wanted = [key for key in keys if key not in STOP_WORDS][:_MOST_TERMS]
        return [term.places if term else Places() for term in map(self._index.term, wanted)]

    def _quote(self, place: int, start: int, others: list[Places]) -> str | None:
        self._steps_left -= 1
        if not all(place in places for places in others):
            return None
        self._steps_left -= _READING
        passage = self._index.passage(place)
        if not self._name.is_in_part(passage, place - start):
            return None
        return f"Tags: {passage}" if place - start == tables.TAGS else passage
