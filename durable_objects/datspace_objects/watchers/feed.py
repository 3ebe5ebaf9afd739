"""The live feed. However many watch, the Ledger is read at most four times a second for them.

The Ledger wakes this object once after each read, so a quiet or unwatched feed costs nothing.
"""

import json

from datspace_contract.core.errors import Problem
from datspace_contract.core.sockets import Guest
from datspace_contract.ledger.api import EventRow, LedgerApi
from datspace_contract.ledger.watchers import WatchersApi
from datspace_objects.audience import refuse_if_full
from datspace_objects.ports import Ports
from datspace_objects.storage.tables import META, Migrations

_PAUSE_MS, _RETRY_MS = 250, 2000
MIGRATIONS = Migrations([])


class Watchers(WatchersApi):
    def __init__(self, ports: Ports) -> None:
        self._sql, self._clock, self._alarm = ports.sql, ports.clock, ports.alarm
        self._sockets, self._ledger = ports.sockets, ports.ledger
        self._sql.atomically(lambda: MIGRATIONS.apply(self._sql.rows))
        # The newest events that were sent, newest first. Hibernation empties it.
        self._window: list[EventRow] = []
        self._read_at = 0

    async def admit(self, guest: Guest) -> str:
        """A newcomer's first message. Raises a Problem."""
        if not (self._window and self._sockets.count()):
            await self._read()
        refuse_if_full(self._sockets, guest, "/live.json")
        return _message(self._window)

    def wake(self) -> None:
        if self._sockets.count():
            self._alarm.set(max(self._clock.now_ms(), self._read_at + _PAUSE_MS))

    async def on_alarm(self) -> None:
        if not self._sockets.count():
            return
        try:
            await self._read()
        except Problem:
            self._alarm.set(self._clock.now_ms() + _RETRY_MS)

    async def _read(self) -> None:
        self._read_at = self._clock.now_ms()
        events: list[EventRow] = json.loads(await self._ledger.call(LedgerApi.follow))
        head = events[0]["seq"] if events else 0
        sent = int(self._sql.value("SELECT value FROM meta WHERE name = 'sent'") or 0)
        if head < sent and self._sockets.count():
            return  # Overtaken by a later read.
        self._window = events
        if head != sent:
            self._sql.run(*META.replace(name="sent", value=str(head)))
            self._sockets.send(_message([event for event in events if event["seq"] > sent]))


def _message(events: list[EventRow]) -> str:
    return json.dumps({"events": events}, separators=(",", ":"))
