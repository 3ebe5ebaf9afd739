"""Moves the oldest tiles to R2, one at a time.

1. Its rows are checked against the chain and the tree. A damaged one stops the archive.
2. The bundle and the tiles are written, and each is read back. A crash leaves files that nothing
   reads, and the next try writes the same bytes over them.
3. One transaction records the tile and drops its rows. A crash leaves all of that or none.

Calls are most of a log, and only their rows go. The others stay, for deploys and filtered pages
to find. So does one row of the tree for each tile, with the hashes of the levels above.
"""

import uuid
from typing import Any

from datspace_contract.core.errors import Problem
from datspace_contract.verifier import Broken, merkle
from datspace_contract.verifier.chain import GENESIS, gap, link
from datspace_contract.verifier.tiles import ENTRIES, WIDTH, Tile, bundle_of
from datspace_objects.ledger.archive import Archive
from datspace_objects.ledger.events import StoredEvents, data_field, entry_in
from datspace_objects.ledger.tables import ARCHIVED, HAS_RECEIPT
from datspace_objects.ledger.tree import StoredTree
from datspace_objects.ledger.visits import VisitCounts
from datspace_objects.ports import Ports
from datspace_objects.storage.tables import META

# About 1 GB. Below it nothing is dropped.
ARCHIVE_FROM = 3_000_000
KEPT_EVENTS = 500_000
_TILES_AT_A_RING = 32
_RETRY_MS = 5 * 60_000
_GUARDS = """
SELECT name, sql FROM sqlite_master
WHERE type = 'trigger' AND tbl_name IN ('events', 'tree') AND sql LIKE '%BEFORE delete%'
"""
_IN_TILE = "seq > ? AND seq <= ?"
_KEEP_RECEIPTS = f"""
INSERT OR IGNORE INTO archived_receipts SELECT {data_field("receipt")}, seq FROM events
WHERE {_IN_TILE} AND {HAS_RECEIPT} AND {data_field("receipt")} IS NOT NULL
"""


class Archiver:
    def __init__(
        self,
        ports: Ports,
        archive: Archive,
        events: StoredEvents,
        tree: StoredTree,
        visits: VisitCounts,
    ) -> None:
        self._sql, self._clock, self._alarm = ports.sql, ports.clock, ports.alarm
        self._archive, self._events, self._tree, self._visits = archive, events, tree, visits
        self._from = _count(ports.settings.get("LEDGER_ARCHIVE_FROM"), ARCHIVE_FROM)
        self._kept = max(WIDTH, _count(ports.settings.get("LEDGER_KEPT"), KEPT_EVENTS))
        self._retry_at = 0

    @property
    def fault(self) -> str | None:
        fault: str | None = self._sql.value("SELECT value FROM meta WHERE name = 'archive_fault'")
        return fault

    def ask_for_alarm(self, size: int) -> None:
        if self._is_due(size):
            self._alarm.set(max(self._clock.now_ms(), self._retry_at))

    async def work(self) -> None:
        if self._clock.now_ms() < self._retry_at:
            return
        try:
            for _ in range(_TILES_AT_A_RING):
                # Visits are counted from the rows, so that comes first.
                if not self._is_due(self._tree.size()) or self._visits.catch_up():
                    return
                await self._move(self._archive.size // WIDTH)
        except (Broken, Problem) as fault:
            self._retry_at = self._clock.now_ms() + _RETRY_MS
            self._sql.run(*META.replace(name="archive_fault", value=str(fault).rstrip(".")))

    def _is_due(self, size: int) -> bool:
        has_begun = self._archive.size or size >= self._from
        is_old = self._archive.size + WIDTH <= size - self._kept
        return bool(has_begun) and is_old and self._archive.blobs.is_bound

    async def _move(self, index: int) -> None:
        bundle, leaves = Tile(ENTRIES, index), Tile(0, index)
        rows = self._events.stored_after(bundle.start, WIDTH)
        entries = [entry_in(row) for row in rows]
        files = {bundle: bundle_of(entries), leaves: self._tree.tile(leaves)}
        self._check(bundle, rows, entries, files[leaves])
        # The tiles above that this one completes.
        level, count = 1, index + 1
        while count % WIDTH == 0:
            count //= WIDTH
            files[Tile(level, count - 1)] = self._tree.tile(Tile(level, count - 1))
            level += 1
        self._sql.run(*META.restore({"name": "archive", "value": uuid.uuid4().hex}))
        for tile, content in files.items():
            await self._archive.blobs.put(key := self._archive.key(tile), content)
            if await self._archive.blobs.get_bytes(key) != content:
                raise Broken("tiles", f"R2 did not give back {tile.path} as it was written")
        self._sql.atomically(lambda: self._drop(bundle, rows[0]["prevHash"]))
        self._archive.size = bundle.end

    def _check(
        self, tile: Tile, rows: list[dict[str, Any]], entries: list[bytes], leaves: bytes
    ) -> None:
        """The archive keeps no hash of the chain, so it would hide a fault in one."""
        previous = self._sql.value("SELECT value FROM meta WHERE name = 'archive_head'") or GENESIS
        for at, seq in enumerate(range(tile.start + 1, tile.end + 1)):
            if at >= len(rows) or rows[at]["seq"] != seq:
                raise gap(seq, seq)
            links = previous, link(previous, entries[at])
            is_leaf = leaves.startswith(merkle.leaf(entries[at]), at * merkle.HASH_SIZE)
            if not is_leaf or (rows[at]["prevHash"], rows[at]["hash"]) != links:
                raise Broken("damaged", f"event {seq} is damaged", seq)
            previous = links[1]

    def _drop(self, tile: Tile, previous_hash: str) -> None:
        sql, span = self._sql, [tile.start, tile.end]
        last_hash = sql.value("SELECT hash FROM events WHERE seq = ?", [tile.end])
        sql.run(*ARCHIVED.insert(tile=tile.index, prev_hash=previous_hash))
        sql.run(*META.replace(name="archive_head", value=last_hash))
        sql.run("DELETE FROM meta WHERE name = 'archive_fault'")
        sql.run(_KEEP_RECEIPTS, span)
        guards = sql.rows(_GUARDS)
        for guard in guards:
            sql.run(f'DROP TRIGGER "{guard["name"]}"')
        sql.run(f"DELETE FROM events WHERE {_IN_TILE} AND +type = 'agent.call'", span)
        sql.run("DELETE FROM tree WHERE seq > ? AND seq < ?", span)
        for guard in guards:
            sql.run(guard["sql"])


def _count(setting: object, default: int) -> int:
    """A var may be a number or a text."""
    return int(str(setting)) if str(setting).isdecimal() else default
