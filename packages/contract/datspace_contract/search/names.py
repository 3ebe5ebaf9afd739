"""Whether a text names a thing: under any of its spellings, and not as an everyday word."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from datspace_contract.search.aliases import ALIASES, ALSO_COMMON
from datspace_contract.search.tables import TAG_SEPARATOR, TAGS
from datspace_contract.search.words import STOP_WORDS, fold, is_unspaced, words_in

Spelling = tuple[str, ...]

_CAPITALS = {name.lower(): name for name in ALSO_COMMON}
_SHORTEST_PLURAL = 4

# What stands before or after a capital that does not make it a name. The long patterns are
# compiled on first use: few calls need them, and they would slow the Worker's import.
_NOT_BEFORE = (
    r"(?i)(?:[&°]|\w['’]|\b(?:series|plan|vitamin|appendix|section|part|grade|class|option|type"
    r"|figure|table|phase|level|block|objective|usb|ctrl|cmd|pok[eé]mon|last|this|next)[ +-]"
    r"|\bno-|\d ?°?)$"
)
_NOT_AFTER = (
    r"&| & D\b|/No\b|-(?!(?i:based|powered|backed|native|only|first|driven))\w| (?:19|20)\d\d\b"
    r"| (?:major|minor|sharp|flat)\b|:\\"
)
_INITIAL = re.compile(r"\. ?[A-Z]")
_NAME_BEFORE_INITIAL = re.compile(r"(?:^|[.?!] |\b(?:by|[A-Z][\w.]*) )$")
_SENTENCE_START = re.compile(r"(?:^|[.?!] |[\"“‘] ?)[\"“‘(]*$")  # noqa: RUF001
_LOWER_CASE_WORD = re.compile(r"(?<![\w'’])[a-z]{5}")
# Where any word would have a capital, one of these must show that it is a name.
_NAME_BEFORE = (
    r"(?:(?i:\b(?:in|with|using|learning|of|for|from|and|or|vs|senior|lead|staff|certified|apache"
    r"|microsoft|aws)) |[,/(] ?)$"
)
_NAME_AFTER = (
    r"[,:/)]|['’]s\b|-| \d| (?:and|or|vs\.?|&) [A-Z.]"
    r"|(?i: (?:is|was|has|(?:micro)?services?|developers?|engineers?|programm\w+|code|apps?|apis?"
    r"|applications?|librar\w+|modules?|packages?|crates?|bindings?|compilers?|components?|hooks"
    r"|backends?|frontends?|servers?|clients?|tool\w*|scripts?|sdks?|cli|charts?|jobs|native|boot"
    r"|generics|rewrite|implementation|projects?|programs?|pipelines?|clusters?)\b)"
)


class Name(NamedTuple):
    """A thing and the ways to write it, each as its words."""

    label: str
    spellings: tuple[Spelling, ...]

    @property
    def key(self) -> str:
        """What the index files it under, which no word can be."""
        return f"={' '.join(self.spellings[0])}"

    @property
    def clues(self) -> list[str]:
        """What to look for in a folded passage, to find the place."""
        return [spelling[0] for spelling in self.spellings if spelling]

    def is_in(self, text: str) -> bool:
        folded = fold(text)
        return any(_is_in(spelling, text, folded) for spelling in self.spellings)

    def is_among(self, labels: Sequence[str]) -> bool:
        """For tags and keywords, where "go" alone is the language."""
        return any(
            tuple(words_in(label)) in self.spellings or self.is_in(label) for label in labels
        )

    def is_in_part(self, passage: str, part: int) -> bool:
        """`part` is the passage's number within its document."""
        if part == TAGS:
            return self.is_among(passage.split(TAG_SEPARATOR))
        return self.is_in(passage)


