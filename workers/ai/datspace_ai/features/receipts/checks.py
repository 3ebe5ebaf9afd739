"""The line of Health about the database."""

from dataclasses import dataclass

from datspace_ai.storage.store import Store
from datspace_contract.owner.console import Finding


@dataclass
class ReceiptsCheck:
    store: Store

    async def findings(self) -> list[Finding]:
        if not self.store.database.is_bound:
            detail = "There is no database for tokens, receipts or reviews."
            fix = "Bind a D1 database as RECEIPTS in wrangler.toml."
            return [Finding("Receipts", "off", detail, fix)]
        await self.store.rows("SELECT 1")
        return [Finding("Receipts", "ok", "The database of tokens, receipts and reviews answers.")]
