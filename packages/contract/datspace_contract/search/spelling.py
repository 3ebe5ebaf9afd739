"""Guesses at what a word was meant to be, among the content's words."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice

SHORTEST_PART = 3
LONGEST_WORD = 30
MOST_GUESSES = 8
_SHORTEST_TYPO = 4
# Among shorter words, one wrong letter is mostly another word: Rust is not REST.
_SHORTEST_WRONG_LETTER = 5
_MOST_COMPARED = 150


class Spellings:
    """Scans the words as lines of bytes, which is quick and needs no table for each typo."""

    def __init__(self, by_length: Mapping[int, bytes]) -> None:
        self._by_length = by_length

    def __contains__(self, word: str) -> bool:
        return f"\n{word}\n".encode() in self._by_length.get(len(word), b"")

    def longer(self, word: str, *, is_anywhere: bool) -> list[str]:
        """The shortest words that begin with this one, or that hold it anywhere."""
        if len(word) < SHORTEST_PART:
            return []
        piece = word if is_anywhere else f"\n{word}"
        lengths = range(len(word) + 1, LONGEST_WORD + 1)
        found = islice(self._holding(piece, lengths), 4 * MOST_GUESSES)
        return sorted(found, key=lambda each: not each.startswith(word))[:MOST_GUESSES]

    def typos(self, word: str) -> list[str]:
        """The words that are one slip away."""
        if not _SHORTEST_TYPO <= len(word) <= LONGEST_WORD:
            return []
        # One slip leaves a half as it was, unless it swaps the two letters in the middle.
        half = len(word) // 2
        head, tail = word[:half], word[half:]
        swapped = f"\n{head[:-1]}{tail[0]}{head[-1]}{tail[1:]}\n"
        lengths = range(len(word) - 1, len(word) + 2)
        near = chain.from_iterable(
            islice(self._holding(piece, lengths), _MOST_COMPARED)
            for piece in (f"\n{head}", f"{tail}\n", swapped)
        )
        found = {
            known for known in near if len(known) >= _SHORTEST_TYPO and _one_typo_apart(word, known)
        }
        return sorted(found)[:MOST_GUESSES]

    def _holding(self, piece: str, lengths: range) -> Iterator[str]:
        sought = piece.encode()
        for lines in filter(None, map(self._by_length.get, lengths)):
            at = lines.find(sought)
            while at >= 0:
                start, end = lines.rfind(b"\n", 0, at + 1), lines.index(b"\n", at + 1)
                yield lines[start + 1 : end].decode()
                at = lines.find(sought, end)


def _one_typo_apart(a: str, b: str) -> bool:
    at, shorter = 0, min(len(a), len(b))
    while at < shorter and a[at] == b[at]:
        at += 1
    is_long, a, b = len(a) >= _SHORTEST_WRONG_LETTER, a[at:], b[at:]
    return (
        a[1:] == b
        or a == b[1:]
        or (is_long and a[1:] == b[1:])
        or (a[:2] == b[1::-1] and a[2:] == b[2:])
    )
