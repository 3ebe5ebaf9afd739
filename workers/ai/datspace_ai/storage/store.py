"""The tables in D1, and the payloads that overflow into R2."""

import json
from dataclasses import dataclass

from datspace_ai.ports import Blobs, Database
from datspace_ai.storage.sender_marks import Try
from datspace_contract.core.errors import unavailable
from datspace_contract.core.model import MAX_SAFE_INTEGER
from datspace_contract.receipts.models import Authority
from datspace_objects.storage.tables import Migrations, Row, Statement, Table, Value

MAX_INLINE_BYTES = 32 * 1024

_KEY = "TEXT PRIMARY KEY"
INVOCATIONS = Table(
    "invocations",
    {
        "id": _KEY,
        "trace_id": "TEXT",
        "at": "TEXT",
        "tool": "TEXT",
        "surface": "TEXT",
        "actor": "TEXT",
        "status": "TEXT",
        "error": "TEXT",
        "ms": "INTEGER",
        "bytes": "INTEGER",
        "replay_of": "TEXT",
        "changed": "INTEGER",
        "repairs": "TEXT",
        "message_id": "TEXT",
        "commitment": "TEXT",
    },
    append_only=True,
)
REVOCATIONS = Table("revocations", {"token_id": _KEY, "at": "TEXT"}, append_only=True)
TOKENS = Table(
    "tokens",
    {
        "id": _KEY,
        "fingerprint": "TEXT UNIQUE",
        "label": "TEXT",
        "scope": "TEXT",
        "at": "TEXT",
        "expires_at": "TEXT",
    },
    append_only=True,
)
# `text` is null when it is in R2, under the invocation's id.
PAYLOADS = Table("payloads", {"invocation_id": _KEY, "text": "TEXT"})
ERASURES = Table(
    "erasures", {"invocation_id": _KEY, "at": "TEXT"}, append_only=True, tombstones=True
)
REVIEWS = Table("reviews", {"id": _KEY, "review": "TEXT"}, append_only=True)
ERASED_MESSAGES = Table(
    "erased_messages", {"id": _KEY, "at": "TEXT"}, append_only=True, tombstones=True
)
# What may be in R2 with no row in `payloads`, because a crash came between the two writes.
UPLOADS = Table("uploads", {"invocation_id": _KEY}, exported=False)
# The failed calls that are being repaired, each until `expires` in seconds since 1970.
REPAIR_CLAIMS = Table(
    "repair_claims", {"invocation_id": _KEY, "expires": "INTEGER"}, exported=False
)
SHARES = Table("shares", {"fingerprint": _KEY, "invocation_id": "TEXT", "expires_at": "TEXT"})
IS_ERASED = "invocation_id IN (SELECT invocation_id FROM erasures)"
# The entries that wait for a review of the text with this hash.
REVIEW_QUEUE = Table(
    "review_queue",
    {"entry": _KEY, "hash": "TEXT", "at": "TEXT", "tries": "INTEGER", "error": "TEXT"},
)
# An early review names a work by its slug alone. A query repeats this to use its index.
REVIEWED_ENTRY = "coalesce(review ->> 'entry', 'work:' || (review ->> 'slug'))"
# What `Try.marks` gives of each payload. Two more marks are work to do: 'unread', for a payload
# that an earlier release stored, and 'erased', for one that is still to be dropped.
MARKS = Table(
    "marks",
    {"mark": "TEXT", "invocation_id": "TEXT"},
    constraint="PRIMARY KEY (mark, invocation_id)",
    exported=False,
)
# The work that the payloads in `{ids}` need. Any that may be a failed `transmit` is to be read.
_MARK_WORK = """
INSERT OR IGNORE INTO marks SELECT 'unread', invocation_id FROM {ids} WHERE NOT EXISTS (
    SELECT 1 FROM invocations WHERE id = invocation_id AND (tool != 'transmit' OR status = 'ok')
) UNION ALL SELECT 'erased', invocation_id FROM {ids} JOIN erasures USING (invocation_id)
"""
_MARK_NEW = _MARK_WORK.format(ids="(SELECT new.invocation_id AS invocation_id)")
_TO_DROP = "invocation_id IN (SELECT invocation_id FROM marks WHERE mark = 'erased')"

MIGRATIONS = Migrations(
    [
        # In the order of a restore: revocations before their tokens.
        *(INVOCATIONS, REVOCATIONS, TOKENS, PAYLOADS, ERASURES, REVIEWS),
        *(
            f"CREATE INDEX IF NOT EXISTS by_{name} ON invocations ({name})"
            for name in ("trace_id", "actor", "replay_of", "repairs", "message_id")
        ),
    ],
    [
        *(ERASED_MESSAGES, UPLOADS, REPAIR_CLAIMS),
        "CREATE INDEX by_transmit ON invocations (status) WHERE tool = 'transmit'",
    ],
    [REVIEW_QUEUE, f"CREATE INDEX reviews_by_entry ON reviews ({REVIEWED_ENTRY})"],
    [SHARES],
    [
        MARKS,
        "CREATE INDEX marks_by_invocation ON marks (invocation_id)",
        "DROP INDEX by_transmit",
        *(_MARK_WORK.format(ids=table) for table in ("payloads", "uploads")),
        f"CREATE TRIGGER payload_added AFTER INSERT ON payloads BEGIN {_MARK_NEW}; END",
        "CREATE TRIGGER payload_dropped AFTER DELETE ON payloads BEGIN "
        "DELETE FROM marks WHERE invocation_id = old.invocation_id; END",
        "CREATE TRIGGER erasure_added AFTER INSERT ON erasures BEGIN "
        "INSERT OR IGNORE INTO marks VALUES ('erased', new.invocation_id); END",
    ],
)


