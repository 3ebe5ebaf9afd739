"""Tables of daily counts."""

from collections.abc import Mapping

from datspace_contract.inbox.periods import DAY_MS
from datspace_contract.ledger.events import timestamp
from datspace_objects.ports import Sql
from datspace_objects.storage.tables import Table


def day_of(epoch_ms: int, days_before: int = 0) -> str:
    """The UTC date."""
    return timestamp((epoch_ms - days_before * DAY_MS) / 1000)[:10]


def counts_table(name: str, first: str, second: str) -> Table:
    """A count for each day and pair of names."""
    keys = dict.fromkeys(("day", first, second), "TEXT NOT NULL")
    key = f"PRIMARY KEY ({', '.join(keys)})"
    return Table(name, keys | {"count": "INTEGER NOT NULL"}, constraint=key)


def add_counts(sql: Sql, table: Table, day: str, counts: Mapping[tuple[str, str], int]) -> None:
    query, values = table.insert_many(table.columns, [(day, *key, n) for key, n in counts.items()])
    # Without a WHERE, SQLite reads ON CONFLICT as the start of a join's condition.
    sql.run(f"{query} WHERE true ON CONFLICT DO UPDATE SET count = count + excluded.count", values)
