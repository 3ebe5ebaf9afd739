"""Ranks documents by BM25, and picks the passage to show for each."""

import math
from collections.abc import Sequence
from itertools import repeat
from operator import itemgetter, mul

from datspace_contract.search import tables
from datspace_contract.search.index import Index, Term
from datspace_contract.search.query import MOST_WORDS, Query, Sought

# A query's words share this many readings of a count. A word that is in more documents than its
# share says little, and is read only where it is most frequent.
_READINGS = MOST_WORDS * tables.READ_WHOLE
# How many of the best documents say what the query is about, how many are ranked again by their
# likeness to those, and what that likeness weighs beside the words.
_LEADERS, _RERANKED, _LIKENESS = 5, 30, 0.8
_FEWEST_WORDS_TO_RERANK = 3
_A_HAIR = 1e-9
_MOST_QUOTED_TERMS, _MOST_PLACES, _MOST_CLUES = 4, 12, 12


class Ranking:
    """The answer to one query."""

    def __init__(self, index: Index, text: str) -> None:
        self.query = query = Query(index, text)
        self._index = index
        # Rarest first.
        weighed = [(self._weight(sought), sought) for sought in query.sought]
        self._weighed = sorted(weighed, key=itemgetter(0), reverse=True)
        self.unknown = query.unknown
        self.clues = [clue for _, sought in self._weighed for clue in sought.clues][:_MOST_CLUES]
        # Best first.
        self.documents = self._ranked()

    def passage(self, document: int) -> str:
        """The one with the most of the query's rarest words, or else the summary or the opening."""
        start, end = self._index.starts[document : document + 2]
        summary = start + tables.SUMMARY
        weights: dict[int, float] = {}
        quoted = 0
        for weight, sought in self._weighed:
            places = _places(sought, summary, end)
            for place in places:
                # Among equals, the text comes before the summary.
                weights[place] = weights.get(place, -_A_HAIR if place == summary else 0) + weight
            if places:
                quoted += 1
            if quoted == _MOST_QUOTED_TERMS:
                break
        best = max(weights, key=weights.__getitem__, default=summary)
        passage = self._index.passage(best)
        if not passage and start + tables.TEXT < end:
            return self._index.passage(start + tables.TEXT)
        return passage

    def _weight(self, sought: Sought) -> float:
        found_in = max(len(term.documents) for term in sought.terms)
        rarity = math.log(1 + (len(self._index.rows) - found_in + 0.5) / (found_in + 0.5))
        return rarity * sought.repeats

    def _ranked(self) -> list[int]:
        totals: dict[int, float] = {}
        left = _READINGS
        for done, (weight, sought) in enumerate(self._weighed):
            readings = left // (len(self._weighed) - done)
            strengths = self._strengths(sought.terms, readings)
            if sought.lesser:
                # So that the strongest of these stays under the weakest true match.
                scale = min(strengths.values())
                for document, strength in self._strengths(sought.lesser, readings // 4).items():
                    strengths.setdefault(document, strength * scale)
            left -= min(len(strengths), readings)
            for document, strength in strengths.items():
                totals[document] = totals.get(document, 0) + weight * strength
        ranked = sorted(totals, key=totals.__getitem__, reverse=True)
        if len(self._weighed) >= _FEWEST_WORDS_TO_RERANK and len(ranked) > _RERANKED:
            ranked[:_RERANKED] = self._by_likeness(ranked[:_RERANKED], totals)
        return ranked

    def _strengths(self, terms: list[Term], readings: int) -> dict[int, float]:
        """How strongly each document matches, from 0 to 1, by the first term that it holds."""
        damping, strengths = self._index.damping, {}
        for term in reversed(terms):
            counted = zip(term.documents[: readings // len(terms)], term.counts, strict=False)
            for document, count in counted:
                strengths[document] = count / (count + damping[document])
        return strengths

    def _by_likeness(self, documents: list[int], totals: dict[int, float]) -> list[int]:
        """Favours those on the same topic as the best, which may say it in other words."""
        topics, best = self._index.topics(documents), totals[documents[0]]
        shared: dict[int, float] = {}
        for leader in documents[:_LEADERS]:
            say = (totals[leader] / best) ** 2
            for term, weight in topics[leader].items():
                shared[term] = shared.get(term, 0) + say * weight
        likeness = {
            document: sum(map(mul, topic.values(), map(shared.get, topic, repeat(0))))
            for document, topic in topics.items()
        }
        most = max(likeness.values()) or 1
        return sorted(
            documents,
            key=lambda each: totals[each] / best + _LIKENESS * likeness[each] / most,
            reverse=True,
        )


def _places(sought: Sought, start: int, end: int) -> Sequence[int]:
    """The passages in this range of the first of its terms that has any."""
    for term in sought.terms + sought.lesser:
        if places := term.places.between(start, end, _MOST_PLACES):
            return places
    return ()
