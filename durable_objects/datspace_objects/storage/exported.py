"""An object's tables in an export: it serves `TablesApi` from the object's migrations."""

import json
from collections.abc import Callable

from datspace_contract.backup.api import TablesApi
from datspace_contract.core.remote import Done, Refused
from datspace_contract.verifier import Broken
from datspace_objects.ports import Clock, Sql
from datspace_objects.storage.chain import StoredChain
from datspace_objects.storage.tables import Migrations, Table


class ExportedTables(TablesApi):
    def __init__(
        self,
        sql: Sql,
        clock: Clock,
        migrations: Migrations,
        page_rows: int = 1000,
        on_restore: Callable[[], None] = lambda: None,
    ) -> None:
        """`on_restore` runs after each page that is restored, in its transaction."""
        self._sql, self._clock, self._migrations = sql, clock, migrations
        self._page_rows, self._on_restore = page_rows, on_restore

    async def cut(self) -> dict[str, int]:
        statements = self._migrations.cut()
        *_, [ends] = self._sql.atomically(lambda: [self._sql.rows(*s) for s in statements])
        return ends

    async def export(self, table: str, after: int) -> str:
        declared = self._migrations.exported[table]
        if declared.is_chain:
            chain = StoredChain(self._sql, self._clock, declared)
            return json.dumps(chain.after(after, self._page_rows))
        return json.dumps(self._sql.rows(*declared.export(after, self._page_rows)))

    async def restore(self, table: str, rows_json: str) -> Done | Refused:
        try:
            self._sql.atomically(lambda: self._load(table, rows_json))
        except Broken as broken:
            return Refused("conflict", str(broken))
        return Done()

    def _load(self, table: str, rows_json: str) -> None:
        declared, rows = self._migrations.restorer(table), json.loads(rows_json)
        if isinstance(declared, Table) and declared.is_chain:
            StoredChain(self._sql, self._clock, declared).restore(rows)
        else:
            for row in rows:
                self._sql.run(*declared.restore(row))
        self._on_restore()
