"""Reads the tiles that are in R2. They never change, so a read needs no care for appends."""

from pydantic import TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from datspace_contract.ledger.api import EventRow
from datspace_contract.verifier import Broken
from datspace_contract.verifier.chain import gap, link
from datspace_contract.verifier.merkle import HASH_SIZE
from datspace_contract.verifier.tiles import ENTRIES, WIDTH, Tile, entries_in
from datspace_objects.ledger.events import STRICT, Data
from datspace_objects.ports import Blobs, Sql


@with_config(STRICT)
class _Fields(TypedDict):
    at: str
    type: str
    data: Data


_ENTRY = TypeAdapter(_Fields)


class Archive:
    def __init__(self, sql: Sql, blobs: Blobs) -> None:
        self._sql, self.blobs = sql, blobs
        # The events up to this one are in R2. `Archiver` moves it on.
        self.size: int = WIDTH * (sql.value("SELECT max(tile) + 1 FROM archived") or 0)

    def key(self, tile: Tile) -> str:
        """Each Ledger has a folder of its own, as a restored one may share the bucket."""
        folder = self._sql.value("SELECT value FROM meta WHERE name = 'archive'")
        return f"ledger/{folder}/{tile.path}"

    async def entries(self, index: int) -> list[bytes]:
        """Raises Broken if they are lost, and a Problem if R2 does not answer."""
        tile = Tile(ENTRIES, index)
        try:
            return entries_in(await self.blobs.get_bytes(self.key(tile)) or b"", tile)
        except Broken:
            raise gap(tile.start + 1, tile.end) from None

    async def leaves(self, index: int) -> list[bytes]:
        tile = Tile(0, index)
        stored = await self.blobs.get_bytes(self.key(tile)) or b""
        if len(stored) != WIDTH * HASH_SIZE:
            raise Broken("tiles", f"{tile.path} is lost from the archive")
        return [stored[at : at + HASH_SIZE] for at in range(0, len(stored), HASH_SIZE)]

    async def events(self, index: int) -> list[EventRow]:
        """Oldest first. As a damaged row is, an entry that is damaged is served to be named."""
        entries = await self.entries(index)
        events: list[EventRow] = []
        previous = self._sql.value("SELECT prev_hash FROM archived WHERE tile = ?", [index])
        for seq, entry in enumerate(entries, index * WIDTH + 1):
            digest = link(previous, entry)
            events.append({"seq": seq, **_fields_of(entry), "prevHash": previous, "hash": digest})
            previous = digest
        return events


def _fields_of(entry: bytes) -> _Fields:
    try:
        return _ENTRY.validate_json(entry)
    except ValidationError:
        return {"at": "", "type": "", "data": {"damaged": entry.decode(errors="replace")}}
