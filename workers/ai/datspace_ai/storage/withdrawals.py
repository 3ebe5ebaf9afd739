"""The record, in R2, of what was erased, revoked or banned, so that no restore undoes it.

It is all in the keys of empty objects, so writes cannot clash and a list reads 1,000 at once.
Ids are random, so one record serves every network in the bucket.
"""

import logging
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote, unquote

from datspace_ai.ports import Blobs, Clock
from datspace_contract.budget import BudgetApi
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.api import LedgerApi, recent_events
from datspace_contract.ledger.events import timestamp

JOB = "withdrawn"
PREFIX = f"{JOB}/"
# A key has 1,024 bytes.
_IDS_IN_A_KEY = 10

Kind = Literal[
    "messages", "receipts", "tokens", "shares", "bans", "lifted-bans", "words", "networks"
]


@dataclass
class Withdrawals:
    blobs: Blobs
    budget: Remote[BudgetApi]
    ledger: Remote[LedgerApi]
    clock: Clock

    async def record(self, kind: Kind, ids: list[str]) -> None:
        """Never fails, as a token must be revoked even while R2 is down."""
        for start in range(0, len(ids) if self.blobs.is_bound else 0, _IDS_IN_A_KEY):
            some = ",".join(quote(id, "") for id in ids[start : start + _IDS_IN_A_KEY])
            try:
                await self._put_now_or_later(f"{PREFIX}{kind}/{some}")
            except Problem:
                logging.exception(f"A restore would undo a change to {kind}: it is not on record.")

    async def read(self, kind: Kind) -> set[str]:
        keys = await self.blobs.sizes(f"{PREFIX}{kind}/") if self.blobs.is_bound else {}
        return {unquote(id) for key in keys for id in key.rpartition("/")[2].split(",")}

    async def record_change(self, kind: Kind, what: str = "") -> None:
        """For what has no random id, and so holds only for networks with this one's history."""
        await self.record(kind, [f"{await self._history()} {timestamp(self.clock.now())} {what}"])

    async def changes(self, kind: Kind) -> list[tuple[str, str]]:
        """When and what, oldest first."""
        own = await self._history()
        entries = (entry.split(" ", 2) for entry in sorted(await self.read(kind)))
        return [(at, what) for history, at, what in entries if history == own]

    async def vouch(self) -> str:
        """Marks the bucket as the one that has this network's record. Gives the network's id."""
        network = await self.ledger.call(LedgerApi.network_id)
        if await self.blobs.get(key := f"{PREFIX}networks/{network}") is None:
            await self.blobs.put(key, "")
        return network

    async def covers(self, network: str) -> bool:
        return bool(network) and network in await self.read("networks")

    async def work(self, rest_of_key: str) -> None:
        """The job that writes a key which R2 refused."""
        await self.blobs.put(PREFIX + rest_of_key, "")

    async def _history(self) -> str:
        """By the first event, which every restore keeps."""
        return "".join(event["hash"][:16] for event in await recent_events(self.ledger, 1, 2))

    async def _put_now_or_later(self, key: str) -> None:
        try:
            await self.blobs.put(key, "")
        except Problem:  # A job is tried until it is done. This one's name is the key.
            await self.budget.call(BudgetApi.schedule, key, round(self.clock.now() * 1000))
