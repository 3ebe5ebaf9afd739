"""Conversations: reading, listing, marking and answering them.

A conversation is its first message's row of `messages`. Each list walks an index, so its time does
not grow with the Inbox.
"""

import json
import uuid
from collections.abc import Callable
from datetime import datetime

from datspace_contract.inbox.conversations import (
    Conversation,
    ConversationsApi,
    Draft,
    ReplyMail,
    State,
    Summaries,
    Summary,
    Turn,
    mark_of,
)
from datspace_contract.ledger.events import timestamp
from datspace_objects.inbox.outbox import Outbox, status_of
from datspace_objects.inbox.rules import Rules
from datspace_objects.inbox.search import with_words
from datspace_objects.inbox.tables import REPLIES
from datspace_objects.ports import Clock, Sql
from datspace_objects.storage.tables import Row

_EXCERPT_LENGTH = 140
_HEAD = """
SELECT id, name, reply_to, state, key_hash, draft, draft_at, draft_by FROM messages
WHERE id = (SELECT coalesce(conversation_id, id) FROM messages WHERE id = ?)
"""
_TURNS = """
SELECT id, at, 'sender' AS "by", body, surface, read_at AS readAt
FROM messages WHERE id = ? OR conversation_id = ?
UNION ALL SELECT id, at, 'owner', body, NULL, NULL FROM replies WHERE conversation_id = ?
ORDER BY at
"""
# The fields of a `Summary`, of the conversation `c` by its message `m`.
_SUMMARY = f"""
c.id, m.at, c.name, m.reply_to, c.state,
substr(m.body, 1, {_EXCERPT_LENGTH}) || iif(length(m.body) > {_EXCERPT_LENGTH}, '…', '') AS excerpt,
{status_of("m.id")} AS mail,
(
    SELECT {status_of("replies.id")} FROM replies WHERE conversation_id = c.id
    ORDER BY at DESC LIMIT 1
) AS replyMail,
NOT EXISTS (SELECT 1 FROM replies WHERE conversation_id = c.id AND at > c.last_at) AS isWaiting,
c.draft NOT NULL AS hasDraft
"""
# Backwards through the alphabet, the states are unread, read, archived.
_PAGE = f"""
SELECT {_SUMMARY}, c.state || '_' || c.last_at || '_' || c.id AS cursor
FROM messages AS c CROSS JOIN messages AS m
ON m.rowid = coalesce((SELECT max(rowid) FROM messages WHERE conversation_id = c.id), c.rowid)
WHERE c.conversation_id IS NULL AND (c.state, c.last_at, c.id) < (?, ?, ?) AND c.state >= ?
ORDER BY c.state DESC, c.last_at DESC, c.id DESC LIMIT ?
"""
_FOUND = f"""
SELECT {_SUMMARY}, CAST(m.rowid AS TEXT) AS cursor
FROM json_each(?) CROSS JOIN messages AS m ON m.rowid = value
CROSS JOIN messages AS c ON c.id = coalesce(m.conversation_id, m.id) ORDER BY m.rowid DESC
"""
_UNREAD = """
SELECT count(*)
FROM (SELECT 1 FROM messages WHERE conversation_id IS NULL AND state = 'unread' LIMIT 100)
"""


