"""The phrases that show a skill, such as `led|lead ... team|engineer`, and where they are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from datspace_contract.search.words import words_in

NUMBER = "#"
_GAP, _LONGEST_GAP = "...", 5
_NUMBERS = frozenset(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "  # noqa: SIM905
    "sixteen eighteen twenty thirty forty sixty seventy eighty ninety "
    "fifty dozen dozens hundred hundreds thousand thousands million millions".split()
)
# Porter gives these the stems of things: a developer is not development, nor an intern internal.
_PEOPLE = frozenset(("designer", "developer", "engineer", "intern", "manager", "researcher"))


class Step(NamedTuple):
    # How many other words may come before it.
    gap: int
    stems: frozenset[str]


Phrase = tuple[Step, ...]


class Phrases(NamedTuple):
    # One of these shows a skill, and so do two of its signs in one sentence.
    shown_by: list[Phrase]
    signs: list[Phrase]


def as_number(word: str) -> str | None:
    return NUMBER if word[0].isdigit() or word in _NUMBERS else None


def stem_of(word: str, stems: Mapping[str, str]) -> str:
    person = word.removesuffix("s").replace("engineered", "engineer")
    return f"a {person}" if person in _PEOPLE else stems.get(word, word)


def words_of(text: str) -> list[str]:
    return words_in(text.replace("|", " "))


def check_phrase(text: str) -> str:
    if not words_of(text):
        raise ValueError("must have a word in it")
    return text


def phrase_of(text: str, stems: Mapping[str, str]) -> Phrase:
    steps: list[Step] = []
    gap = 0
    for choices in re.split(r"[ -]+", text.strip()):
        words = [stem_of(word, stems) for word in words_of(choices)]
        words += [NUMBER] * (NUMBER in choices.split("|"))
        if words:
            steps.append(Step(gap if steps else 0, frozenset(words)))
        gap = _LONGEST_GAP if choices == _GAP else 0
    return tuple(steps)


def stretches(phrase: Phrase, written: Sequence[set[str]]) -> Iterator[tuple[int, int]]:
    """The first and last word of each match. `written` has what each word can stand for."""
    for first, stems in enumerate(written):
        if stems.isdisjoint(phrase[0].stems):
            continue
        ends = {first}
        for gap, wanted in phrase[1:]:
            reach = {at for end in ends for at in range(end + 1, min(end + gap + 2, len(written)))}
            ends = {at for at in reach if not wanted.isdisjoint(written[at])}
        if ends:
            yield first, min(ends)
