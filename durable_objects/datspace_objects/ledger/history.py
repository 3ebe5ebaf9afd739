"""Events, whether in the table or in the archive."""

import json

from datspace_contract.ledger.api import EventRow
from datspace_contract.verifier import Broken
from datspace_contract.verifier.tiles import WIDTH
from datspace_objects.ledger.archive import Archive
from datspace_objects.ledger.events import StoredEvents
from datspace_objects.ledger.tables import HAS_RECEIPT
from datspace_objects.ports import Sql
from datspace_objects.storage.chain import PAGE
from datspace_objects.storage.tables import Value

_ARCHIVED_TYPE = "agent.call"


class History:
    def __init__(self, sql: Sql, events: StoredEvents, archive: Archive) -> None:
        self._sql, self._events, self._archive = sql, events, archive

    async def before(self, seq: int, limit: int, type: str | None) -> str:
        """Newest first, as JSON text. What the archive has lost is a gap for verifiers to name."""
        archived = self._archive.size if type in (None, _ARCHIVED_TYPE) else 0
        where = "seq < ?"
        values: list[Value] = [seq]
        if archived:
            where, values = f"{where} AND seq > ?", [*values, archived]
        if type is not None:
            where, values = f"{where} AND type = ?", [*values, type]
        page = self._events.select_json(
            f"WHERE {where} ORDER BY seq DESC LIMIT ?", [*values, limit]
        )
        if not archived or len(events := json.loads(page)) == limit:
            return page
        last = min(seq - 1, archived)
        # With no filter it reads no further than the page reaches, whatever is lost.
        first = 1 if type else max(1, last - (limit - len(events)) + 1)
        for index in range((last - 1) // WIDTH, (first - 1) // WIDTH - 1, -1):
            try:
                found = reversed(await self._archive.events(index))
            except Broken:
                if type:
                    break
                continue
            events += [e for e in found if first <= e["seq"] <= last and type in (None, e["type"])]
            if len(events) >= limit:
                break
        return json.dumps(events[:limit])

    async def after(self, seq: int) -> str:
        """The next page, oldest first, as JSON text. Raises Broken if the archive has lost it."""
        if seq >= self._archive.size:
            return self._events.select_json("WHERE seq > ? ORDER BY seq LIMIT ?", [seq, PAGE])
        events: list[EventRow] = []
        for start in range(seq - seq % WIDTH, min(seq + PAGE, self._archive.size), WIDTH):
            events += await self._archive.events(start // WIDTH)
        return json.dumps(events[seq % WIDTH :][:PAGE])

    async def of_receipt(self, id: str) -> EventRow | None:
        if found := self._events.select(f"WHERE {HAS_RECEIPT} AND data ->> 'receipt' = ?", [id]):
            return found[0]
        if not (seq := self._sql.value("SELECT seq FROM archived_receipts WHERE id = ?", [id])):
            return None
        index, at = divmod(int(seq) - 1, WIDTH)
        return (await self._archive.events(index))[at]
