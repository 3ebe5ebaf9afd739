"""The trail: a private hash chain of what was done with the owner's secrets and sessions."""

import json
from typing import Any

from datspace_contract.core.model import MAX_SAFE_INTEGER
from datspace_contract.ledger.events import timestamp
from datspace_contract.owner.api import ChainVerdict, TrailAction, TrailApi, TrailEntry
from datspace_contract.verifier.canonical import canonical
from datspace_objects.inbox.tables import TRAIL, TRAIL_HELD
from datspace_objects.ports import Clock, Sql
from datspace_objects.storage.chain import StoredChain

# These take a request for each page. The same one again within `RUN_SECONDS` adds no entry.
RUNS = ("read", "export", "restore")
RUN_SECONDS = 600
_RECENT = 20


class Trail(TrailApi):
    def __init__(self, sql: Sql, clock: Clock) -> None:
        self._sql, self._clock = sql, clock
        self._chain = StoredChain(sql, clock, TRAIL)

    def enter_action(self, action: TrailAction, is_held: bool = False) -> None:
        self._sql.atomically(lambda: self._enter(action, is_held))

    def _enter(self, action: TrailAction, is_held: bool) -> None:
        """While a restore loads an exported trail, a new entry would fork it, and so is held."""
        fields = {"by": action.by, "secret": action.secret}
        if action.subject and action.name not in RUNS:
            fields["subject"] = action.subject
        if action.client:
            fields["client"] = action.client
        data = canonical(fields)
        if not is_held:
            self._release_held()
        if (action.repeats or action.name in RUNS) and self._is_recent(action.name, data):
            return
        if is_held:
            self._sql.run(*TRAIL_HELD.insert(at=self._ago(0), type=action.name, data=data))
        else:
            self._chain.append([(action.name, data)])

    def trail(
        self, limit: int, before: int | None = None, secret: str | None = None
    ) -> list[TrailEntry]:
        where, values = "seq < ?", list[Any]([before or MAX_SAFE_INTEGER])
        if secret:
            where, values = f"{where} AND data ->> 'secret' = ?", [*values, secret]
        events = self._chain.select(f"WHERE {where} ORDER BY seq DESC LIMIT ?", [*values, limit])
        return [
            TrailEntry(
                seq=event["seq"],
                at=event["data"].get("heldSince", event["at"]),
                action=event["type"],
                by=event["data"]["by"],
                secret=event["data"]["secret"],
                hash=event["hash"],
                subject=event["data"].get("subject"),
                client=event["data"].get("client"),
            )
            for event in events
        ]

    def verify_trail(self) -> ChainVerdict:
        return self._chain.verify()

    def _is_recent(self, type: str, data: str) -> bool:
        query = (
            "SELECT 1 FROM (SELECT at, type, data FROM trail_held UNION ALL "
            "SELECT at, type, data FROM "
            f"(SELECT at, type, data FROM trail ORDER BY seq DESC LIMIT {_RECENT})) "
            "WHERE type = ? AND data = ? AND at > ?"
        )
        return bool(self._sql.value(query, [type, data, self._ago(RUN_SECONDS)]))

    def _release_held(self) -> None:
        if held := self._sql.rows("SELECT at, type, data FROM trail_held ORDER BY rowid"):
            self._chain.append(
                (row["type"], canonical(json.loads(row["data"]) | {"heldSince": row["at"]}))
                for row in held
            )
            self._sql.run("DELETE FROM trail_held")

    def _ago(self, seconds: int) -> str:
        return timestamp(self._clock.now_ms() / 1000 - seconds)
