"""Finds the rows of an export that name a row which it lacks."""

import sqlite3
from typing import Any

# The fields that are kept of each part's rows. None holds anyone's text.
_KEPT = {
    "events": ("receipt",),
    "invocations": ("id", "actor", "replay_of", "repairs", "message_id"),
    "payloads": ("invocation_id",),
    "erasures": ("invocation_id",),
    "tokens": ("id",),
    "revocations": ("token_id",),
    "messages": ("id",),
    "erased_messages": ("id",),
    "follow_ups": ("conversation_id",),
    "replies": ("conversation_id",),
}
_RECEIPTS = "(SELECT id FROM invocations)"
_GAPS = {
    "events whose receipt is missing": f"events WHERE receipt NOT IN {_RECEIPTS}",
    "payloads whose receipt is missing": f"payloads WHERE invocation_id NOT IN {_RECEIPTS}",
    "receipts whose payload is missing": (
        "invocations WHERE id NOT IN payloads AND id NOT IN erasures"
    ),
    "receipts whose token is missing": "invocations WHERE actor != 'owner' AND actor NOT IN tokens",
    "receipts whose earlier call is missing": (
        f"invocations WHERE coalesce(replay_of, repairs) NOT IN {_RECEIPTS}"
    ),
    "receipts whose message is missing": (
        "invocations WHERE message_id NOT NULL AND message_id NOT IN messages "
        "AND message_id NOT IN erased_messages AND id NOT IN erasures"
    ),
    "revocations whose token is missing": "revocations WHERE token_id NOT IN tokens",
    "follow-ups whose first message is missing": "follow_ups WHERE conversation_id NOT IN messages",
    "replies whose message is missing": "replies WHERE conversation_id NOT IN messages",
}


class References:
    def __init__(self) -> None:
        # With no name, SQLite spills to a temporary file, so memory stays flat.
        self._db = sqlite3.connect("")
        for part, fields in _KEPT.items():
            self._db.execute(f"CREATE TABLE {part} ({', '.join(fields)})")

    def add(self, part: str, rows: list[dict[str, Any]]) -> None:
        if part == "events":
            rows = [row["data"] for row in rows if "receipt" in row["data"]]
        elif part == "payloads":
            rows = [row for row in rows if row["text"]]
        if fields := _KEPT.get(part):
            insert = f"INSERT INTO {part} VALUES ({', '.join('?' * len(fields))})"
            self._db.executemany(insert, ([row.get(name) for name in fields] for row in rows))

    def gaps(self) -> dict[str, int]:
        """How many there are of each kind that is found."""
        found = {}
        for what, rows in _GAPS.items():
            [(count,)] = self._db.execute(f"SELECT count(*) FROM {rows}")
            if count:
                found[what] = count
        return found

    def close(self) -> None:
        self._db.close()
