"""Leaves an overloaded Durable Object alone for a while, as each further call makes it worse.

All of an isolate's calls to an object pass here, so no retry needs a rule of its own. Cloudflare
itself repeats a call that never reached the object.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from datspace_contract.core.errors import Problem

REST_SECONDS = 5


@dataclass
class Rests:
    now: Callable[[], float]
    _until: dict[str, float] = field(default_factory=dict)

    def begin(self, part: str) -> Problem:
        """Gives the 503 for the call that met the overload."""
        self._until[part] = self.now() + REST_SECONDS
        return _overloaded(part, REST_SECONDS)

    def refuse_if_resting(self, part: str) -> None:
        if part in self._until:
            if (left := self._until[part] - self.now()) > 0:
                raise _overloaded(part, math.ceil(left))
            del self._until[part]


def _overloaded(part: str, seconds: int) -> Problem:
    fix, wait = f"Wait {seconds} s before you try again.", {"retry-after": str(seconds)}
    return Problem("internal", f"{part} is overloaded.", fix, status=503, headers=wait)
