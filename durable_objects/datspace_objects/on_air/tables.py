"""What OnAir stores. Times are milliseconds since 1970."""

from datspace_objects.storage.tables import Migrations, Table

REVISIONS = Table(
    "studio_revisions",
    {
        "number": "INTEGER PRIMARY KEY",
        "made": "INTEGER NOT NULL",
        "author": "TEXT NOT NULL",
        # Lines, with a newline between each two.
        "said": "TEXT NOT NULL",
        "patch": "TEXT NOT NULL",
        # The bar on which it landed, and when that began. NULL if it was made off air.
        "bar": "INTEGER",
        "lands": "INTEGER",
    },
)
SHOWS = Table(
    "studio_shows",
    {
        "number": "INTEGER PRIMARY KEY",
        "host": "TEXT NOT NULL",
        "first_revision": "INTEGER NOT NULL",
        "started": "INTEGER NOT NULL",
        "ended": "INTEGER",
    },
)
# Facts that the Ledger has yet to acknowledge. Under its `writer`, each can be sent twice.
UNSENT = Table("unsent", {"writer": "TEXT PRIMARY KEY", "type": "TEXT NOT NULL"}, exported=False)

MIGRATIONS = Migrations(
    [
        REVISIONS,
        "CREATE INDEX aired_revisions ON studio_revisions (number) WHERE lands IS NOT NULL",
        SHOWS,
        UNSENT,
    ]
)
