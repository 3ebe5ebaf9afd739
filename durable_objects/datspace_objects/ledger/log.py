"""The Ledger. An event, its row of the tree and its writer's count land in one transaction."""

import asyncio
import json
import logging
import secrets
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from typing import Any, ParamSpec, TypeVar

from datspace_contract.backup.api import TablesApi
from datspace_contract.core.model import MAX_SAFE_INTEGER
from datspace_contract.core.remote import Done, Refused
from datspace_contract.insights.visits import Visits, VisitsQuery
from datspace_contract.ledger.api import (
    Consistency,
    Deployed,
    EventQuery,
    EventRow,
    Inclusion,
    LedgerApi,
    Size,
    Standing,
    Tree,
)
from datspace_contract.ledger.events import fact
from datspace_contract.ledger.watchers import LIVE_PAGE
from datspace_contract.verifier import Broken
from datspace_contract.verifier.note import encode
from datspace_contract.verifier.tiles import Tile
from datspace_contract.witness.api import Cosigned
from datspace_objects.ledger.alarms import EarliestAlarm
from datspace_objects.ledger.archive import Archive
from datspace_objects.ledger.archiver import Archiver
from datspace_objects.ledger.cosigning import Cosigning
from datspace_objects.ledger.events import StoredEvents, data_field
from datspace_objects.ledger.history import History
from datspace_objects.ledger.hold import Hold
from datspace_objects.ledger.notify_watchers import WatchersNotifier
from datspace_objects.ledger.proofs import Proofs
from datspace_objects.ledger.receipts import receipts_starting, without_repeats
from datspace_objects.ledger.tables import EVENTS, MIGRATIONS, WITNESSED_COPY, WRITERS
from datspace_objects.ledger.tree import StoredTree
from datspace_objects.ledger.visits import VisitCounts
from datspace_objects.ports import Ports
from datspace_objects.storage.chain import PAGE, Fact
from datspace_objects.storage.cosigned import CosignedLogs
from datspace_objects.storage.exported import ExportedTables
from datspace_objects.storage.tables import META

_NOTIFY_SECONDS = 0.2
_WRITER_KEPT_SECONDS = 7 * 86_400
_RESTORING = Refused("restoring")
P = ParamSpec("P")
T = TypeVar("T")


def _refusing_damage(
    read: Callable[P, Awaitable[T]],
) -> Callable[P, Coroutine[Any, Any, T | Refused]]:
    """A read that needs a lost row gives a refusal that names it."""

    async def guarded(*args: P.args, **kwargs: P.kwargs) -> T | Refused:
        try:
            return await read(*args, **kwargs)
        except Broken as broken:
            return Refused("damaged", str(broken))

    return guarded