@dataclass
class Store:
    database: Database
    blobs: Blobs
    _is_migrated: bool = False

    async def migrate(self) -> None:
        if not self.database.is_bound:
            fix = "Call without a token. The owner can add a D1 binding named RECEIPTS."
            raise unavailable("This network has no database for tokens, receipts or reviews.", fix)
        if not self._is_migrated:
            await MIGRATIONS.apply_shared(self.database.batch)
            self._is_migrated = True

    async def batch(self, *statements: Statement) -> list[list[Row]]:
        await self.migrate()
        return await self.database.batch(*statements) if statements else []

    async def rows(self, query: str, *values: Value) -> list[Row]:
        return (await self.batch((query, values)))[0]

    async def page(self, table: Table, limit: int, before: int | None, **equal: str | None) -> Row:
        """Rows under the table's name, newest first, and `nextBefore` if there are more."""
        given = {name: value for name, value in equal.items() if value is not None}
        where = " AND ".join(["n < ?", *(f"{name} = ?" for name in given)])
        columns = ", ".join(MIGRATIONS.tables[table.name].columns)
        query = f"SELECT rowid AS n, {columns} FROM {table.name} WHERE {where}"
        query += " ORDER BY n DESC LIMIT ?"
        rows = await self.rows(query, before or MAX_SAFE_INTEGER, *given.values(), limit + 1)
        page: Row = {table.name: rows[:limit]}
        if len(rows) > limit:
            page["nextBefore"] = rows[limit - 1]["n"]
        return page

    async def tokens(self, **equal: str) -> list[Authority]:
        """Newest first."""
        where = " AND ".join(["true", *(f"{name} = ?" for name in equal)])
        rows = await self.rows(
            "SELECT id, fingerprint, label, scope, expires_at, revocations.at AS revoked_at "
            f"FROM tokens LEFT JOIN revocations ON token_id = id WHERE {where} "
            "ORDER BY tokens.rowid DESC",
            *equal.values(),
        )
        for row in rows:
            row |= {"scope": row["scope"].split(), "revoked": bool(row["revoked_at"])}
        return list(map(Authority.model_validate, rows))

    async def keep_payload(self, id: str, text: str) -> list[Statement]:
        """The statements that store a payload, once a large one is safely in R2."""
        marks = marking(id, Try.read(text))
        if len(text.encode()) <= MAX_INLINE_BYTES or not self.blobs.is_bound:
            return [PAYLOADS.restore({"invocation_id": id, "text": text}), *marks]
        await self.batch(UPLOADS.restore({"invocation_id": id}), *marks)
        await self.blobs.put(id, text)
        return [
            PAYLOADS.restore({"invocation_id": id}),
            ("DELETE FROM uploads WHERE invocation_id = ?", [id]),
            *marks,
        ]

    async def drop_erased(self) -> list[str]:
        """Deletes each payload that has an erasure, and gives their ids."""
        stored = f"FROM payloads WHERE {_TO_DROP}"
        in_r2 = f"SELECT invocation_id {stored} UNION {UPLOADS.select} WHERE {_TO_DROP}"
        inline, _, large = await self.batch(
            (f"DELETE {stored} AND text NOT NULL RETURNING invocation_id", ()),
            (f"DELETE FROM marks WHERE {_TO_DROP} AND invocation_id NOT IN ({in_r2})", ()),
            (in_r2, ()),
        )
        for id in (row["invocation_id"] for row in large):
            # R2 first: if it fails, the row is still there for the next try to find.
            await self.blobs.delete(id)
            tables = PAYLOADS.name, UPLOADS.name, MARKS.name
            await self.batch(*((f"DELETE FROM {t} WHERE invocation_id = ?", [id]) for t in tables))
        return [row["invocation_id"] for row in inline + large]

    async def payload(self, row: Row) -> str | None:
        text: str | None = row["text"]
        return text or await self.blobs.get(row["invocation_id"])


def marking(id: str, call: Try | None) -> list[Statement]:
    """The statements that give a payload its marks, unless it was erased meanwhile."""
    read = "DELETE FROM marks WHERE mark = 'unread' AND invocation_id = ?", [id]
    add = "INSERT OR IGNORE INTO marks SELECT value, ? FROM json_each(?) WHERE ? NOT IN "
    add += "(SELECT invocation_id FROM erasures)"
    return [read, (add, [id, json.dumps(call.marks()), id])] if call else [read]
