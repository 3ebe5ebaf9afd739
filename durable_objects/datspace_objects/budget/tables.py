"""What the Budget stores. `spend` is the original's table."""

from datspace_objects.storage.counts import counts_table
from datspace_objects.storage.tables import Migrations, Table

SPEND = Table(
    "spend",
    {"name": "TEXT NOT NULL", "day": "TEXT NOT NULL", "count": "INTEGER NOT NULL"},
    constraint="PRIMARY KEY (name, day)",
    exported=False,
)
# When each job is next run, in milliseconds.
JOBS = Table("chores", {"name": "TEXT PRIMARY KEY", "due": "INTEGER NOT NULL"}, exported=False)
UNANSWERED = counts_table("unanswered", "tool", "word")

MIGRATIONS = Migrations([SPEND], [JOBS], [UNANSWERED])
