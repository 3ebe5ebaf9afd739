"""Reads a requirement as a job ad words it: which skills it asks for, and how many years."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from datspace_contract.search.names import LONGEST_NAME, Name
from datspace_contract.search.wording import Wording, singular
from datspace_contract.search.words import FILLER

Lookup = Callable[[Sequence[str]], tuple[Name, int] | None]

MOST_PARTS = 6
_NUMBERS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_YEARS = (
    rf"(?i)\b(\d\d?|{'|'.join(_NUMBERS)})(?: ?(?:\+|plus|or more|(?:-|–|to) ?\d\d?))*"
    r"[ -]?(?:years?|yrs?)\b['’]?"
)
# What an ad says around a skill. None of it narrows the skill.
_WRAPPING = FILLER | frozenset(
    """
    ability able advanced advantage apache application applied approach area around background
    based basic best bonus build building capable comfort comfortable command commercial common
    competence competency concept confident core create creating deep delivering demonstrable
    demonstrated depth designing desirable develop developing development e ecosystem effective
    eg environment equivalent essential etc excellent exceptional experienced expert expertise
    exposure extensive familiar familiarity fluency fluent framework fundamental g good grasp great
    hand hands ideally implementing industry knowledge language latest least level leveraging
    library maintaining major mastery method methodology min minimum modern must need nice operating
    other outstanding platform plus practical practice preferably preferred previous principle prior
    production professional proficiency proficient programming proven real recent record related
    relevant required running setting significant similar skill skilled solid solution sound stack
    strong technique technology thorough tool tooling track understanding up using versed well
    working world writing year
    """.split()  # noqa: SIM905
)
_ANY_OF = frozenset(("or", "such", "like", "including", "eg", "ideally", "preferably"))
_ALL_OF = "and"
_VERSION = r"v?\d+x?|x"


class Part(NamedTuple):
    """One skill. Evidence has all of its names and its other words, in one passage."""

    text: str
    names: tuple[str, ...]
    words: tuple[str, ...]


class Requirement(NamedTuple):
    parts: list[Part]
    # Whether one of the parts will do.
    is_any: bool
    years: int | None


class _Piece(NamedTuple):
    """A name or a word, by the numbers of its first and last words."""

    first: int
    last: int
    name: Name | None


def read_requirement(text: str, lookup: Lookup) -> Requirement:
    years = re.search(_YEARS, text)
    wording = Wording(re.sub(_YEARS, " ", text))
    pieces = list(pieces_of(wording, lookup))
    groups, marks = _split(wording, pieces)
    parts = [part for group in groups if (part := _part(wording, group, pieces[-1], lookup))]
    parts = list({part[1:]: part for part in reversed(parts)}.values())[::-1]
    if not parts and pieces:  # All of it is wrapping, such as "IT" or "production".
        parts = [_literal(wording, pieces)]
    is_any = bool(marks - {_ALL_OF, ",", "&", "+"}) and not (_ALL_OF in marks and len(marks) == 1)
    count = years and years[1].lower()
    asked = None if not count else int(count) if count.isdigit() else _NUMBERS.index(count) + 1
    return Requirement(parts[:MOST_PARTS], is_any and len(parts) > 1, asked)


def _literal(wording: Wording, pieces: list[_Piece]) -> Part:
    name = pieces[0].name if len(pieces) == 1 else None
    return Part(wording.text, (name.label,) if name else (), () if name else tuple(wording.words))


def pieces_of(wording: Wording, lookup: Lookup) -> Iterator[_Piece]:
    first = 0
    while first < len(wording.words):
        name, length = lookup(wording.run_from(first, LONGEST_NAME)) or (None, 1)
        yield _Piece(first, first + length - 1, name)
        first += length


def _split(wording: Wording, pieces: list[_Piece]) -> tuple[list[list[_Piece]], set[str]]:
    """The runs between conjunctions and commas, and which of those there were."""
    groups: list[list[_Piece]] = [[]]
    marks = set()
    for previous, piece in zip([None, *pieces], pieces, strict=False):
        found = set(wording.gap(previous.last)) & set("/,;()&+") if previous else set()
        if previous and not (previous.name or piece.name):
            found.discard("/")  # As in I/O.
        word = wording.words[piece.first]
        if is_conjunction := not piece.name and (word in _ANY_OF or word == _ALL_OF):
            found.add(word)
        if found:
            groups.append([])
            marks |= found
        if not is_conjunction:
            groups[-1].append(piece)
    return list(filter(None, groups)), marks


def _part(wording: Wording, group: list[_Piece], head: _Piece, lookup: Lookup) -> Part | None:
    def is_wrapping(piece: _Piece) -> bool:
        words = wording.words[piece.first : piece.last + 1]
        if piece.name and piece.name.capitals == wording.text[slice(*wording.span(*piece[:2]))]:
            return False
        return all(word in _WRAPPING or singular(word) in _WRAPPING for word in words)

    versions = [piece for piece in group[1:] if not piece.name]
    versions = [each for each in versions if re.fullmatch(_VERSION, wording.words[each.first])]
    kept = [piece for piece in group if not is_wrapping(piece) and piece not in versions]
    # A name that could be wrapping, such as "programming", is the skill if nothing else is.
    if not kept and head in group and group[0].first == 0:
        kept = [piece for piece in group if piece.name][-1:]
    if not kept:
        return None
    text = wording.text[slice(*wording.span(kept[0].first, kept[-1].last))]
    own = wording.singulars[kept[0].first : kept[-1].last + 1]
    # In "unit and integration testing", the first part ends in the last word too.
    whole = lookup((*own, wording.singulars[head.last])) if head not in group else None
    if whole and whole[1] > len(own):
        return Part(f"{text} {wording.words[head.last]}", (whole[0].label,), ())
    names = tuple(dict.fromkeys(piece.name.label for piece in kept if piece.name))
    return Part(text, names, tuple(wording.words[p.first] for p in kept if not p.name))
