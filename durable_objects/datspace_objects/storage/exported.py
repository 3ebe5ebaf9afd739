"""An object's exported tables, read and restored by name."""

import json

from datspace_contract.backup.api import Rows
from datspace_contract.core.remote import Done, Refused
from datspace_objects.ports import Sql
from datspace_objects.storage.tables import Migrations


class ExportedTables:
    def __init__(self, sql: Sql, migrations: Migrations, page_rows: int = 1000) -> None:
        self._sql, self._migrations, self._page_rows = sql, migrations, page_rows

    def cut(self) -> dict[str, int]:
        statements = self._migrations.cut()
        *_, [ends] = self._sql.atomically(lambda: [self._sql.rows(*s) for s in statements])
        return ends

    def page(self, table: str, after: int) -> Rows:
        return self._sql.rows(*self._migrations.exported[table].export(after, self._page_rows))

    def restore(self, table: str, rows_json: str) -> Done | Refused:
        declared, rows = self._migrations.exported[table], json.loads(rows_json)
        for row in rows:
            if missing := declared.missing(row):
                return Refused("conflict", f"a row of {table} has no {missing[0]}")
        self._sql.atomically(lambda: [self._sql.rows(*declared.restore(row)) for row in rows])
        return Done()
