"""The last checkpoint that this network cosigned of each log. Two objects each keep a copy."""

from dataclasses import asdict

from datspace_contract.witness.api import Cosigned
from datspace_objects.ports import Sql
from datspace_objects.storage.tables import Table


def cosigned_table(name: str, *, exported: bool) -> Table:
    text = "TEXT NOT NULL"
    columns = {"origin": "TEXT PRIMARY KEY", "size": "INTEGER NOT NULL", "root": text, "note": text}
    return Table(name, columns, exported=exported)


class CosignedLogs:
    def __init__(self, sql: Sql, table: Table) -> None:
        self._sql, self._table = sql, table

    def every(self, origin: str | None = None) -> list[Cosigned]:
        query = f"{self._table.select} WHERE origin = coalesce(?, origin) ORDER BY 1"
        return [Cosigned(**row) for row in self._sql.rows(query, [origin])]

    def of(self, origin: str) -> Cosigned | None:
        return next(iter(self.every(origin)), None)

    def advance(self, cosigned: Cosigned) -> None:
        """It never goes back."""
        last = self.of(cosigned.origin)
        if not last or cosigned.size > last.size or cosigned.root == last.root:
            self._sql.run(*self._table.replace(**asdict(cosigned)))
