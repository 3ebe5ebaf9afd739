"""Messages to the owner, and the limits on sending them.

`transmit` and `list` keep the original's signatures; what is new is in optional fields.
"""

import json
import uuid
from typing import Any

from workers import DurableObject

from datspace_contract.inbox import DAILY_LIMIT, DAY_MS, SENDER_LIMIT
from datspace_contract.ledger import timestamp
from datspace_objects.outbox import OUTBOX_SCHEMA, Outbox, now_ms
from datspace_objects.platform import Platform, Row
from datspace_objects.rules import RULES_SCHEMA, Rules

_MIGRATIONS = [
    f"""
    CREATE TABLE IF NOT EXISTS messages (
        id TEXT PRIMARY KEY, at TEXT NOT NULL, name TEXT, reply_to TEXT NOT NULL,
        body TEXT NOT NULL, surface TEXT NOT NULL
    );
    CREATE TABLE IF NOT EXISTS limits (
        sender_key TEXT PRIMARY KEY, window_start INTEGER NOT NULL, count INTEGER NOT NULL
    );
    CREATE INDEX messages_by_time ON messages (at, id);
    CREATE TABLE sends (sender_key TEXT NOT NULL, at INTEGER NOT NULL);
    INSERT INTO sends SELECT sender_key, window_start FROM limits, json_each('[1, 2, 3]')
    WHERE value <= count;
    CREATE TABLE repeats (
        key TEXT PRIMARY KEY, digest TEXT NOT NULL, id TEXT NOT NULL, at TEXT NOT NULL,
        expires INTEGER NOT NULL
    );
    {OUTBOX_SCHEMA}
    {RULES_SCHEMA}
    """
]
_COLUMNS = ("id", "at", "name", "reply_to", "body", "surface")
_EXPORT_PAGE = 100
Rows = list[Row]


class Inbox(DurableObject):
    def __init__(self, ctx: Any, env: Any) -> None:
        super().__init__(ctx, env)
        self._db = Platform(self.ctx, self.env, _MIGRATIONS)
        self._outbox, self._rules = Outbox(self._db), Rules(self._db)
        self._set_alarm()

    def transmit(self, request: dict[str, Any]) -> dict[str, Any]:
        """Checks and stores with no await between, so parallel sends stop exactly at a limit."""
        outcome = self._db.atomically(lambda: self._refusal(request) or self._store(request))
        self._set_alarm()
        return outcome

    def list(self, limit: int = 100, before: str | None = None) -> Rows:
        """Newest first. `before` is the `at` and `id` of a message, joined by `_`."""
        at, _, id = (before or "~").partition("_")
        query = "SELECT * FROM messages WHERE (at, id) < (?, ?) ORDER BY at DESC, id DESC LIMIT ?"
        messages = self._db.rows(query, at, id, max(1, min(limit, 200)))
        return [message | {"delivery": self._outbox.status(message["id"])} for message in messages]

    def delivery(self, id: str) -> dict[str, Any]:
        return self._outbox.status(id) | {"history": self._outbox.attempts(id)}

    def erase(self, id: str) -> bool:
        self._outbox.forget(id)
        self._db.run("DELETE FROM repeats WHERE id = ?", id)
        return bool(self._db.rows("DELETE FROM messages WHERE id = ? RETURNING id", id))

    def export(self, after: int) -> Rows:
        query = "SELECT rowid AS n, * FROM messages WHERE rowid > ? ORDER BY rowid LIMIT ?"
        return self._db.rows(query, after, _EXPORT_PAGE)

    def restore(self, messages_json: str) -> dict[str, Any]:
        """Restored messages are not mailed again."""
        for message in json.loads(messages_json):
            self._insert(message)
        return {}

    def export_mail(self, after: int) -> Rows:
        return self._outbox.export(after, _EXPORT_PAGE)

    def restore_mail(self, attempts_json: str) -> dict[str, Any]:
        self._outbox.restore(json.loads(attempts_json))
        return {}

    def rules(self) -> Rows:
        return self._rules.all()

    def add_rule(self, kind: str, text: str) -> Row:
        return self._rules.add(kind, text)

    def retire_rule(self, seq: int) -> Row | None:
        return self._rules.retire(seq)

    def verify_rules(self) -> dict[str, Any]:
        return self._rules.verify()

    def export_rules(self, after: int) -> Rows:
        return self._rules.chain.after(after, _EXPORT_PAGE)

    def restore_rules(self, entries_json: str) -> dict[str, Any]:
        return self._rules.restore(json.loads(entries_json))

    async def on_alarm(self) -> None:
        self._prune()
        await self._outbox.send_due()
        self._set_alarm()

    def _refusal(self, request: dict[str, Any]) -> dict[str, Any] | None:
        """What to answer in place of storing the message, if anything."""
        self._prune()
        for repeat in request.get("repeats", ()):
            for first in self._db.rows("SELECT * FROM repeats WHERE key = ?", repeat["key"]):
                if first["digest"] != repeat["digest"]:
                    return {"ok": False, "reason": "key_reused"}
                return {"ok": True, "id": first["id"], "at": first["at"], "repeated": True}
        now = now_ms()
        midnight = now - now % DAY_MS
        if self._db.value("SELECT count(*) FROM sends WHERE at >= ?", midnight) >= DAILY_LIMIT:
            return {"ok": False, "reason": "daily_limit", "waitMs": midnight + DAY_MS - now}
        keys = request["senderKey"], request.get("earlierKey")
        sent = self._db.rows("SELECT at FROM sends WHERE sender_key IN (?, ?) ORDER BY at", *keys)
        if len(sent) >= SENDER_LIMIT:
            wait = sent[-SENDER_LIMIT]["at"] + DAY_MS - now
            return {"ok": False, "reason": "sender_limit", "waitMs": wait}
        # Last, so that a wrong guess at the private list costs a message.
        if self._rules.bans(request["message"]["reply_to"]):
            return {"ok": False, "reason": "banned"}
        return None

    def _store(self, request: dict[str, Any]) -> dict[str, Any]:
        id, at, now = str(uuid.uuid4()), timestamp(), now_ms()
        self._insert(request["message"] | {"id": id, "at": at, "surface": request["surface"]})
        # Under today's key alone, so that no row links a sender's two days.
        self._db.run("INSERT INTO sends VALUES (?, ?)", request["senderKey"], now)
        for repeat in request.get("repeats", [])[:1]:
            row = repeat["key"], repeat["digest"], id, at, now + repeat["keepMs"]
            self._db.run("INSERT INTO repeats VALUES (?, ?, ?, ?, ?)", *row)
        # The original's Worker names no sender: it mails the message itself.
        if request.get("mailFrom"):
            self._outbox.add(id, request["mailFrom"])
        return {"ok": True, "id": id, "at": at}

    def _insert(self, message: Row) -> None:
        query = "INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
        self._db.run(query, *map(message.get, _COLUMNS))

    def _prune(self) -> None:
        now = now_ms()
        self._db.run("DELETE FROM sends WHERE at <= ?", now - DAY_MS)
        self._db.run("DELETE FROM limits WHERE window_start <= ?", now - DAY_MS)
        self._db.run("DELETE FROM repeats WHERE expires <= ?", now)

    def _set_alarm(self) -> None:
        oldest = self._db.value("SELECT min(at) FROM sends")
        if times := [at for at in (self._outbox.next_due(), oldest and oldest + DAY_MS) if at]:
            self._db.wake_at(min(times))
