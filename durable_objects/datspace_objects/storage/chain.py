"""A hash chain in one append-only table. The events, the rules and the trail are each one."""

import json
from collections.abc import Iterable, Iterator, Sequence

from datspace_contract.ledger.api import EventRow
from datspace_contract.ledger.events import timestamp
from datspace_contract.owner.api import ChainVerdict
from datspace_contract.verifier import Broken
from datspace_contract.verifier.canonical import canonical
from datspace_contract.verifier.chain import Chain, entry, link
from datspace_objects.ports import Clock, Sql
from datspace_objects.storage.tables import Table, Value

# An event that is not yet in a chain: its type, and its data as canonical JSON.
Fact = tuple[str, str]
PAGE = 1000
_COLUMNS = {
    "seq": "INTEGER PRIMARY KEY",
    "at": "TEXT NOT NULL",
    "type": "TEXT NOT NULL",
    "data": "TEXT NOT NULL",
    "prev_hash": "TEXT NOT NULL",
    "hash": "TEXT NOT NULL",
}


def chain_table(name: str) -> Table:
    return Table(name, _COLUMNS, append_only=True, is_chain=True)


def no_replace(table: Table) -> str:
    """INSERT OR REPLACE deletes without firing a delete trigger, so inserts are guarded too."""
    return (
        f"CREATE TRIGGER IF NOT EXISTS {table.name}_no_replace BEFORE INSERT ON {table.name} "
        f"WHEN EXISTS (SELECT 1 FROM {table.name} WHERE seq = NEW.seq) "
        f"BEGIN SELECT RAISE(ABORT, '{table.name} is append-only'); END"
    )


class StoredChain:
    """No method awaits between reading the head and writing, so the chain cannot fork."""

    def __init__(self, sql: Sql, clock: Clock, table: Table) -> None:
        self._sql, self._clock, self._table = sql, clock, table

    def head(self) -> Chain:
        # As text, so that a damaged head stops no append.
        newest = f"FROM {self._table.name} ORDER BY seq DESC LIMIT 1"
        rows = self._sql.rows(f"SELECT seq, substr(CAST(hash AS TEXT), 1, 64) AS hash {newest}")
        return Chain(**rows[0]) if rows else Chain()

    def append(self, facts: Iterable[Fact]) -> dict[int, bytes]:
        """Returns the new entries by seq."""
        head, at = self.head(), timestamp(self._clock.now_ms() / 1000)
        previous, rows, entries = head.hash, [], {}
        for seq, (type, data) in enumerate(facts, head.seq + 1):
            entries[seq] = entry(seq, at, type, data)
            digest = link(previous, entries[seq])
            rows.append((seq, at, type, data, previous, digest))
            previous = digest
        self._sql.run(*self._table.insert_many(_COLUMNS, rows))
        return entries

    def restore(self, events: list[EventRow]) -> dict[int, bytes]:
        """Stores exported events that continue the chain, passing over repeats. Raises Broken."""
        head, rows, entries = self.head(), [], {}
        stored = self.after(events[0]["seq"] - 1, len(events)) if events else []
        if stored != events[: len(stored)]:
            raise Broken("rewritten", f"the {self._table.name} already restored are other ones")
        for event in events[len(stored) :]:
            entries[event["seq"]] = head.follow(event)
            seq, data = event["seq"], canonical(event["data"])
            rows.append((seq, event["at"], event["type"], data, event["prevHash"], event["hash"]))
        self._sql.run(*self._table.insert_many(_COLUMNS, rows))
        return entries

    def select_json(self, clauses: str, values: Sequence[Value] = ()) -> str:
        """Matching events as a JSON array."""
        return self._as_json("json(data)", f"{self._table.select} {clauses}", values)

    def select(self, clauses: str, values: Sequence[Value] = ()) -> list[EventRow]:
        events: list[EventRow] = json.loads(self.select_json(clauses, values))
        return events

    def after(self, seq: int, limit: int = PAGE) -> list[EventRow]:
        return self.select("WHERE seq > ? ORDER BY seq LIMIT ?", [seq, limit])

    def walk(self) -> Iterator[EventRow]:
        after = 0
        while page := self.after(after):
            yield from page
            after = page[-1]["seq"]

    def verify(self) -> ChainVerdict:
        chain, head = Chain(), self.head()
        try:
            for event in self.walk():
                chain.follow(event)
        except Broken as broken:
            return ChainVerdict(ok=False, brokenAt=broken.seq, entries=head.seq, head=head.hash)
        return ChainVerdict(ok=True, entries=head.seq, head=head.hash)

    def _as_json(self, data: str, rows: str, values: Sequence[Value]) -> str:
        """`data` and `rows` are SQL. SQLite builds the array far faster than Python would."""
        text: str = self._sql.value(
            "SELECT json_group_array(json_object('seq', seq, 'at', at, 'type', type, "
            f"'data', {data}, 'prevHash', prev_hash, 'hash', hash)) FROM ({rows})",
            values,
        )
        return text
