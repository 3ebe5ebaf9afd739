"""A term's passages, in order, at two bytes each. They are the index's largest part."""

from array import array
from bisect import bisect, bisect_left
from collections.abc import Sequence

_SPAN = 1 << 16


def packed(places: Sequence[int]) -> tuple[bytes, bytes]:
    """The low half of each number, and each position at which the high half goes up by one."""
    if not places or places[-1] < _SPAN:
        return array("H", places).tobytes(), b""
    steps = [bisect_left(places, first) for first in range(_SPAN, places[-1] + 1, _SPAN)]
    return array("H", [place % _SPAN for place in places]).tobytes(), array("I", steps).tobytes()


class Places:
    def __init__(self, lows: bytes = b"", steps: bytes = b"") -> None:
        self._lows = memoryview(lows).cast("H")
        self._bounds = [0, *memoryview(steps).cast("I"), len(self._lows)]

    def __len__(self) -> int:
        return len(self._lows)

    def __getitem__(self, at: int) -> int:
        return (bisect(self._bounds, at) - 1) * _SPAN + self._lows[at]

    def __contains__(self, place: int) -> bool:
        return self.before(place + 1) > self.before(place)

    def before(self, place: int) -> int:
        """How many come before this passage."""
        high, low = divmod(place, _SPAN)
        if high + 1 >= len(self._bounds):
            return len(self._lows)
        return bisect_left(self._lows, low, self._bounds[high], self._bounds[high + 1])

    def between(self, start: int, end: int, most: int) -> Sequence[int]:
        """The first few from `start`, short of `end`."""
        if end < _SPAN:
            first = bisect_left(self._lows, start, 0, self._bounds[1])
            last = bisect_left(self._lows, end, first, self._bounds[1])
            return self._lows[first:last][:most]
        return [self[at] for at in range(self.before(start), self.before(end))[:most]]
