"""Turns a query into the terms to look for. It has no syntax, and bounds the work that follows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from datspace_contract.search.index import Index, Term
from datspace_contract.search.names import LONGEST_NAME, Name
from datspace_contract.search.spelling import MOST_GUESSES
from datspace_contract.search.wording import Wording, singular
from datspace_contract.search.words import FILLER, is_unspaced, pairs_in, words_in

MOST_WORDS = 20
# Each of these costs a scan of the content's words.
_MOST_GUESSED = 3
# How long a word must be to be sought inside others: if it is absent, and if it is not.
_SHORTEST_INSIDE, _SHORTEST_KNOWN_INSIDE = 4, 5


class Sought(NamedTuple):
    """One word or name. A document is scored by its best term, and `lesser` rank below `terms`."""

    terms: list[Term]
    lesser: list[Term]
    # How its words may begin in a passage.
    clues: list[str]
    repeats: int = 1


class _Subject(NamedTuple):
    words: tuple[str, ...]
    name: Name | None


class Query:
    def __init__(self, index: Index, text: str) -> None:
        self.index, self._guesses_left = index, _MOST_GUESSED
        self.sought: list[Sought] = []
        self.names: list[Name] = []
        # The words that appear nowhere, each with what was sought in its place.
        self.unknown: dict[str, list[str]] = {}
        every = list(self._subjects(words_in(text)))
        wanted = Counter([each for each in every if not _is_filler(each, text)] or every)
        # A long query has words enough, and looser matches would only blur it.
        is_widened = len(wanted) <= _MOST_GUESSED
        for subject, repeats in wanted.items():
            before = len(self.sought)
            if subject.name:
                self._add_name(subject.name, subject.words, is_widened=is_widened)
            else:
                self._add_word(subject.words[0], is_widened=is_widened)
            if repeats > 1:
                self.sought[before:] = [s._replace(repeats=repeats) for s in self.sought[before:]]
        # Every word is looked up, since silence about an absent one would say that it is here.
        del self.sought[MOST_WORDS:]

    def _subjects(self, words: list[str]) -> Iterator[_Subject]:
        singulars, at = list(map(singular, words)), 0
        while at < len(words):
            name, length = self.index.opening_name(singulars[at : at + LONGEST_NAME]) or (None, 1)
            yield _Subject(tuple(words[at : at + length]), name)
            at += length

    def _add_name(self, name: Name, words: Sequence[str], *, is_widened: bool) -> None:
        self.names.append(name)
        plain = [word for word in words if word not in FILLER] or words
        named, implied = self._terms([name.key]), self._terms([name.implied_key])
        own = self._terms(plain)
        if name.label.islower() and not name.capitals and len(own) == len(plain):
            # A subject in ordinary words, such as "data analysis", is sought as those words.
            for word in plain:
                self._add_word(word, is_widened=is_widened, also=named + implied)
        elif named:
            self.sought.append(Sought(named, implied + own, list(map(_clue, plain))))
        elif implied and not own:
            self.sought.append(Sought(implied, [], []))
            self.unknown.update((word, []) for word in plain)
        else:
            for word in plain:
                self._add_word(word, is_guessed=False, also=implied)

    def _add_word(
        self,
        word: str,
        *,
        is_widened: bool = False,
        is_guessed: bool = True,
        also: Sequence[Term] = (),
    ) -> None:
        if is_unspaced(word):
            self._add_run(word)
        elif term := self.index.term(word):
            longer = self._longer(word, _SHORTEST_KNOWN_INSIDE) if is_widened else []
            lesser = [each for each in self._terms(longer) if each.id != term.id]
            self.sought.append(Sought([term], [*also, *lesser], [_clue(word)]))
        else:
            meant = self._guess(word) if is_guessed else []
            self.unknown[word] = meant
            if terms := self._terms(meant):
                self.sought.append(Sought(terms, [], meant))

    def _add_run(self, run: str) -> None:
        pairs = list(dict.fromkeys(pairs_in(run)))
        found = {pair: term for pair in pairs if (term := self.index.term(pair))}
        if not found and pairs and (term := self.index.term(run[0])) and _is_hangul(run):
            # A word of one syllable, with a suffix.
            found = {run[0]: term}
        self.sought += [Sought([term], [], [pair]) for pair, term in found.items()]
        if list(found) != pairs:
            self.unknown[run] = list(found)[:MOST_GUESSES]

    def _guess(self, word: str) -> list[str]:
        if not self._guesses_left or len(self.sought) >= MOST_WORDS:
            return []
        self._guesses_left -= 1
        guesses = self.index.spellings.typos(word) + self._longer(word, _SHORTEST_INSIDE)
        return list(dict.fromkeys(guesses))[:MOST_GUESSES]

    def _longer(self, word: str, shortest_inside: int) -> list[str]:
        if word in FILLER:
            return []
        return self.index.longer(word, is_anywhere=len(word) >= shortest_inside)

    def _terms(self, words: Sequence[str]) -> list[Term]:
        return list({term.id: term for term in map(self.index.term, words) if term}.values())


def _is_filler(subject: _Subject, query: str) -> bool:
    """Whether the word is filler. Case matters: `IT` is kept."""
    if len(subject.words) > 1 or subject.words[0] not in FILLER:
        return False
    capitals = subject.name and subject.name.capitals
    return not (capitals and any(Wording(query).spans(subject.words, capitals)))


def _is_hangul(run: str) -> bool:
    return "\uac00" <= run[0] <= "\ud7a3"


def _clue(word: str) -> str:
    """The start of a word, which its other forms share."""
    return word[: max(len(word) - 3, 4)]
