"""Finds the ids of tokens, receipts and traces by their first characters."""

from dataclasses import dataclass
from typing import Annotated

from datspace_ai.storage.store import Store
from datspace_ai.web.ids import MOST_MATCHES, Ids
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.api import LedgerApi


async def starting_in(store: Store, table: str, column: str, start: str) -> list[str]:
    query = f"SELECT DISTINCT {column} AS found FROM {table} WHERE found >= ? AND found < ?"
    rows = await store.rows(f"{query} ORDER BY found LIMIT ?", start, f"{start}~", MOST_MATCHES)
    return [row["found"] for row in rows]


@dataclass
class TokenIds(Ids):
    store: Store
    noun, prefix, length = "token", "tok_", 16

    async def starting(self, start: str) -> list[str]:
        return await starting_in(self.store, "tokens", "id", start)


@dataclass
class TraceIds(Ids):
    store: Store
    noun, length = "trace", 32

    async def starting(self, start: str) -> list[str]:
        return await starting_in(self.store, "invocations", "trace_id", start)


@dataclass
class ReceiptIds(Ids):
    """From the public Ledger, so that a refusal tells nobody more than that does."""

    ledger: Remote[LedgerApi]
    noun, prefix, length = "receipt", "inv_", 32

    async def starting(self, start: str) -> list[str]:
        return await self.ledger.call(LedgerApi.receipts_starting, start, MOST_MATCHES)


ReceiptId = Annotated[str, ReceiptIds]
