"""Finds each place where the graph's skills are written, or shown by one of their phrases."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, combinations, product, starmap
from typing import NamedTuple

from datspace_contract.search.everyday import is_common_noun, reads_as_tool, starts_with_the_verb
from datspace_contract.search.wording import Span, Wording, singular, spelling_of
from datspace_contract.search.words import is_unspaced, keys_of
from datspace_site.search.text import Passages
from datspace_site.skills.phrases import Phrase, as_number, stem_of, stretches
from datspace_site.skills.skill_graph import Graph, Skill

# A list's item or a heading has no room to show which sense is meant.
_MOST_WORDS_OF_AN_ITEM = 4


class Sighting(NamedTuple):
    skill: Skill
    span: Span
    # False for a phrase.
    is_named: bool


class Sightings:
    """Only the passages that have every word of a spelling or a phrase are read."""

    def __init__(self, graph: Graph, text: Passages) -> None:
        self.text, self.wording = text, cache(lambda place: Wording(text.passages[place]))
        self._graph = graph
        self._forms: dict[str, list[str]] = defaultdict(list)
        self._stemmed: dict[str, list[str]] = defaultdict(list)
        for word in text.words:
            self._forms[singular(word)].append(word)
            for each in filter(None, (stem_of(word, text.stems), as_number(word))):
                self._stemmed[each].append(word)
        self._with_form, self._with_stem = cache(self._having_form), cache(self._having_stem)
        self._stems_at = cache(self._stems_of)

        named: dict[int, list[Sighting]] = defaultdict(list)
        for place, sighting in self._names(graph):
            named[place].append(sighting)
        # For each passage that has any.
        self.at = defaultdict(list, {at: self._meant(at, every) for at, every in named.items()})
        for skill, (shown_by, signs) in graph.phrases_ending_in(self._stemmed).items():
            for place, span in chain(*map(self._phrase, shown_by), self._two_of(signs)):
                if not self._has_any(place, skill.unless):
                    self.at[place].append(Sighting(skill, span, is_named=False))

    def is_in_doubt(self, place: int, one: Sighting) -> bool:
        """Whether a name has another sense, and nothing around it is about work."""
        wording = self.wording(place)
        if place in self.text.labels or len(wording.words) <= _MOST_WORDS_OF_AN_ITEM:
            return False
        written = spelling_of(wording.text[slice(*one.span)])
        if not (one.is_named and one.skill.has_other_sense(written)):
            return False
        others = set(wording.singulars).difference(written)
        return not (
            any(other.span != one.span for other in self.at[place])
            or reads_as_tool(wording.text, *one.span)
            or others & self._graph.working_words
            # The graph's words are English.
            or any(map(is_unspaced, others))
        )

    def _names(self, graph: Graph) -> Iterator[tuple[int, Sighting]]:
        for first in dict.fromkeys([*self._forms, *graph.unspaced_first_words]):
            for spelling in graph.by_first_word.get(first, ()):
                skill = graph.by_spelling[spelling]
                capitals = skill.spellings[spelling]
                keys = [key for word in spelling for key in keys_of(word)]
                for place in sorted(_in_all(map(self._with_form, keys))):
                    is_label = place in self.text.labels
                    if capitals and not is_label and capitals not in self.text.passages[place]:
                        continue
                    wording = self.wording(place)
                    find = wording.label_spans if is_label else wording.spans
                    for span in find(spelling, capitals):
                        yield place, Sighting(skill, span, is_named=True)

    def _meant(self, place: int, every: list[Sighting]) -> list[Sighting]:
        """Less those in another sense, or inside a name that does not imply them."""

        def is_meant(one: Sighting) -> bool:
            longer = (other.skill for other in every if other.span.covers(one.span))
            if any(other != one.skill and one.skill not in other.implied for other in longer):
                return False
            if self._is_common_noun(place, one) and not _has_other_name(one, every):
                return False
            if starts_with_the_verb(self.wording(place).text, *one.span):
                return False
            return not (one.skill.unless and self._has_any(place, one.skill.unless))

        return list(filter(is_meant, every))

    def _is_common_noun(self, place: int, one: Sighting) -> bool:
        """As in "a kitchen blender"."""
        text, name = self.wording(place).text, one.skill.label
        if place in self.text.labels or not name.istitle():
            return False
        word = singular(text[slice(*one.span)])
        return word == singular(name.split()[-1].lower()) and is_common_noun(text, *one.span)

    def _has_any(self, place: int, words: list[str]) -> bool:
        return not set(words).isdisjoint(self.wording(place).singulars)

    def _phrase(self, phrase: Phrase) -> list[tuple[int, Span]]:
        places = sorted(self._candidates(phrase))
        return [(place, span) for place in places for span in self._spans(phrase, place)]

    def _two_of(self, signs: list[Phrase]) -> Iterator[tuple[int, Span]]:
        """Where one sentence has two signs, from the first to the second."""
        candidates = [(sign, places) for sign in signs if (places := self._candidates(sign))]
        counts = Counter(chain(*(places for _, places in candidates)))
        for place in sorted(place for place, count in counts.items() if count > 1):
            spans = [self._spans(sign, place) for sign, places in candidates if place in places]
            for ones, others in combinations(spans, 2):
                for first, second in map(sorted, product(ones, others)):
                    whole = Span(first.start, second.end)
                    if first.end < second.start and self._is_one_sentence(place, whole):
                        yield place, whole

    def _candidates(self, phrase: Phrase) -> set[int]:
        if any(self._stemmed.keys().isdisjoint(step.stems) for step in phrase):
            return set()
        return _in_all(self._with_stem(step.stems) for step in phrase)

    def _spans(self, phrase: Phrase, place: int) -> list[Span]:
        spans = starmap(self.wording(place).span, stretches(phrase, self._stems_at(place)))
        return [span for span in spans if self._is_one_sentence(place, span)]

    def _is_one_sentence(self, place: int, span: Span) -> bool:
        return not re.search(r"[.?!] ", self.wording(place).text[slice(*span)])

    def _stems_of(self, place: int) -> list[set[str]]:
        stems = self.text.stems
        return [{stem_of(word, stems), as_number(word) or ""} for word in self.wording(place).words]

    def _having_form(self, word: str) -> set[int]:
        return self._having(self._forms.get(word, ()))

    def _having_stem(self, stems: frozenset[str]) -> set[int]:
        return self._having(word for stem in stems for word in self._stemmed.get(stem, ()))

    def _having(self, words: Iterable[str]) -> set[int]:
        return set().union(*map(self.text.words.__getitem__, words))


def _has_other_name(one: Sighting, every: list[Sighting]) -> bool:
    """Beside another product, a name is a product's too: "redis and nginx"."""
    return any(other.span != one.span and not other.skill.label.islower() for other in every)


def _in_all(sets: Iterable[set[int]]) -> set[int]:
    rarest, *others = sorted(sets, key=len)
    return rarest.intersection(*others)
