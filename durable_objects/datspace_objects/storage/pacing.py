"""Keeps to R2's limit of one write a second to a key."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from datspace_contract.core.bounded import BoundedDict
from datspace_contract.core.errors import Problem

_GAP_SECONDS = 1
_TRIES = 3


class KeyBusy(Exception):
    """R2 refused a write, as the key had another within the second."""


@dataclass
class Pacer:
    now: Callable[[], float]
    sleep: Callable[[float], Awaitable[None]]
    _written_at: dict[str, float] = field(default_factory=lambda: BoundedDict(256))

    async def write(self, key: str, send: Callable[[], Awaitable[object]]) -> None:
        """Waits out this isolate's last write to the key, and another's if R2 tells of one."""
        for _ in range(_TRIES):
            if (wait := self._written_at.get(key, 0) + _GAP_SECONDS - self.now()) > 0:
                await self.sleep(wait)
            try:
                await send()
            except KeyBusy:
                continue
            finally:
                self._written_at[key] = self.now()
            return
        message, headers = "The R2 bucket is busy with this file.", {"retry-after": "1"}
        raise Problem("internal", message, "Try again.", status=503, headers=headers)
