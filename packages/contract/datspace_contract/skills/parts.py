"""Reads one skill out of a run of an ad's words: its names, and the other words that narrow it."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from datspace_contract.search.names import LONGEST_NAME, Name
from datspace_contract.search.wording import Wording, singular
from datspace_contract.skills import wrapping

Lookup = Callable[[Sequence[str]], tuple[Name, int] | None]
# The graph has "German language", as "German" alone is no skill in a sentence.
LANGUAGE = "language"
_NOUN_ENDINGS = ("ing", "ion", "ation", "ment", "ement")


class Part(NamedTuple):
    """One skill. Evidence has all of its names and its other words together."""

    text: str
    names: tuple[str, ...]
    words: tuple[str, ...]


class Piece(NamedTuple):
    """A name, or one other word."""

    written: str
    # Folded, with a space between words.
    word: str
    name: Name | None
    # What stands between it and the piece before.
    gap: str

    def is_in(self, words: frozenset[str]) -> bool:
        if self.name and self.name.capitals == self.written:
            return False
        return self.word in words or singular(self.word) in words


def pieces_of(text: str, lookup: Lookup) -> Iterator[Piece]:
    wording, first = Wording(text), 0
    while first < len(wording.words):
        name, length = lookup(wording.run_from(first, LONGEST_NAME)) or (None, 1)
        written = wording.text[slice(*wording.span(first, first + length - 1))]
        word = " ".join(wording.words[first : first + length])
        gap = wording.gap(first - 1) if first else ""
        if name and name.capitals and written.islower() and _is_everyday(wording, first, lookup):
            name = None
        yield Piece(written, word, name or _before_version(word, lookup), gap)
        first += length


def _is_everyday(wording: Wording, at: int, lookup: Lookup) -> bool:
    """As in "react quickly" and "business logic", but not "strong react experience"."""
    before = wording.singulars[at - 1] if at and wording.gap(at - 1) == " " else ""
    after = wording.singulars[at + 1] if wording.words[at + 1 :] and wording.gap(at) == " " else ""
    if before.isalpha() and not (before in wrapping.BEFORE or before in wrapping.BEFORE_A_NAME):
        return before not in wrapping.ANYWHERE
    is_wrapping = after in wrapping.ANYWHERE or after in wrapping.AFTER_A_NAME
    return after.isalpha() and not is_wrapping and not lookup([after])


def _before_version(word: str, lookup: Lookup) -> Name | None:
    """The product in "Python3"."""
    glued = re.fullmatch(r"([a-z]{3,})\d\d?", word)
    found = glued and glued[1] not in wrapping.NUMBERED and lookup([singular(glued[1])])
    return found[0] if found and found[0].label[0].isupper() else None


def unwrapped(run: Sequence[Piece], lookup: Lookup) -> list[Piece]:
    """The pieces that say what is asked for."""
    phrases: list[list[Piece]] = [[]]
    for piece in run:
        # "IT" is not "it".
        if piece.is_in(wrapping.ANYWHERE) and piece.written not in ("IT", "US"):
            phrases.append([])
        elif not _is_version(piece, phrases[-1]):
            phrases[-1].append(piece)
    kept = [piece for phrase in phrases for piece in _trimmed(phrase, lookup)]
    # In "programming in Go" and "commercial experience of C#", the other phrase is the skill.
    around = wrapping.AFTER_A_NAME | wrapping.BEFORE_A_NAME
    telling = [piece for piece in kept if not piece.is_in(around)]
    if any(piece.name for piece in telling):
        alone = [each[0] for phrase in phrases if len(each := _trimmed(phrase, lookup)) == 1]
        return [p for p in kept if p in telling or p not in alone or p.word == "compliance"]
    return kept


def _is_version(piece: Piece, before: Sequence[Piece]) -> bool:
    if piece.name or not before or not re.fullmatch(wrapping.VERSION, piece.word):
        return False
    return bool(before[-1].name) and before[-1].word not in wrapping.NUMBERED


def _trimmed(phrase: list[Piece], lookup: Lookup) -> list[Piece]:
    while phrase and not (renamed := _renamed(phrase, lookup)):
        first, last = phrase[0], phrase[-1]
        names = [piece.name for piece in phrase[:-1] if piece.name]
        is_practice = bool(names) and (names[-1].label[0].islower() or names[-1].label.isupper())
        has_name_later = any(piece.name for piece in phrase[1:])
        if (
            first.is_in(wrapping.BEFORE)
            or (first.is_in(wrapping.BEFORE_A_NAME) and has_name_later and not _is_head(phrase))
            or (has_name_later and _is_any_work(first))
            or (first.is_in(wrapping.VERBS) and not first.name and phrase[1 if first.gap else 2 :])
        ):
            phrase = phrase[1:]
        elif (
            (last.is_in(wrapping.AFTER) and not last.name)
            or (last.is_in(wrapping.AFTER_A_NAME) and names)
            or (last.is_in(wrapping.AFTER_A_PRACTICE) and is_practice)
        ):
            phrase = phrase[:-1]
        else:
            return phrase
    return [renamed] if phrase and renamed else []


def _is_any_work(piece: Piece) -> bool:
    """As "integrating" is, before a name. To tune a thing is more than to work with it."""
    is_gerund = piece.word.endswith("ing") and not piece.name
    return is_gerund and not piece.is_in(wrapping.NARROWING)


def _is_head(phrase: Sequence[Piece]) -> bool:
    """Whether the first word is the skill, and the rest its wrapping."""
    return bool(phrase[0].name) and all(p.is_in(wrapping.AFTER_A_NAME) for p in phrase[1:])


def _renamed(phrase: Sequence[Piece], lookup: Lookup) -> Piece | None:
    """The name that these words are another form of: "automating tests", "German"."""
    first, *rest = phrase
    if first.name and not rest:
        return None
    written = text_of(phrase)
    if not rest and (name := named([first.word, LANGUAGE], lookup)) and name.label[0].isupper():
        return first._replace(name=name)
    if first.word.endswith(("ing", "ed")) and not first.is_in(wrapping.VERBS):
        stem, objects = re.sub("(?:ing|ed)$", "", first.word), [piece.word for piece in rest]
        for ending in _NOUN_ENDINGS:
            if (name := named([*objects, stem + ending], lookup)) and not name.capitals:
                return Piece(written, written.lower(), name, first.gap)
    return None


def named(words: Sequence[str], lookup: Lookup) -> Name | None:
    """The name that takes all of the words."""
    spelling = [singular(word) for each in words for word in each.split()]
    found = lookup(spelling)
    return found[0] if found and found[1] == len(spelling) else None


def text_of(pieces: Sequence[Piece]) -> str:
    gaps = [piece.gap if piece.gap in ("-", "/", "&", ".") else " " for piece in pieces]
    return "".join(gap + piece.written for gap, piece in zip(gaps, pieces, strict=True))[1:]


def part_of(pieces: Sequence[Piece]) -> Part:
    names = dict.fromkeys(piece.name.label for piece in pieces if piece.name)
    words = [word for piece in pieces if not piece.name for word in piece.word.split()]
    return Part(text_of(pieces), tuple(names), tuple(words))
