"""The ids and times in an export's rows, in SQLite: to find its gaps, and what is live in it."""

import sqlite3
from collections.abc import Iterable
from typing import Any

from datspace_contract.backup.export_file import CHAINS, Line

# The fields that are kept of each part's rows. None holds a message or a payload.
_KEPT = {
    "events": ("seq", "hash", "type", "at", "receipt"),
    "invocations": ("id", "actor", "replay_of", "repairs", "message_id"),
    "payloads": ("invocation_id",),
    "erasures": ("invocation_id",),
    "tokens": ("id", "label", "expires_at"),
    "revocations": ("token_id",),
    "shares": ("invocation_id", "expires_at"),
    "messages": ("id", "at", "conversation_id"),
    "erased_messages": ("id",),
    "rules": ("seq", "hash", "type", "text", "retires"),
    "trail": ("hash", "type", "subject"),
    "replies": ("conversation_id",),
    # Some stored files have a follow-up's `conversation_id` here, and not in its message.
    "follow_ups": ("conversation_id",),
}
_RECEIPTS, _TOKENS, _MESSAGES = (
    f"(SELECT id FROM {p})" for p in ("invocations", "tokens", "messages")
)
_GAPS = {
    "events whose receipt is missing": (
        f"events WHERE receipt NOT NULL AND receipt NOT IN {_RECEIPTS}"
    ),
    "payloads whose receipt is missing": f"payloads WHERE invocation_id NOT IN {_RECEIPTS}",
    "receipts whose payload is missing": (
        "invocations WHERE id NOT IN payloads AND id NOT IN erasures"
    ),
    "receipts whose token is missing": (
        f"invocations WHERE actor != 'owner' AND actor NOT IN {_TOKENS}"
    ),
    "receipts whose earlier call is missing": (
        f"invocations WHERE coalesce(replay_of, repairs) NOT IN {_RECEIPTS}"
    ),
    "receipts whose message is missing": (
        f"invocations WHERE message_id NOT NULL AND message_id NOT IN {_MESSAGES} "
        "AND message_id NOT IN erased_messages AND id NOT IN erasures"
    ),
    "revocations whose token is missing": f"revocations WHERE token_id NOT IN {_TOKENS}",
    "follow-ups whose first message is missing": (
        "(SELECT conversation_id AS first FROM messages UNION ALL SELECT * FROM follow_ups) "
        f"WHERE first NOT NULL AND first NOT IN {_MESSAGES}"
    ),
    "replies whose message is missing": f"replies WHERE conversation_id NOT IN {_MESSAGES}",
}


class Index:
    def __init__(self, pages: Iterable[Line] = ()) -> None:
        # With no name, SQLite spills to a temporary file, so memory stays flat.
        self._db = sqlite3.connect("")
        for part, fields in _KEPT.items():
            self._db.execute(f"CREATE TABLE {part} ({', '.join(fields)})")
        for page in pages:
            self.add(page["part"], page["rows"])

    def add(self, part: str, rows: list[Line]) -> None:
        if part in CHAINS:
            rows = [row["data"] | row for row in rows]
        elif part == "payloads":
            rows = [row for row in rows if row["text"]]
        if fields := _KEPT.get(part):
            insert = f"INSERT INTO {part} VALUES ({', '.join('?' * len(fields))})"
            self._db.executemany(insert, ([row.get(name) for name in fields] for row in rows))

    def rows(self, query: str, *values: str | int) -> list[Any]:
        return self._db.execute(query, values).fetchall()

    def column(self, query: str, *values: str | int) -> list[Any]:
        return [value for (value,) in self.rows(query, *values)]

    def gaps(self) -> dict[str, int]:
        """For each kind of row that names one which is missing, how many there are."""
        counts = {what: self.column(f"SELECT count(*) FROM {rows}") for what, rows in _GAPS.items()}
        return {what: count for what, [count] in counts.items() if count}

    def close(self) -> None:
        self._db.close()