class Conversations(ConversationsApi):
    def __init__(
        self, sql: Sql, clock: Clock, outbox: Outbox, rules: Rules, set_alarm: Callable[[], None]
    ) -> None:
        self._sql, self._clock, self._outbox, self._rules = sql, clock, outbox, rules
        self._set_alarm = set_alarm

    def conversation(self, id: str) -> Conversation | None:
        for head in self._sql.rows(_HEAD, [id]):
            turns = self._sql.rows(_TURNS, [head["id"]] * 3)
            return Conversation(
                head["id"],
                head["name"],
                head["reply_to"],
                head["state"],
                hasKey=bool(head["key_hash"]),
                isBanned=self._rules.bans(head["reply_to"]),
                turns=[Turn(**turn, delivery=self._outbox.status(turn["id"])) for turn in turns],
                draft=head["draft"] and Draft(head["draft"], head["draft_at"], head["draft_by"]),
            )
        return None

    def unlock(self, key_hash: str) -> Conversation | None:
        id = self._sql.value("SELECT id FROM messages WHERE key_hash = ?", [key_hash])
        return self.conversation(id) if id else None

    def key_hash(self, id: str) -> str | None:
        found: str | None = self._sql.value("SELECT key_hash FROM messages WHERE id = ?", [id])
        return found

    def conversations(
        self, limit: int, before: str | None = None, archived: bool = False
    ) -> Summaries:
        first, last = ("archived", "archived") if archived else ("unread", "read")
        cursor = (before or "").split("_", 2)
        if len(cursor) < 3 or cursor[0] not in (first, last):
            cursor = [first, "~", ""]
        return self._summaries(self._sql.rows(_PAGE, [*cursor, last, limit + 1]), limit)

    def search(self, words: str, limit: int, before: str | None = None) -> Summaries:
        places = with_words(self._sql, words, limit + 1, before)
        return self._summaries(self._sql.rows(_FOUND, [json.dumps(places)]), limit)

    def mark(self, id: str, state: State, seen: str | None = None) -> Conversation | None:
        if (found := self.conversation(id)) and not found.is_followed_up(seen):
            self._sql.run("UPDATE messages SET state = ? WHERE id = ?", [state, found.id])
            if state == "read":
                self._note_reading(found.id)
        return self.conversation(id)

    def open(self, id: str) -> Conversation | None:
        for head in self._sql.rows(_HEAD, [id]):
            self._note_reading(head["id"])
        return self.conversation(id)

    def reply(
        self, id: str, body: str, mail: ReplyMail | None = None, seen: str | None = None
    ) -> Conversation | None:
        if (found := self.conversation(id)) and not found.is_followed_up(seen):
            self._sql.atomically(lambda: self._add_reply(found, body, mail))
            self._set_alarm()
        return self.conversation(id)

    def save_draft(
        self, id: str, body: str, by: str | None = None, shown: str = ""
    ) -> Conversation | None:
        if (found := self.conversation(id)) and shown != mark_of(body):
            old = found.draft
            owners = old.body if old and not old.by else ""
            if shown and shown != mark_of(owners) and owners not in body:
                body = f"{owners}\n\n{body}".strip()
            if not (by and owners) and body != (old.body if old else ""):
                self._set_draft(found, Draft(body, self.next_time(found), by) if body else None)
        return self.conversation(id)

    def next_time(self, conversation: Conversation | None) -> str:
        """Now, but after the last turn: turns go by time, and the clock can stand still."""
        ms = self._clock.now_ms()
        if conversation:
            last = datetime.fromisoformat(conversation.turns[-1].at)
            ms = max(ms, round(last.timestamp() * 1000) + 1)
        return timestamp(ms / 1000)

    def _add_reply(self, found: Conversation, body: str, mail: ReplyMail | None) -> None:
        self._note_reading(found.id)
        if found.draft and (found.draft.by or found.draft.body == body):
            self._set_draft(found, None)
        if (found.turns[-1].by, found.turns[-1].body) == ("owner", body):
            return
        id, at = str(uuid.uuid4()), self.next_time(found)
        self._sql.run(*REPLIES.insert(id=id, conversation_id=found.id, at=at, body=body))
        if mail:
            self._outbox.add(id, "reply", mail)

    def _set_draft(self, found: Conversation, draft: Draft | None) -> None:
        values = (draft.body, draft.at, draft.by) if draft else (None, None, None)
        query = "UPDATE messages SET draft = ?, draft_at = ?, draft_by = ? WHERE id = ?"
        self._sql.run(query, [*values, found.id])

    def _note_reading(self, id: str) -> None:
        self._sql.run("UPDATE messages SET state = 'read' WHERE id = ? AND state = 'unread'", [id])
        self._sql.run(
            "UPDATE messages SET read_at = ? "
            "WHERE (id = ? OR conversation_id = ?) AND read_at IS NULL",
            [timestamp(self._clock.now_ms() / 1000), id, id],
        )

    def _summaries(self, rows: list[Row], limit: int) -> Summaries:
        cursors = [row.pop("cursor") for row in rows]
        shown: dict[str, Summary] = {}
        for row in rows[:limit]:
            shown.setdefault(row["id"], Summary(**row))
        following = cursors[limit - 1] if len(rows) > limit else None
        return Summaries(list(shown.values()), self._sql.value(_UNREAD), following)
