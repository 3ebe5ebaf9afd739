"""OnAir. No method awaits between reading the patch and storing the next, so edits never race."""

import json
import uuid
from typing import Any

from datspace_contract import API_VERSION
from datspace_contract.backup.api import TablesApi
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Refused
from datspace_contract.core.sockets import Guest
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.events import fact, timestamp
from datspace_contract.studio.api import (
    AIR_PATH,
    IDLE_HOURS,
    MAX_CHANGES_A_SECOND,
    TAB_PREFIX,
    OnAirApi,
    StudioState,
)
from datspace_contract.studio.edits import Edit, edited
from datspace_objects.audience import refuse_if_full
from datspace_objects.on_air.revisions import Revisions, cue_of, lines_of
from datspace_objects.on_air.tables import MIGRATIONS, SHOWS, UNSENT
from datspace_objects.ports import Ports
from datspace_objects.storage.exported import ExportedTables
from datspace_objects.storage.tables import Row

_IDLE_MS = IDLE_HOURS * 3_600_000
_RETRY_MS = 10_000
_EXPORTED_AT_ONCE = 50
_NOT_HOST = Refused("other_host", "This tab is not the one on air.", fix="Take over, or go on air.")

Json = dict[str, Any]


def _since(show: Row) -> str:
    return timestamp((show["ended"] or show["started"]) / 1000)


