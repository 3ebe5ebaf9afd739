"""A hash chain in one append-only table. The Ledger's events and the owner's rules are each one."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from datspace_contract.ledger import timestamp
from datspace_contract.verifier import Broken
from datspace_contract.verifier.canonical import canonical
from datspace_contract.verifier.chain import Chain, entry, link
from datspace_objects.platform import Platform

# An event that is not yet in a chain: its type, and its data as canonical JSON.
Fact = tuple[str, str]
PAGE = 1000


def append_only(table: str) -> list[str]:
    """The triggers that refuse to change or remove a row."""
    return [
        f"CREATE TRIGGER IF NOT EXISTS {table}_no_{verb} BEFORE {verb} ON {table} "
        f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END;"
        for verb in ("update", "delete")
    ]


def chain_schema(table: str) -> str:
    # INSERT OR REPLACE deletes without firing a delete trigger, so inserts are guarded too.
    return f"""
    CREATE TABLE IF NOT EXISTS {table} (
        seq INTEGER PRIMARY KEY, at TEXT NOT NULL, type TEXT NOT NULL, data TEXT NOT NULL,
        prev_hash TEXT NOT NULL, hash TEXT NOT NULL
    );
    CREATE TRIGGER IF NOT EXISTS {table}_no_replace BEFORE INSERT ON {table}
    WHEN EXISTS (SELECT 1 FROM {table} WHERE seq = NEW.seq)
    BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END;
    {" ".join(append_only(table))}"""


class StoredChain:
    """No method awaits between reading the head and writing, so the chain cannot fork."""

    def __init__(self, db: Platform, table: str) -> None:
        self._db, self._table = db, table

    def head(self) -> Chain:
        rows = self._db.rows(f"SELECT seq, hash FROM {self._table} ORDER BY seq DESC LIMIT 1")
        return Chain(**rows[0]) if rows else Chain()

    def append(self, facts: Iterable[Fact]) -> dict[int, bytes]:
        """Returns the new entries by seq."""
        head, at = self.head(), timestamp()
        previous, rows, entries = head.hash, [], {}
        for seq, (type, data) in enumerate(facts, head.seq + 1):
            entries[seq] = entry(seq, at, type, data)
            digest = link(previous, entries[seq])
            rows.append([seq, at, type, data, previous, digest])
            previous = digest
        self._insert(rows)
        return entries

    def restore(self, events: list[dict[str, Any]]) -> dict[int, bytes]:
        """Stores exported events that continue the chain, passing over repeats. Raises Broken."""
        head, rows, entries = self.head(), [], {}
        stored = self.after(events[0]["seq"] - 1, len(events)) if events else []
        if stored != events[: len(stored)]:
            raise Broken("rewritten", f"the {self._table} already restored are other ones")
        for event in events[len(stored) :]:
            entries[event["seq"]] = head.follow(event)
            fields = event | {"data": canonical(event["data"])}
            rows.append([fields[k] for k in ("seq", "at", "type", "data", "prevHash", "hash")])
        self._insert(rows)
        return entries

    def select_json(self, clauses: str, *parameters: str | int) -> str:
        """Matching events as a JSON array. SQLite builds it far faster than Python would."""
        text: str = self._db.value(
            "SELECT json_group_array(json_object('seq', seq, 'at', at, 'type', type, "
            "'data', json(data), 'prevHash', prev_hash, 'hash', hash)) "
            f"FROM (SELECT * FROM {self._table} {clauses})",
            *parameters,
        )
        return text

    def select(self, clauses: str, *parameters: str | int) -> list[dict[str, Any]]:
        events: list[dict[str, Any]] = json.loads(self.select_json(clauses, *parameters))
        return events

    def after(self, seq: int, limit: int = PAGE) -> list[dict[str, Any]]:
        return self.select("WHERE seq > ? ORDER BY seq LIMIT ?", seq, limit)

    def walk(self, after: int = 0) -> Iterator[dict[str, Any]]:
        while page := self.after(after):
            yield from page
            after = page[-1]["seq"]

    def verify(self, from_seq: int = 1) -> dict[str, Any]:
        before = self.select("WHERE seq = ?", from_seq - 1)
        chain = Chain(before[0]["seq"], before[0]["hash"]) if before else Chain()
        try:
            for event in self.walk(from_seq - 1):
                chain.follow(event)
        except Broken as broken:
            return {"ok": False, "brokenAt": broken.seq}
        return {"ok": True}

    def _insert(self, rows: list[list[Any]]) -> None:
        # One statement for the batch: each crossing into JavaScript costs more than a row does.
        columns = ", ".join(f"value ->> {at}" for at in range(6))
        query = f"INSERT INTO {self._table} SELECT {columns} FROM json_each(?)"
        self._db.run(query, json.dumps(rows))
