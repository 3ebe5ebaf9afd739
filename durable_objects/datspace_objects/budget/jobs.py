"""Many jobs on one alarm."""

import logging

from datspace_objects.budget.tables import JOBS
from datspace_objects.ports import Alarm, Clock, RunJob, Sql

# Cloudflare ends an alarm's run after 15 minutes.
RETRY_MS = 16 * 60_000


class Jobs:
    def __init__(self, sql: Sql, clock: Clock, alarm: Alarm, run_job: RunJob) -> None:
        self._sql, self._clock, self._alarm, self._run_job = sql, clock, alarm, run_job

    def schedule(self, name: str, due_ms: int) -> None:
        known = self._sql.value("SELECT due FROM chores WHERE name = ?", [name])
        if known is None or due_ms < known:
            self._sql.run(*JOBS.replace(name=name, due=due_ms))
        elif known > self._clock.now_ms():
            return  # The alarm is set, and setting it costs a write.
        self._set_alarm()

    async def run_next(self) -> None:
        """One to a ring, so that each has all of the alarm's time."""
        now = self._clock.now_ms()
        name = self._sql.value("SELECT name FROM chores WHERE due <= ? ORDER BY due", [now])
        if name:
            await self._run(name, now + RETRY_MS)
        self._set_alarm()

    async def _run(self, name: str, retry_ms: int) -> None:
        # Stored first: a job that fails or is killed runs again then.
        self._sql.run(*JOBS.replace(name=name, due=retry_ms))
        self._set_alarm()
        try:
            again = await self._run_job(name)
        except Exception:
            logging.exception(f"The job {name} failed.")
            return
        # One that was asked for again meanwhile has an earlier time, and stays.
        self._sql.run("DELETE FROM chores WHERE name = ? AND due = ?", [name, retry_ms])
        if again is not None:
            self.schedule(name, again)

    def _set_alarm(self) -> None:
        if (due := self._sql.value("SELECT min(due) FROM chores")) is not None:
            self._alarm.set(max(due, self._clock.now_ms()))
