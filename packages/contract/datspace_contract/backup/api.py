"""What every store offers, so that its tables are in an export."""

from typing import Protocol

from datspace_contract.core.remote import Done, Refused


class TablesApi(Protocol):
    """A page is JSON text: a list of rows, each with its place in `n`, or in `seq` for a chain."""

    async def cut(self) -> dict[str, int] | Refused:
        """The place of each exported table's last row. Every later row gets a higher one."""

    async def export(self, table: str, after: int) -> str | Refused:
        """The page that follows this place, which is empty at the end."""

    async def restore(self, table: str, rows_json: str) -> Done | Refused:
        """Loads a page. Rows that are already here are passed over."""
