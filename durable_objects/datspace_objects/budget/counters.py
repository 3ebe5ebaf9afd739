"""The Budget's daily counts: of what visitors make the network spend, so as to cap it, and of the
words that found nothing, which are kept far from the public Ledger."""

from datspace_contract.backup.api import TablesApi
from datspace_contract.budget import BudgetApi, Spent, WordCount
from datspace_contract.core.remote import Refused
from datspace_contract.inbox.periods import DAY_MS
from datspace_contract.insights import unanswered
from datspace_objects.budget.jobs import Jobs
from datspace_objects.budget.tables import MIGRATIONS, SPEND, UNANSWERED
from datspace_objects.ports import Ports
from datspace_objects.storage.counts import add_counts, day_of
from datspace_objects.storage.exported import ExportedTables

_KEPT_DAYS = 7
_WORD_TOTALS = """
SELECT tool, word, sum(count) AS count, count(*) AS days, max(day) AS last FROM unanswered
WHERE day >= ? GROUP BY tool, word ORDER BY count DESC, last DESC, word LIMIT ?
"""


class Budget(BudgetApi):
    def __init__(self, ports: Ports) -> None:
        self._sql, self._clock = sql, clock = ports.sql, ports.clock
        sql.atomically(lambda: MIGRATIONS.apply(sql.rows))
        self._jobs = Jobs(sql, clock, ports.alarm, ports.run_job)
        exported = ExportedTables(sql, clock, MIGRATIONS, on_restore=self._prune_soon)
        self.parts = {TablesApi: exported}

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
        now, taken = self._clock.now_ms(), {}
        rows = self._sql.rows("SELECT tool, word FROM unanswered WHERE day = ?", [day_of(now)])
        known = {(row["tool"], row["word"]) for row in rows}
        # Sorted, so that the order of the rows does not spell a query.
        for tool, word, count in sorted(counts):
            if (tool, word) in known or len(known) < unanswered.MAX_DAILY_WORDS:
                known.add((tool, word))
                taken[tool, word] = count
        add_counts(self._sql, UNANSWERED, day_of(now), taken)
        self.schedule(unanswered.JOB, now - now % DAY_MS + DAY_MS)

    def words(self, limit: int) -> list[WordCount]:
        first = day_of(self._clock.now_ms(), unanswered.KEPT_DAYS - 1)
        return [WordCount(**row) for row in self._sql.rows(_WORD_TOTALS, [first, limit])]

    def forget_words(self, kept_days: int) -> bool:
        last = day_of(self._clock.now_ms(), kept_days)
        self._sql.run("DELETE FROM unanswered WHERE day <= ?", [last])
        return bool(self._sql.value("SELECT EXISTS (SELECT 1 FROM unanswered)"))

    async def on_alarm(self) -> None:
        await self._jobs.run_next()

    def _prune_soon(self) -> None:
        """An old export holds words that are past their time."""
        self.schedule(unanswered.JOB, self._clock.now_ms())
