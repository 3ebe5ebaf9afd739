"""Seeded chance. The page's `fm/chance.js` gives the same numbers, bit for bit."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
_WORD = 0xFFFFFFFF


def fnv1a(text: str) -> int:
    """The 32-bit FNV-1a hash of ASCII text."""
    digest = 0x811C9DC5
    for byte in text.encode():
        digest = (digest ^ byte) * 0x01000193 & _WORD
    return digest


def mulberry32(state: int) -> Iterator[float]:
    """An endless run of numbers from 0 up to 1."""
    while True:
        state = (state + 0x6D2B79F5) & _WORD
        mixed = (state ^ state >> 15) * (state | 1) & _WORD
        mixed ^= (mixed + (mixed ^ mixed >> 7) * (mixed | 61)) & _WORD
        yield (mixed ^ mixed >> 14) / 2**32


def shuffled(items: Sequence[T], chance: Iterator[float]) -> list[T]:
    order = list(items)
    for last in range(len(order) - 1, 0, -1):
        other = int(next(chance) * (last + 1))
        order[last], order[other] = order[other], order[last]
    return order
