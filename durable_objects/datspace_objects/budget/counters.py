"""The Budget. Its counters cap what a visitor can make the network spend."""

from datspace_contract.backup.api import TablesApi
from datspace_contract.budget import BudgetApi, Spent, WordCount
from datspace_contract.core.remote import Refused
from datspace_contract.inbox.periods import DAY_MS
from datspace_contract.insights import unanswered
from datspace_objects.budget.jobs import Jobs
from datspace_objects.budget.tables import MIGRATIONS, SPEND
from datspace_objects.budget.words import Words
from datspace_objects.ports import Alarm, Clock, RunJob, Sql
from datspace_objects.storage.counts import day_of
from datspace_objects.storage.exported import ExportedTables

_KEPT_DAYS = 7


class Budget(BudgetApi):
    def __init__(self, sql: Sql, clock: Clock, alarm: Alarm, run_job: RunJob) -> None:
        self._sql, self._clock = sql, clock
        sql.atomically(lambda: MIGRATIONS.apply(sql.rows))
        self._jobs = Jobs(sql, clock, alarm, run_job)
        self._words = Words(sql, clock)
        self.parts = {
            TablesApi: ExportedTables(sql, clock, MIGRATIONS, on_restore=self._prune_soon)
        }

    def spend(self, name: str, limit: int) -> Spent | Refused:
        now = self._clock.now_ms()
        query = "SELECT count FROM spend WHERE name = ? AND day = ?"
        used = self._sql.value(query, [name, day_of(now)]) or 0
        if used >= limit:
            return Refused("over_budget", used=used)
        self._sql.run(*SPEND.replace(name=name, day=day_of(now), count=used + 1))
        self._sql.run("DELETE FROM spend WHERE day < ?", [day_of(now, _KEPT_DAYS)])
        return Spent(used=used + 1)

    def schedule(self, job: str, due_ms: int) -> None:
        self._jobs.schedule(job, due_ms)

    def count_words(self, counts: list[tuple[str, str, int]]) -> None:
        self._words.add(counts)
        now = self._clock.now_ms()
        self.schedule(unanswered.JOB, now - now % DAY_MS + DAY_MS)

    def words(self, limit: int) -> list[WordCount]:
        return self._words.totals(limit)

    def forget_words(self, kept_days: int) -> bool:
        return self._words.forget(kept_days)

    async def on_alarm(self) -> None:
        await self._jobs.run_next()

    def _prune_soon(self) -> None:
        """An old export holds words that are past their time."""
        self.schedule(unanswered.JOB, self._clock.now_ms())