class Ledger(LedgerApi, TablesApi):
    def __init__(self, ports: Ports) -> None:
        self._sql, self._clock = sql, clock = ports.sql, ports.clock
        self._settings = ports.settings
        self._alarm = alarm = EarliestAlarm(ports.alarm, clock)
        ports = replace(ports, alarm=alarm)
        sql.atomically(lambda: MIGRATIONS.apply(sql.rows))
        self._chain = chain = StoredEvents(sql, clock, EVENTS)
        self._tree = tree = StoredTree(sql, chain)
        self._archive = archive = Archive(sql, ports.blobs)
        self._history, self._proofs = History(sql, chain, archive), Proofs(tree, chain, archive)
        self._hold = Hold(sql, bool(self._settings.get("RESTORE")) and not chain.head().seq)
        self._visits = VisitCounts(sql, clock, alarm)
        self._notifier = WatchersNotifier(sql, clock, alarm, ports.watchers)
        self._archiver = Archiver(ports, archive, chain, tree, self._visits)
        self._cosigning = Cosigning(ports, tree, self._proofs)
        self._copies = CosignedLogs(sql, WITNESSED_COPY)
        self._exported = ExportedTables(sql, clock, MIGRATIONS)
        self._grow_tree()
        self._visits.begin()
        self._ask_for_alarm()

    def version(self) -> str:
        return self._settings.get("COMMIT") or "dev"

    def network_id(self) -> str:
        self._sql.run(*META.restore({"name": "network", "value": secrets.token_hex(6)}))
        return str(self._sql.value("SELECT value FROM meta WHERE name = 'network'"))

    def append_batch(
        self, writer: str, first: int, facts_json: str, failed: list[int] | None = None
    ) -> bool:
        if self._hold.is_full():
            return False
        facts, now = json.loads(facts_json), self._clock.now_ms() // 1000

        def write() -> None:
            landed = self._sql.value("SELECT count FROM writers WHERE id = ?", [writer])
            if landed is None:
                self._sql.run("DELETE FROM writers WHERE seen < ?", [now - _WRITER_KEPT_SECONDS])
            if new := facts[max((landed or 0) - first, 0) :]:
                self._take(new, [facts[n - first] for n in failed or () if n >= (landed or 0)])
                self._sql.run(*WRITERS.replace(id=writer, count=first + len(facts), seen=now))
                if not self._hold.is_open:
                    self._visits.note_first_day()

        self._sql.atomically(write)
        return True

    def append_receipts(self, facts_json: str, failed: list[int] | None = None) -> Done | Refused:
        if self._hold.is_open:
            return _RESTORING
        facts = json.loads(facts_json)
        self._sql.atomically(lambda: self._take(facts, [facts[n] for n in failed or ()]))
        return Done()

    def size(self) -> Size:
        return Size(
            self._chain.head().seq, self._sql.size(), self._archive.size, self._archiver.fault
        )

    def deploy(self, commit: str, hashes: dict[str, str]) -> Deployed | Refused:
        if self._hold.is_open:
            return _RESTORING
        newest = "WHERE type = 'deploy' ORDER BY seq DESC LIMIT 1"
        is_repeat = [e["data"].get("commit") for e in self._chain.select(newest)] == [commit]
        facts = [] if is_repeat else [fact("deploy", {"commit": commit})]
        last = self._last_published()
        for slug, digest in hashes.items():
            before = last.get(slug, {"revision": 0})
            if before.get("hash") != digest:
                data = {"slug": slug, "revision": before["revision"] + 1, "hash": digest}
                facts.append(fact("publish", data | {"commit": commit}))
        head = self._chain.head().seq
        self._sql.atomically(lambda: self._append(facts))
        self._cosigning.deployed()
        published = self._chain.select("WHERE seq > ? AND type = 'publish' ORDER BY seq", [head])
        return Deployed(self._chain.select(newest)[0], published)

    async def recent(self, query: EventQuery) -> str:
        before = MAX_SAFE_INTEGER if query.beforeSeq is None else query.beforeSeq
        return await self._history.before(before, max(1, min(query.limit, PAGE)), query.type)

    def follow(self) -> str:
        self._notifier.set()
        return self._chain.select_json("ORDER BY seq DESC LIMIT ?", [LIVE_PAGE])

    async def find_receipt(self, id: str) -> EventRow | None:
        return await self._history.of_receipt(id)

    def receipts_starting(self, start: str, limit: int) -> list[str]:
        return receipts_starting(self._sql, start, limit)

    def find_publish(self, slug: str, hash: str) -> EventRow | None:
        same = "type = 'publish' AND instr(data, ?)"
        same += f" AND {data_field('slug')} = ? AND {data_field('hash')} = ?"
        found = self._chain.select(f"WHERE {same} ORDER BY seq LIMIT 1", [hash, slug, hash])
        return found[0] if found else None

    @_refusing_damage
    async def checkpoint(self) -> Tree | Refused:
        return _RESTORING if self._hold.is_open else await self._tree_with(0)

    @_refusing_damage
    async def inclusion(self, seq: int) -> Inclusion | Refused:
        if self._hold.is_open or seq > (tree := await self._tree_with(seq)).size:
            return self._beyond(seq)
        proved, hashes = await self._proofs.inclusion(seq, tree.size)
        proof = list(map(encode, hashes))
        return Inclusion(tree.size, tree.root, encode(proved), proof, note=tree.note)

    @_refusing_damage
    async def consistency(self, old_size: int, size: int) -> Consistency | Refused:
        if self._hold.is_open or size > self._tree.size():
            return self._beyond(size)
        return Consistency(list(map(encode, await self._proofs.consistency(old_size, size))))

    @_refusing_damage
    async def tile(self, level: int, index: int, width: int) -> str | Refused:
        tile = Tile(level, index, width)
        if self._hold.is_open or tile.end > self._tree.size():
            return self._beyond(tile.end)
        return encode(await self._proofs.tile(tile))

    def witnesses(self) -> list[Standing]:
        return self._cosigning.standings()

    def cosigned_copy(self, origin: str) -> Cosigned | None:
        return self._copies.of(origin)

    def keep_cosigned_copy(self, cosigned: Cosigned) -> None:
        self._copies.advance(cosigned)

    def visits(self, query: VisitsQuery) -> Visits:
        return self._visits.report(query)

    async def cut(self) -> dict[str, int] | Refused:
        return _RESTORING if self._hold.is_open else await self._exported.cut()

    @_refusing_damage
    async def export(self, table: str, after: int) -> str:
        if table != EVENTS.name:
            return await self._exported.export(table, after)
        return await self._history.after(after)

    def restoring(self) -> bool:
        return self._hold.is_open

    async def restore(self, table: str, rows_json: str) -> Done | Refused:
        if table != EVENTS.name:
            return await self._exported.restore(table, rows_json)
        archived = self._archive.size

        def load() -> Done | Refused:
            try:
                # Repeats that have been archived cannot be compared, but the next must link on.
                events = [e for e in json.loads(rows_json) if not 0 < e["seq"] <= archived]
                self._tree.extend(self._chain.restore(events).items())
            except Broken as broken:
                return Refused("conflict", str(broken))
            self._visits.catch_up()
            self._notifier.appended()
            self._ask_for_alarm()
            return Done()

        if not self._hold.is_open:
            return Refused("conflict", "the restore has ended")
        return self._sql.atomically(load)

    def finish_restore(self, seq: int, hash: str) -> Done | Refused:
        head = self._chain.head()
        if (head.seq, head.hash) != (seq, hash):
            message = f"the restored chain ends at event {head.seq}, not at the export's"
            return Refused("conflict", message)
        self._hold.release(self._append)
        self._sql.atomically(self._visits.count_held_failures)
        self._ask_for_alarm()
        return Done()

    async def on_alarm(self) -> None:
        self._alarm.rang()
        self._grow_tree()
        self._visits.catch_up()
        await self._notifier.notify_if_due()
        # No other alarm rings until this one ends, and the live feed must not wait for that.
        slow_work = asyncio.ensure_future(self._reach_outside())
        while not slow_work.done():
            await asyncio.wait([slow_work], timeout=_NOTIFY_SECONDS)
            await self._notifier.notify_if_due()
        slow_work.result()
        self._ask_for_alarm()

    async def _reach_outside(self) -> None:
        if not self._hold.is_open:
            await self._cosigning.work()
        await self._archiver.work()

    def _ask_for_alarm(self) -> None:
        self._archiver.ask_for_alarm(self._tree.size())
        if not self._hold.is_open:
            self._cosigning.ask_for_alarm()

    async def _tree_with(self, seq: int) -> Tree:
        """The one that witnesses were asked to cosign, if it has this event. Else the newest."""
        if self._cosigning.witnesses and (tree := await self._cosigning.published()).size >= seq:
            return tree
        frontier = self._tree.frontier()
        return Tree(frontier.size, encode(frontier.root()))

    def _last_published(self) -> dict[str, dict[str, Any]]:
        """The data of each slug's newest publish event, passing over damaged ones."""
        sound = f"type = 'publish' AND typeof({data_field('revision')}) = 'integer'"
        latest = f"SELECT max(seq) FROM events WHERE {sound} GROUP BY {data_field('slug')}"
        found = [event["data"] for event in self._chain.select(f"WHERE seq IN ({latest})")]
        return {data["slug"]: data for data in found if "slug" in data}

    def _take(self, facts: list[Fact], failed: list[Fact]) -> None:
        # A failure is counted with its event, whoever sends that first.
        self._visits.count_failures(without_repeats(self._sql, failed), self._hold.is_open)
        if self._hold.is_open:
            self._hold.keep(facts)
        else:
            self._append(facts)

    def _append(self, facts: list[Fact]) -> None:
        facts = without_repeats(self._sql, facts)
        # A batch is one SQL value, and a value holds 2 MB.
        for start in range(0, len(facts), PAGE):
            entries = self._chain.append(facts[start : start + PAGE])
            self._tree.extend(entries.items())
            self._visits.appended(entries)
            self._notifier.appended()
            self._cosigning.appended()
            self._archiver.ask_for_alarm(max(entries))

    def _grow_tree(self) -> None:
        """One step of building the tree over older events. Appends go on between steps."""
        entries = self._chain.entries_after(self._tree.size())
        taken = self._tree.extend(entries)
        if taken == PAGE:
            self._alarm.set(self._clock.now_ms())
        elif taken < len(entries):
            logging.error(f"The tree stops at {self._tree.size()}: an event is missing.")

    def _beyond(self, size: int) -> Refused:
        if self._hold.is_open:
            return _RESTORING
        if size <= self._chain.head().seq:
            return Refused("building", size=self._tree.size())
        return Refused("unknown", size=self._tree.size())
