"""What the Ledger stores. `events` is the original's table."""

from datspace_objects.storage.chain import chain_table, no_replace
from datspace_objects.storage.cosigned import cosigned_table
from datspace_objects.storage.counts import counts_table
from datspace_objects.storage.tables import Migrations, Table

EVENTS = chain_table("events")
# Row `seq` holds, by level, the roots of the subtrees that the event completes.
TREE = Table(
    "tree",
    {"seq": "INTEGER PRIMARY KEY", "hashes": "BLOB NOT NULL"},
    append_only=True,
    exported=False,
)
# How many of each writer's facts have landed.
WRITERS = Table(
    "writers",
    {"id": "TEXT PRIMARY KEY", "count": "INTEGER NOT NULL", "seen": "INTEGER NOT NULL"},
    exported=False,
)
# Facts that wait for a restore to end.
HELD = Table(
    "held",
    {"n": "INTEGER PRIMARY KEY", "type": "TEXT NOT NULL", "data": "TEXT NOT NULL"},
    exported=False,
)
# `through` is the last event that was counted into the row.
VISITS = Table(
    "visits",
    dict.fromkeys(("day", "tool", "surface"), "TEXT NOT NULL")
    | dict.fromkeys(("calls", "through"), "INTEGER NOT NULL"),
    constraint="PRIMARY KEY (day, tool, surface)",
    exported=False,
)
FAILED_CALLS = counts_table("failed_calls", "tool", "surface")
# Each tile that is in R2, with the hash of the event before its first.
ARCHIVED = Table(
    "archived", {"tile": "INTEGER PRIMARY KEY", "prev_hash": "TEXT NOT NULL"}, exported=False
)
ARCHIVED_RECEIPTS = Table(
    "archived_receipts", {"id": "TEXT PRIMARY KEY", "seq": "INTEGER NOT NULL"}, exported=False
)
# For each witness, by its key: what it is known to hold, and how the last request to it went.
COSIGNERS = Table(
    "cosigners",
    {"key": "TEXT PRIMARY KEY", "note": "TEXT", "problem": "TEXT"}
    | dict.fromkeys(("size", "failures", "retry_at"), "INTEGER NOT NULL"),
    exported=False,
)
WITNESSED_COPY = cosigned_table("witnessed_copy", exported=False)
# A query must repeat this condition to use the index of receipts.
HAS_RECEIPT = """instr(data, '"receipt"')"""

MIGRATIONS = Migrations(
    [
        EVENTS,
        no_replace(EVENTS),
        "CREATE INDEX events_by_type ON events (type)",
        f"CREATE INDEX events_by_receipt ON events (data ->> 'receipt') WHERE {HAS_RECEIPT}",
        WRITERS,
        HELD,
        TREE,
    ],
    [VISITS, "CREATE INDEX visits_by_event ON visits (through)", FAILED_CALLS],
    [ARCHIVED, ARCHIVED_RECEIPTS, COSIGNERS, WITNESSED_COPY],
)
