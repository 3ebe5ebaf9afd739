"""A text in pieces short enough to quote."""

import re
from collections.abc import Sequence
from itertools import chain

from datspace_contract.search.words import fold

# Whole sentences of 80 to 240 characters in all; failing that whole words; failing that any 240.
_PASSAGE = re.compile(
    r"(?P<whole>\S.{78,238}?(?:[.?!](?= )|[。？！])|\S.{0,239}$|\S.{0,238}(?:[.?!](?= )|[。？！]))"  # noqa: RUF001
    r"|\S.{0,239}(?= )|\S.{0,239}"
)
_ELLIPSIS = "…"


def passages_of(text: str) -> list[str]:
    """A sentence that is too long has an ellipsis on each side of each cut."""
    passages, opening = [], ""
    for found in _PASSAGE.finditer(" ".join(text.split())):
        closing = "" if found.lastgroup else _ELLIPSIS
        passages.append(opening + found[0] + closing)
        opening = closing
    return passages


def clipped(text: str, size: int, clues: Sequence[str] = ()) -> str:
    """At most `size` bytes of the text, around the first clue that it holds."""
    encoded = text.encode()
    if len(encoded) <= size:
        return text
    at = _first_clue(fold(text), clues)
    room = max(size - 2 * len(_ELLIPSIS.encode()), 0)
    middle = len(text[:at].encode())
    start = min(max(middle - room // 3, 0), len(encoded) - room)
    end = start + room
    if start > 0:
        start = encoded.find(b" ", start - 1, middle) + 1 or start
    if end < len(encoded):
        end = max(encoded.rfind(b" ", middle + 1, end + 1), 0) or end
    opening = _ELLIPSIS if start > 0 else ""
    closing = _ELLIPSIS if end < len(encoded) else ""
    return opening + encoded[start:end].decode(errors="ignore") + closing


def _first_clue(folded: str, clues: Sequence[str]) -> int:
    """Where one begins a word, or else where one is."""
    spaced = f" {folded}"
    places = chain((spaced.find(f" {clue}") for clue in clues), map(folded.find, clues))
    return next((at for at in places if at >= 0), 0)
