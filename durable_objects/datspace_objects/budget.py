"""Daily counters that cap what a visitor can make the network spend."""

from datetime import UTC, datetime, timedelta
from typing import Any

from workers import DurableObject

from datspace_objects.platform import Platform

_MIGRATIONS = [
    """
    CREATE TABLE IF NOT EXISTS spend (
        name TEXT NOT NULL, day TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (name, day)
    );
    """
]
_KEPT = timedelta(days=7)


class Budget(DurableObject):
    def __init__(self, ctx: Any, env: Any) -> None:
        super().__init__(ctx, env)
        self._db = Platform(self.ctx, self.env, _MIGRATIONS)

    def spend(self, name: str, limit: int) -> dict[str, Any]:
        """Takes one of today's `limit` units. With no await, parallel calls cannot overspend."""
        today = datetime.now(UTC).date()
        key = name, today.isoformat()
        used = self._db.value("SELECT count FROM spend WHERE name = ? AND day = ?", *key) or 0
        if used >= limit:
            return {"ok": False, "used": used}
        self._db.run("INSERT OR REPLACE INTO spend VALUES (?, ?, ?)", *key, used + 1)
        self._db.run("DELETE FROM spend WHERE day < ?", (today - _KEPT).isoformat())
        return {"ok": True, "used": used + 1}
