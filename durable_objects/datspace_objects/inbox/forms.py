"""Remembers which forms were sent, so that a double tap does its work once.

A reply may show a new token or set a cookie, so it is held in memory and never stored.
"""

from typing import Any, Literal

from datspace_contract.core.bounded import BoundedDict
from datspace_contract.owner.api import FormsApi
from datspace_objects.inbox.tables import SENT_FORMS
from datspace_objects.ports import Clock, Sql

# A Worker's work goes on for no longer once its browser has left.
_RUNNING_MS = 30_000
# Any later, and the reply may no longer be true.
_REPLY_MS = 10_000
_DONE_MS = 86_400_000
_MOST_HELD = 64


class Forms(FormsApi):
    def __init__(self, sql: Sql, clock: Clock) -> None:
        self._sql, self._clock = sql, clock
        # Until when each is held, with its reply once it has one.
        self._held: dict[str, tuple[int, dict[str, Any] | None]] = BoundedDict(_MOST_HELD)

    def claim_form(self, key: str) -> Literal["new", "running", "done"] | dict[str, Any]:
        now = self._clock.now_ms()
        for old in [each for each, (until, _) in self._held.items() if until <= now]:
            del self._held[old]
        if key in self._held:
            return self._held[key][1] or "running"
        if self._sql.value("SELECT 1 FROM sent_forms WHERE fingerprint = ?", [key]):
            return "done"
        self._held[key] = now + _RUNNING_MS, None
        return "new"

    def finish_form(self, key: str, reply: dict[str, Any] | None) -> None:
        self._held.pop(key, None)
        if reply:
            now = self._clock.now_ms()
            self._held[key] = now + _REPLY_MS, reply
            self._sql.run("DELETE FROM sent_forms WHERE at < ?", [now - _DONE_MS])
            self._sql.run(*SENT_FORMS.insert(fingerprint=key, at=now))
