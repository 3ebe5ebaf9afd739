"""Gives the Ledger the event of each receipt that lacks one.

A receipt is stored before its event is sent, so a crash between the two leaves it without. The
receipt's row has all that the event holds, and the Ledger passes over a receipt that it knows.
"""

from contextlib import suppress
from dataclasses import dataclass

from pydantic_core import to_json

from datspace_ai.ports import Clock, Tasks
from datspace_ai.storage.store import Store
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Done, Remote
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.events import fact
from datspace_objects.storage.tables import META, Row

_PAGE = 500
_PAUSE_SECONDS = 60
# workerd ends a task 30 seconds after its request's reply.
_WORK_SECONDS = 20
_ROWS = "SELECT rowid AS n, id, surface, tool, status, commitment FROM invocations"
_CHECKED = "coalesce((SELECT value + 0 FROM meta WHERE name = 'announced'), 0)"


@dataclass
class Announcer:
    store: Store
    ledger: Remote[LedgerApi]
    clock: Clock
    tasks: Tasks
    _next_catch_up: float = 0

    async def announce(self, invocations: list[Row]) -> bool:
        """False while the Ledger is being restored."""
        facts = []
        for row in invocations:
            public = {name: row[name] for name in ("surface", "tool", "commitment")}
            facts.append(fact("agent.call", public | {"receipt": row["id"]}))
        failed = [at for at, row in enumerate(invocations) if row["status"] != "ok"]
        outcome = await self.ledger.call(LedgerApi.append_receipts, to_json(facts).decode(), failed)
        return isinstance(outcome, Done)

    async def announce_newest(self) -> None:
        newest = await self.store.rows(f"{_ROWS} ORDER BY n DESC LIMIT ?", _PAGE)
        await self.announce(newest[::-1])

    def catch_up_soon(self) -> None:
        """Checks the receipts that no isolate has checked yet, beside the reply."""
        if (now := self.clock.now()) >= self._next_catch_up:
            self._next_catch_up = now + _PAUSE_SECONDS
            self.tasks.later(self._catch_up(now + _WORK_SECONDS))

    async def _catch_up(self, deadline: float) -> None:
        with suppress(Problem):
            while self.clock.now() < deadline:
                page = await self.store.rows(
                    f"{_ROWS} WHERE n > {_CHECKED} ORDER BY n LIMIT ?", _PAGE
                )
                if not page or not await self.announce(page):
                    return
                await self.store.batch(META.replace(name="announced", value=str(page[-1]["n"])))
                if len(page) < _PAGE:
                    return
