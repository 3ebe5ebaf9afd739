"""The assistants that the owner has connected. Of a code or a token, only a hash is stored."""

from dataclasses import fields

from datspace_contract.ledger.events import timestamp
from datspace_contract.owner.api import Assistant, AssistantsApi, Pass
from datspace_objects.inbox.tables import ASSISTANTS
from datspace_objects.ports import Clock, Sql

MAX_ASSISTANTS = 50
# Two windows of one program may refresh at once.
_RACE_SECONDS = 10
_SELECT = f"SELECT {', '.join(field.name for field in fields(Assistant))} FROM assistants"


class Assistants(AssistantsApi):
    def __init__(self, sql: Sql, clock: Clock) -> None:
        self._sql, self._clock = sql, clock

    def add_assistant(self, code: Pass, assistant: Assistant) -> None:
        self._forget_dead(code.secret)
        row = vars(assistant) | {"code": code.fingerprint, "secret": code.secret}
        self._sql.run(*ASSISTANTS.insert(**row))
        self._sql.run(
            "DELETE FROM assistants WHERE id NOT IN "
            "(SELECT id FROM assistants ORDER BY renewed_at DESC, rowid DESC LIMIT ?)",
            [MAX_ASSISTANTS],
        )

    def find_assistant(self, key: Pass) -> Assistant | None:
        self._forget_dead(key.secret)
        rows = self._sql.rows(f"{_SELECT} WHERE ? IN (code, family, access)", [key.fingerprint])
        return Assistant(**rows[0]) if rows else None

    def renew_assistant(self, id: str, spent: str | None, keys: list[str], until: str) -> bool:
        renewed = self._sql.rows(
            "UPDATE assistants SET family = ?, refresh = ?, access = ?, renewed_at = ?, "
            "expires_at = ? WHERE id = ? AND refresh IS ? RETURNING id",
            [*keys, self._now(), until, id, spent],
        )
        if not renewed:
            since = self._now(-_RACE_SECONDS if spent else 0)
            self._sql.run("DELETE FROM assistants WHERE id = ? AND renewed_at <= ?", [id, since])
        return bool(renewed)

    def assistants(self, secret: str) -> list[Assistant]:
        self._forget_dead(secret)
        rows = self._sql.rows(f"{_SELECT} ORDER BY rowid DESC")
        return [Assistant(**row) for row in rows]

    def end_assistant(self, id: str) -> bool:
        return bool(self._sql.rows("DELETE FROM assistants WHERE id = ? RETURNING id", [id]))

    def _forget_dead(self, secret: str) -> None:
        """Deleted and not only passed over, so that a return to an old secret revives nothing."""
        query = "DELETE FROM assistants WHERE secret != ? OR expires_at <= ?"
        self._sql.run(query, [secret, self._now()])

    def _now(self, plus_seconds: int = 0) -> str:
        return timestamp(self._clock.now_ms() / 1000 + plus_seconds)
