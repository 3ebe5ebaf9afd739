"""Tells the Watchers that the Ledger has grown, by alarm, so that no append waits for them."""

from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.watchers import WatchersApi
from datspace_objects.ports import Alarm, Clock, Sql
from datspace_objects.storage.tables import META

# `bell` is the name under which this is stored.
_STATE = "SELECT value FROM meta WHERE name = 'bell'"
_MOVE = "UPDATE meta SET value = ? WHERE name = 'bell' AND value = ? RETURNING value"
_TIMEOUT_SECONDS = 5


class WatchersNotifier:
    """`set` by a reader, `due` after the next append, and `rung` until it is set again."""

    def __init__(self, sql: Sql, clock: Clock, alarm: Alarm, watchers: Remote[WatchersApi]) -> None:
        self._sql, self._clock, self._alarm = sql, clock, alarm
        self._watchers = watchers.within(_TIMEOUT_SECONDS)
        # Spares each append a query while nobody watches.
        self._may_be_set = (state := sql.value(_STATE)) in ("set", "due")
        if state == "due":
            alarm.set(clock.now_ms())

    def set(self) -> None:
        self._sql.run(*META.replace(name="bell", value="set"))
        self._may_be_set = True

    def appended(self) -> None:
        if self._may_be_set and self._sql.value(_MOVE, ["due", "set"]):
            self._alarm.set(self._clock.now_ms())

    async def notify_if_due(self) -> None:
        """A crash leaves it due, and the alarm comes again."""
        if not self._may_be_set or self._sql.value(_STATE) != "due":
            return
        try:
            await self._watchers.call(WatchersApi.wake)
        except Problem:
            self._sql.rows(_MOVE, ["set", "due"])  # The next append tries again.
            return
        if self._sql.value(_MOVE, ["rung", "due"]):
            self._may_be_set = False
