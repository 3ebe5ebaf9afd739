"""Calls by day, tool and surface. These counts are private, and no part of the chain.

`visits` follows from the events, as the tree does: each row knows the last event counted into it.
So it is rebuilt by a restore, and catches up with events that are uncounted. An event does not
say whether its call failed, so `failed_calls` is counted from the recorder's word, and exported.
"""

import json
from collections import Counter
from collections.abc import Collection, Mapping

from datspace_contract.insights.visits import Count, Visits, VisitsQuery
from datspace_objects.ledger.events import data_field
from datspace_objects.ledger.tables import FAILED_CALLS
from datspace_objects.ports import Alarm, Clock, Sql
from datspace_objects.storage.chain import Fact
from datspace_objects.storage.counts import add_counts, day_of

# Appends count their events this many at a time, so a lone call pays for no further write.
_STRIDE = 1000
STEP = 10_000

_COUNTED = "(SELECT coalesce(max(through), 0) FROM visits)"
_UNCOUNTED = f"FROM events WHERE type = 'agent.call' AND seq > {_COUNTED}"
# Grouped by text first: anonymous calls have few, so little JSON is parsed.
_COUNT = f"""
INSERT INTO visits
SELECT day, coalesce({data_field("tool")}, '?'), coalesce({data_field("surface")}, '?'),
    sum(calls), max(seq)
FROM (
    SELECT substr(at, 1, 10) AS day, data, count(*) AS calls, max(seq) AS seq
    FROM (SELECT seq, at, data {_UNCOUNTED} ORDER BY seq LIMIT {STEP}) GROUP BY 1, 2
) WHERE true GROUP BY 1, 2, 3
ON CONFLICT (day, tool, surface)
DO UPDATE SET calls = calls + excluded.calls, through = excluded.through
"""
# An export reads a count a little after its cut, so a restored one can be ahead of the calls.
_SUMS = """
WITH chosen AS MATERIALIZED (
    SELECT day, tool, surface, calls, min(calls, coalesce(count, 0)) AS failed
    FROM visits LEFT JOIN failed_calls USING (day, tool, surface)
    WHERE day BETWEEN ? AND ? AND tool = coalesce(?, tool) AND surface = coalesce(?, surface)
)
SELECT 'day' AS by, day AS name, sum(calls) AS calls, sum(failed) AS failed FROM chosen GROUP BY 2
UNION ALL SELECT 'tool', tool, sum(calls), sum(failed) FROM chosen GROUP BY 2
UNION ALL SELECT 'surface', surface, sum(calls), sum(failed) FROM chosen GROUP BY 2
ORDER BY calls DESC, name
"""
_HOLD = """
INSERT INTO meta VALUES ('failed:' || ?, ?) ON CONFLICT DO UPDATE SET value = value + excluded.value
"""
_RELEASE = """
DELETE FROM meta WHERE name LIKE 'failed:%' RETURNING substr(name, 8) AS names, value + 0 AS times
"""


class VisitCounts:
    def __init__(self, sql: Sql, clock: Clock, alarm: Alarm) -> None:
        self._sql, self._clock, self._alarm = sql, clock, alarm
        self._has_begun = False

    def begin(self) -> None:
        """Has the alarm count the stored events, if many are uncounted."""
        if self._sql.value(f"SELECT 1 {_UNCOUNTED} LIMIT 1 OFFSET {_STRIDE}"):
            self._alarm.set(self._clock.now_ms())

    def appended(self, seqs: Collection[int]) -> None:
        if seqs and max(seqs) // _STRIDE > (min(seqs) - 1) // _STRIDE:
            self.catch_up()

    def catch_up(self) -> bool:
        """Counts one step of events. If more are left, says so and has the alarm go on."""
        self._sql.run(_COUNT)
        is_behind = bool(self._sql.value(f"SELECT EXISTS (SELECT 1 {_UNCOUNTED})"))
        if is_behind:
            self._alarm.set(self._clock.now_ms())
        return is_behind

    def note_first_day(self) -> None:
        """Marks the day from which failures are known."""
        if not self._has_begun and self._first_day() is None:
            self._add({("", ""): 0})
        self._has_begun = True

    def count_failures(self, failed: list[Fact], is_restoring: bool) -> None:
        counts: Counter[tuple[str, str]] = Counter()
        for data, times in Counter(data for _, data in failed).items():
            call = json.loads(data)
            counts[call["tool"], call["surface"]] += times
        if not is_restoring:
            self._add(counts)
            return
        # The restore may yet bring a count for today, which must find its place free.
        for names, times in counts.items():
            self._sql.run(_HOLD, [json.dumps(names), times])

    def count_held_failures(self) -> None:
        rows = self._sql.rows(_RELEASE)
        self._add({tuple(json.loads(row["names"])): row["times"] for row in rows})

    def report(self, query: VisitsQuery) -> Visits:
        is_behind, now = self.catch_up(), self._clock.now_ms()
        first, last = day_of(now, query.days - 1), day_of(now)
        sums: dict[str, list[Count]] = {"day": [], "tool": [], "surface": []}
        for row in self._sql.rows(_SUMS, [first, last, query.tool, query.surface]):
            sums[row.pop("by")].append(Count(**row))
        days, tools, surfaces = sums.values()
        return Visits(first, last, days, tools, surfaces, self._first_day(), is_behind)

    def _add(self, counts: Mapping[tuple[str, str], int]) -> None:
        if counts:
            add_counts(self._sql, FAILED_CALLS, day_of(self._clock.now_ms()), counts)

    def _first_day(self) -> str | None:
        day: str | None = self._sql.value("SELECT min(day) FROM failed_calls")
        return day