class Names:
    """The built-in names and an owner's. Two rows that share a spelling are one name."""

    def __init__(self, aliases: Mapping[str, Sequence[str]]) -> None:
        self._by_spelling: dict[Spelling, Name] = {}
        for name in sorted(ALSO_COMMON):
            self._add(name, [])
        for name, others in [*ALIASES.items(), *aliases.items()]:
            self._add(name, others)
        # For each first word, the most words that a spelling has.
        self._longest: dict[str, int] = {}
        for spelling in sorted(self._by_spelling, key=len):
            self._longest[spelling[0]] = len(spelling)

    def all(self) -> list[Name]:
        return list(dict.fromkeys(self._by_spelling.values()))

    def knows(self, name: Name) -> bool:
        return name.spellings[0] in self._by_spelling

    def of(self, text: str) -> Name:
        """The known name that the text spells, or else one with that spelling alone."""
        spelling = tuple(words_in(text))
        return self._by_spelling.get(spelling) or Name(text, (spelling,))

    def opening(self, words: Sequence[str]) -> tuple[Name, int] | None:
        """The longest name that the words begin with, and how many of them it takes."""
        for length in range(min(self._longest.get(words[0], 0), len(words)), 0, -1):
            if name := self._by_spelling.get(tuple(words[:length])):
                return name, length
        return None

    def _add(self, label: str, others: Sequence[str]) -> None:
        given = [tuple(words) for words in map(words_in, [label, *others]) if words]
        known = [self._by_spelling[each] for each in given if each in self._by_spelling]
        spellings = given + [each for name in known for each in name.spellings]
        name = Name(label, tuple(dict.fromkeys(spellings)))
        self._by_spelling.update(dict.fromkeys(spellings, name))


def _is_in(spelling: Spelling, text: str, folded: str) -> bool:
    if not spelling or _singular(spelling[-1]) not in folded:
        return False
    if len(spelling) == 1 and (spelling[0] in _CAPITALS or spelling[0] in STOP_WORDS):
        return _is_capitalised_in(_CAPITALS.get(spelling[0], spelling[0].upper()), text)
    wanted, written = " ".join(map(_singular, spelling)), " ".join(map(_singular, words_in(folded)))
    before = "" if is_unspaced(spelling[0]) else " "
    after = "" if is_unspaced(spelling[-1]) else " "
    return f"{before}{wanted}{after}" in f" {written} "


def _singular(word: str) -> str:
    # HTTPS is not HTTP, nor Canvas Canva.
    if len(word) < _SHORTEST_PLURAL or word.endswith(("https", "as", "ss")):
        return word
    return word.removesuffix("s")


def _is_capitalised_in(name: str, text: str) -> bool:
    at = text.find(name)
    while at >= 0:
        before, after = text[max(at - 24, 0) : at], text[at + len(name) :]
        is_whole = not (_joins(before[-1:]) or _joins(after[:1]) or after.startswith(("++", "#")))
        if is_whole and _reads_as_name(before, name, after, text):
            return True
        at = text.find(name, at + 1)
    return False


def _joins(character: str) -> bool:
    return character.isalnum() and not is_unspaced(character)


def _reads_as_name(before: str, name: str, after: str, text: str) -> bool:
    if name.isupper() and len(name) > 1:
        return not before.rstrip()[-1:].isdigit()
    if re.search(_NOT_BEFORE, before) or re.match(_NOT_AFTER, after):
        return False
    if len(name) == 1 and _INITIAL.match(after) and _NAME_BEFORE_INITIAL.search(before):
        return False
    if is_unspaced(before.rstrip()[-1:]) or is_unspaced(after.lstrip()[:1]):
        return True
    if _SENTENCE_START.search(before):
        # One that stands alone is an item of a list.
        return after[:2] in ("", ".", ". ") or bool(re.match(_NAME_AFTER, after))
    if _is_title_case(text):
        return bool(re.search(_NAME_BEFORE, before) or re.match(_NAME_AFTER, after))
    return True


def _is_title_case(text: str) -> bool:
    """As in "Where to Go Next". "Moved to Go." ends like a sentence."""
    return not text.endswith(".") and not _LOWER_CASE_WORD.search(text)
