"""What an object offers so that its tables are in an export."""

from typing import Any, Protocol

from datspace_contract.core.remote import Done, Refused

# A page of an export: each row's columns, and its place in `n` or `seq`.
Rows = list[dict[str, Any]]


class TablesApi(Protocol):
    def cut(self) -> dict[str, int]:
        """The place of each exported table's last row. Every later row gets a higher one."""

    def export_table(self, table: str, after: int) -> Rows: ...

    def restore_table(self, table: str, rows_json: str) -> Done | Refused:
        """Rows that are already here are passed over."""
