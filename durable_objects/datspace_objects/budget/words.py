"""Daily counts of the words that found nothing. They are kept far from the public Ledger."""

from datspace_contract.budget import WordCount
from datspace_contract.insights.unanswered import KEPT_DAYS, MAX_DAILY_WORDS
from datspace_objects.budget.tables import UNANSWERED
from datspace_objects.ports import Clock, Sql
from datspace_objects.storage.counts import add_counts, day_of

_TOTALS = """
SELECT tool, word, sum(count) AS count, count(*) AS days, max(day) AS last FROM unanswered
WHERE day >= ? GROUP BY tool, word ORDER BY count DESC, last DESC, word LIMIT ?
"""


class Words:
    def __init__(self, sql: Sql, clock: Clock) -> None:
        self._sql, self._clock = sql, clock

    def add(self, counts: list[tuple[str, str, int]]) -> None:
        today = day_of(self._clock.now_ms())
        rows = self._sql.rows("SELECT tool, word FROM unanswered WHERE day = ?", [today])
        known = {(row["tool"], row["word"]) for row in rows}
        taken = {}
        # Sorted, so that the order of the rows does not spell a query.
        for tool, word, count in sorted(counts):
            if (tool, word) in known or len(known) < MAX_DAILY_WORDS:
                known.add((tool, word))
                taken[tool, word] = count
        add_counts(self._sql, UNANSWERED, today, taken)

    def totals(self, limit: int) -> list[WordCount]:
        first = day_of(self._clock.now_ms(), KEPT_DAYS - 1)
        return [WordCount(**row) for row in self._sql.rows(_TOTALS, [first, limit])]

    def forget(self, kept_days: int) -> bool:
        """Keeps the newest days, today among them. Says whether any word is left."""
        last = day_of(self._clock.now_ms(), kept_days)
        self._sql.run("DELETE FROM unanswered WHERE day <= ?", [last])
        return bool(self._sql.value("SELECT EXISTS (SELECT 1 FROM unanswered)"))
