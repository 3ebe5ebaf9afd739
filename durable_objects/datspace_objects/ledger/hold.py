"""While a restore loads the chain, new facts are held back, and follow it when it ends."""

from collections.abc import Callable

from datspace_objects.ledger.tables import HELD
from datspace_objects.ports import Sql
from datspace_objects.storage.chain import PAGE, Fact
from datspace_objects.storage.tables import META

MAX_HELD = 100_000


class Hold:
    def __init__(self, sql: Sql, is_wanted: bool) -> None:
        """A hold opens once at most, and stays open over restarts until it is released."""
        self._sql = sql
        state = sql.value("SELECT value FROM meta WHERE name = 'restore'")
        if state is None and is_wanted:
            state = "open"
            sql.run(*META.insert(name="restore", value=state))
        self.is_open: bool = state == "open"

    def is_full(self) -> bool:
        return self.is_open and (self._sql.value("SELECT max(n) FROM held") or 0) >= MAX_HELD

    def keep(self, facts: list[Fact]) -> None:
        self._sql.run(*HELD.insert_many(("type", "data"), facts))

    def release(self, append: Callable[[list[Fact]], None]) -> None:
        """One transaction: after a crash the hold is open, with all that it held."""

        def empty() -> None:
            while held := self._sql.rows(f"{HELD.select} ORDER BY n LIMIT ?", [PAGE]):
                append([(row["type"], row["data"]) for row in held])
                self._sql.run("DELETE FROM held WHERE n <= ?", [held[-1]["n"]])
            self._sql.run(*META.replace(name="restore", value="done"))

        self._sql.atomically(empty)
        self.is_open = False