class OnAir(OnAirApi):
    def __init__(self, ports: Ports) -> None:
        self._sql, self._clock = sql, clock = ports.sql, ports.clock
        self._alarm, self._sockets, self._ledger = ports.alarm, ports.sockets, ports.ledger
        sql.atomically(lambda: MIGRATIONS.apply(sql.rows))
        self._revisions = Revisions(sql)
        # The alarm ends a show that was on at the export, once it is idle.
        exported = ExportedTables(sql, clock, MIGRATIONS, _EXPORTED_AT_ONCE, self._try_later)
        self.parts = {TablesApi: exported}

    async def admit(self, guest: Guest) -> str:
        """A newcomer's first message. Raises a Problem."""
        refuse_if_full(self._sockets, guest, AIR_PATH)
        return self.state()

    def state(self) -> str:
        show = self._last_show()
        lines = self._revisions.lines_since(show["first_revision"]) if show else []
        return self._message("state", self._revisions.cues(self._clock.now_ms()), lines)

    def desk(self, revision: int | None = None) -> StudioState | Refused:
        row = self._revisions.newest() if revision is None else self._kept(revision)
        return row if isinstance(row, Refused) else self._studio_state(row)

    def edit(self, by: str, edits: list[Json], base: int | None = None) -> StudioState | Refused:
        if not self._may_change(by):
            return _NOT_HOST
        return self._outdated(base) or self._change(by, self._revisions.newest(), edits)

    def revert(self, by: str, revision: int, say: str = "") -> StudioState | Refused:
        old = self._kept(revision)
        if isinstance(old, Refused):
            return old
        edits = [{"op": "set", "say": say}]
        return self._change(by, old, edits) if self._may_change(by) else _NOT_HOST

    def go_on_air(
        self, by: str, edits: list[Json], take_over: bool = False, base: int | None = None
    ) -> StudioState | Refused:
        if not (take_over or self._host() is None or self._may_change(by)):
            return Refused("other_host", "The studio is on air already.", fix="Take it over.")
        newest = self._revisions.newest()
        return self._outdated(base) or self._change(by, newest, edits, is_opening=True)

    def go_off_air(self, by: str) -> StudioState | Refused:
        if self._host():
            if not self._may_change(by):
                return _NOT_HOST
            self._end_show()
        return self._studio_state(self._revisions.newest())

    async def on_alarm(self) -> None:
        if self._host() and self._clock.now_ms() >= self._idle_at():
            self._end_show()
        if not await self._send_facts():
            self._try_later()
        elif self._host():
            self._alarm.set(self._idle_at())

    def _try_later(self) -> None:
        self._alarm.set(self._clock.now_ms() + _RETRY_MS)

    def _outdated(self, base: int | None) -> Refused | None:
        newest = self._revisions.newest()["number"]
        if base is None or base == newest:
            return None
        message = f"The newest revision is {newest}, not {base}."
        return Refused("stale", message, fix="Read the patch again, and edit that.")

    def _change(
        self, by: str, base: Row, given: list[Json], *, is_opening: bool = False
    ) -> StudioState | Refused:
        now, edits = self._clock.now_ms(), [Edit(**edit) for edit in given]
        earlier = self._revisions.newest()["number"] - MAX_CHANGES_A_SECOND + 1
        if now - 1000 < self._revisions.newest("number = ?", earlier)["made"] <= now:
            message = f"The studio takes {MAX_CHANGES_A_SECOND} changes a second."
            return Refused("too_fast", message, fix="Wait a second, or send the edits as one list.")
        try:
            patch = edited(json.loads(base["patch"]), edits)
        except Problem as problem:
            return Refused("invalid", problem.message, fix=problem.fix)
        is_aired, said = is_opening or bool(self._host()), [e.say for e in edits if e.say]

        def store() -> Row:
            row = self._revisions.add(by, patch, said, now, is_aired=is_aired)
            if is_opening:
                self._open_show(by, row)
            return row

        row = self._sql.atomically(store)
        if is_opening:
            self._sockets.send(self.state())
        elif is_aired:
            self._sockets.send(self._message("change", [cue_of(row)], lines_of(row)))
        return self._studio_state(row)

    def _open_show(self, by: str, row: Row) -> None:
        if not self._host():
            self._sql.run(*SHOWS.insert(host=by, first_revision=row["number"], started=row["made"]))
            self._announce("studio.on_air")
        elif by.startswith(TAB_PREFIX):
            self._sql.run("UPDATE studio_shows SET host = ? WHERE ended IS NULL", [by])

    def _end_show(self) -> None:
        def store() -> None:
            now = self._clock.now_ms()
            self._sql.run("UPDATE studio_shows SET ended = ? WHERE ended IS NULL", [now])
            self._announce("studio.off_air")

        self._sql.atomically(store)
        self._sockets.send(self._message("change", [], []))

    def _announce(self, type: str) -> None:
        self._sql.run(*UNSENT.insert(writer=uuid.uuid4().hex, type=type))
        self._alarm.set(self._clock.now_ms())

    async def _send_facts(self) -> bool:
        """False if some are left. A crash leaves a fact here, and the Ledger takes it only once."""
        while unsent := self._sql.rows(f"{UNSENT.select} ORDER BY rowid LIMIT 1"):
            writer, facts = unsent[0]["writer"], json.dumps([fact(unsent[0]["type"], {})])
            try:
                if not await self._ledger.call(LedgerApi.append_batch, writer, 0, facts):
                    return False
            except Problem:
                return False
            self._sql.run("DELETE FROM unsent WHERE writer = ?", [writer])
        return True

    def _last_show(self) -> Row | None:
        rows = self._sql.rows(f"{SHOWS.select} ORDER BY number DESC LIMIT 1")
        return rows[0] if rows else None

    def _host(self) -> str | None:
        show = self._last_show()
        return show["host"] if show and show["ended"] is None else None

    def _may_change(self, by: str) -> bool:
        return not by.startswith(TAB_PREFIX) or by == self._host()

    def _idle_at(self) -> int:
        return int(self._revisions.newest()["made"]) + _IDLE_MS

    def _kept(self, revision: int) -> Row | Refused:
        if row := self._revisions.numbered(revision):
            return row
        first, last = self._revisions.oldest_kept(), self._revisions.newest()["number"]
        kept = f", or a number from {first} to {last}" if last else ""
        fix = f"Use 0 for the default patch{kept}."
        return Refused("unknown", f"There is no revision {revision}.", fix=fix)

    def _studio_state(self, row: Row) -> StudioState:
        host = self._host()
        return StudioState(
            revision=row["number"],
            patch=json.loads(row["patch"]),
            live=bool(host),
            listeners=self._sockets.count(),
            host=host,
            since=_since(show) if (show := self._last_show()) else None,
            bar=row["bar"],
            landsAt=row["lands"] and timestamp(row["lands"] / 1000),
            history=self._revisions.history(row["number"]),
        )

    def _message(self, type: str, cues: list[Json], lines: list[Json]) -> str:
        message: Json = {"apiVersion": API_VERSION, "type": type, "live": False}
        if show := self._last_show():
            message["live"] = show["ended"] is None
            message["since"] = _since(show)
        return json.dumps(message | {"cues": cues, "said": lines}, separators=(",", ":"))
