"""Finds the ids of tokens, receipts and traces by their first characters."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from datspace_ai.storage.store import Store
from datspace_ai.web.ids import MOST_MATCHES, Ids
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.api import LedgerApi


@dataclass
class StoredIds(Ids):
    """The ids in a column of the database."""

    store: Store
    table: ClassVar[str]
    column: ClassVar[str] = "id"

    async def starting(self, start: str) -> list[str]:
        query = f"""SELECT DISTINCT {self.column} AS found FROM {self.table}
        WHERE found >= ? AND found < ? ORDER BY found LIMIT {MOST_MATCHES}"""
        return [row["found"] for row in await self.store.rows(query, start, f"{start}~")]


class TokenIds(StoredIds):
    noun, prefix, length, table = "token", "tok_", 16, "tokens"


class TraceIds(StoredIds):
    noun, length, table, column = "trace", 32, "invocations", "trace_id"


@dataclass
class ReceiptIds(Ids):
    """From the public Ledger, so that a refusal tells nobody more than that does."""

    ledger: Remote[LedgerApi]
    noun, prefix, length = "receipt", "inv_", 32

    async def starting(self, start: str) -> list[str]:
        return await self.ledger.call(LedgerApi.receipts_starting, start, MOST_MATCHES)


ReceiptId = Annotated[str, ReceiptIds]
