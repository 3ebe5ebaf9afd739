"""Reads a requirement as a job ad words it: which skills it asks for, and how many years.

In doubt it is read narrowly, since a wider reading could give a false yes.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from datspace_contract.search.wording import singular
from datspace_contract.search.words import words_in
from datspace_contract.skills import wrapping
from datspace_contract.skills.parts import (
    Lookup,
    Part,
    Piece,
    named,
    part_of,
    pieces_of,
    text_of,
    unwrapped,
)

_EXAMPLES = r"such as|(?<!-)like|e\.? ?g\b\.?|for (?:example|instance)|i\.e\b\.?"
_WISHES = r"ideally|preferably|especially|particularly"
# What follows these says more of what stands before them.
_ASIDE = rf"(?i)[(\[]|:(?!\d)|\b(?:{_EXAMPLES}|{_WISHES})(?!\w)"
_ONE_OF = r"(?i)\b(?:one|any|1)(?: or more)? of(?: the following| these)?:?|\bat least one\b"
_OPEN_ENDED = r"\b(?:etc|preferred|similar|equivalent|comparable)\b"
_CONJUNCTIONS = {"and": "and", "plus": "and", "including": "and", "or": "or"}
_ALIKE = ("another", "comparable", "equivalent", "other", "related", "similar")
_LONGEST_PREFIX = 2
_NO_SKILL_ALONE = wrapping.BEFORE_A_NAME | wrapping.KINDS

# One of each inner list is needed.
Needs = list[list[Part]]


class Requirement(NamedTuple):
    # All that it names, of which some may be only wished for.
    parts: list[Part]
    needs: Needs
    years: int | None

    def decisive(self, best_first: Sequence[int]) -> int:
        """The number of the part that speaks for all: the best of "or", the worst of "and"."""
        ranks = [[best_first.index(self.parts.index(part)) for part in n] for n in self.needs]
        return best_first[max(map(min, ranks), default=0)]


class _Item(NamedTuple):
    # What joins it to the item before: "and", "or", "," or "/".
    joint: str
    pieces: list[Piece]


def read_requirement(text: str, lookup: Lookup) -> Requirement:
    # A name may have commas or wrapping in it: "metrics, logs and traces".
    if whole := named(words_in(text), lookup):
        only = Part(text, (whole.label,), ())
        return Requirement([only], [[only]], None)
    parts: list[Part] = []
    needs: Needs = []
    # A closing bracket ends an aside, and what follows it is asked for too.
    for clause in re.split(r"[;)\]]", wrapping.without_idioms(text)):
        own, mentioned = _read_clause(clause, lookup)
        if needs and own and re.match(r"(?i)[\s,]*(?:or\b|/)", clause):
            own = [one + other for one in needs[-1:] for other in own]
            needs.pop()
        needs += own
        parts += mentioned
    if not needs and (pieces := list(pieces_of(text, lookup))):
        # All of it is wrapping, such as "production".
        parts = [part_of(pieces)]
        needs = [parts]
    firsts = {part[1:]: part for part in reversed(parts)}
    needs = [[firsts[part[1:]] for part in need] for need in needs]
    unique = dict.fromkeys(firsts[part[1:]] for part in parts)
    return Requirement(list(unique), needs, wrapping.years_asked(text))


def _read_clause(text: str, lookup: Lookup) -> tuple[Needs, list[Part]]:
    """What a list and its aside need, and all that they name."""
    is_choice = bool(re.search(_ONE_OF, text))
    text = re.sub(_ONE_OF, " ", text)
    before, *rest = re.split(_ASIDE, text)
    heads, aside = _read_list(before, lookup), _read_list(", ".join(rest), lookup)
    examples = [part for need in aside for part in need]
    if not (heads and aside):
        every = [part for need in heads + aside for part in need]
        is_choice |= bool(aside and re.search(rf"(?i)\b(?:{_EXAMPLES})", text))
        return [every] if is_choice and every else heads + aside, every
    if is_choice:
        heads = [[part for need in heads for part in need]]
    *others, head = heads
    if _is_short_for(examples, head[-1]):
        return heads, [part for need in heads for part in need]
    every = [part for need in heads for part in need] + examples
    last = re.split(r"\W+", before.lower().strip(" ,"))[-1]
    is_kind = singular(last) in wrapping.KINDS
    # Python alone is not enough for "Python libraries such as NumPy".
    if is_kind and any(name.istitle() for name in head[-1].names):
        return [*others, examples], every
    is_kind |= not head[-1].names and (last.endswith("s") or len(examples) > 1)
    if is_kind and not re.search(rf"(?i){_EXAMPLES}|{_WISHES}|{_OPEN_ENDED}", text):
        return [*others, examples], every
    if is_kind or re.search(rf"(?i)\b(?:{_EXAMPLES})", text) or _is_short_for(head, examples[0]):
        return [
            *others,
            head + [part for part in examples if part.names or not head[-1].names],
        ], every
    if re.search(rf"(?i){_WISHES}|{_OPEN_ENDED}", text) or len(aside) > 1:
        return heads, every
    return heads + aside, every


def _is_short_for(parts: Sequence[Part], long: Part) -> bool:
    """Whether they are one unknown abbreviation of it."""
    short = parts[0].text.removesuffix("s")
    is_abbreviation = len(parts) == 1 and not parts[0].names and short.isupper()
    return is_abbreviation and " " not in short and short[0] == long.text[0].upper()


def _read_list(text: str, lookup: Lookup) -> Needs:
    items = _items(list(pieces_of(text, lookup)))
    if re.fullmatch(r"\s*[A-Za-z]+ (?:and|&) [a-z]+\s*", text):
        both = [piece for item in items for piece in unwrapped(item.pieces, lookup)]
        if both and not any(piece.name for piece in both):  # Such as "profit and loss".
            return [[part_of(both)._replace(text=text.strip())]]
    groups: list[list[list[Piece]]] = []
    for at, (joint, run) in enumerate(items):
        if joint == ",":  # It means what the next conjunction does.
            joint = next((i.joint for i in items[at:] if i.joint in ("and", "or")), "and")
        if joint == "and" or not groups:
            groups.append([])
        kept = _with_shared_noun(run, items[-1].pieces, lookup) or unwrapped(run, lookup)
        # "Or a related field" names nothing that could be looked for.
        is_vague = any(p.word in _ALIKE for p in run) and not any(p.name for p in kept)
        if not (at and is_vague) and not all(_says_nothing(piece, len(items)) for piece in kept):
            groups[-1].append(kept)
    return [list(map(part_of, _narrowed_alike(group))) for group in groups if group]


def _says_nothing(piece: Piece, items: int) -> bool:
    """As the first item of "design and build APIs" does, and the last of "Java 8 or 11"."""
    if piece.is_in(wrapping.VERBS) and items > 1:
        return True
    is_number = re.fullmatch(wrapping.VERSION, piece.word)
    return not piece.name and bool(is_number or piece.is_in(_NO_SKILL_ALONE))


def _items(pieces: Sequence[Piece]) -> list[_Item]:
    items = [_Item("and", [])]
    for at, piece in enumerate(pieces):
        if joint := _CONJUNCTIONS.get(piece.word):
            items.append(_Item(joint, []))
            continue
        if items[-1].pieces and (joint := _joint(pieces[at - 1], piece)):
            items.append(_Item(joint, []))
        elif items[-1].pieces and piece.gap in ("/", "&") and not piece.word.isdigit():
            # Neither half is a skill, nor wrapping.
            before = items[-1].pieces.pop()
            written, word = text_of([before, piece]), f"{before.word} {piece.word}"
            items[-1].pieces.append(Piece(written, word, None, before.gap))
            continue
        items[-1].pieces.append(piece)
    return [item for item in items if item.pieces] or items[:1]


def _joint(before: Piece, piece: Piece) -> str | None:
    unknown = [each.written for each in (before, piece) if not each.name]
    if piece.gap in ("/", "&"):
        # I/O, R&D and read/write are each one thing.
        is_whole = any(len(each) <= _LONGEST_PREFIX and not each.isdigit() for each in unknown)
        if is_whole or (unknown[1:] and not all(each.istitle() for each in unknown)):
            return None
    marks = {",": ",", "/": "/", "|": "/", "&": "and", " + ": "and", ". ": "and"}
    return next((joint for mark, joint in marks.items() if mark in piece.gap), None)


def _with_shared_noun(run: list[Piece], last: list[Piece], lookup: Lookup) -> list[Piece]:
    """In "unit and integration testing", the first item ends in the last one's noun too."""
    words = [word for p in last if not p.is_in(wrapping.ANYWHERE) for word in p.word.split()]
    if run is last or not words[1:] or not (kept := unwrapped(run, lookup)):
        return []
    if kept[-1].is_in(wrapping.VERBS) or any(piece.word in _ALIKE for piece in last):
        return []
    text = f"{part_of(kept).text} {words[-1]}"
    name = named([*(piece.word for piece in kept), words[-1]], lookup)
    return [Piece(text, text.lower(), name, "")] if name else []


def _narrowed_alike(choices: list[list[Piece]]) -> list[list[Piece]]:
    """MySQL alone is not enough for "MySQL or Oracle tuning", nor "tuning Oracle or MySQL"."""
    first, last = choices[0], choices[-1]
    if len(first) == 1 and bool(first[0].name) == bool(last[0].name):
        return [each + last[1:] if len(each) == 1 else each for each in choices]
    if len(last) == 1 and bool(last[0].name) == bool(first[-1].name):
        return [first[:-1] + each if len(each) == 1 else each for each in choices]
    return choices
