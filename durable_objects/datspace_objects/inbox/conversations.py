"""One conversation: its key, its turns, and what the owner has done with it."""

import uuid
from collections.abc import Callable
from datetime import datetime

from datspace_contract.core.remote import Refused
from datspace_contract.inbox.api import Transmission
from datspace_contract.inbox.conversations import (
    MAX_FOLLOW_UPS,
    Conversation,
    ConversationsApi,
    ReplyMail,
    State,
    Summaries,
    Turn,
)
from datspace_contract.ledger.events import timestamp
from datspace_objects.inbox.listing import Listing
from datspace_objects.inbox.outbox import Outbox
from datspace_objects.inbox.rules import Rules
from datspace_objects.inbox.tables import FOLLOW_UPS, MESSAGE_KEYS, REPLIES
from datspace_objects.ports import Clock, Sql
from datspace_objects.storage.tables import Row, Statement

_HEAD = """
SELECT id, name, reply_to, state, id IN (SELECT conversation_id FROM message_keys) AS has_key
FROM conversations JOIN messages USING (id)
WHERE id = coalesce((SELECT conversation_id FROM follow_ups WHERE message_id = ?), ?)
"""
_TURNS = """
SELECT id, messages.at AS at, 'sender' AS "by", body, surface, read_at AS readAt
FROM conversations JOIN messages USING (id) WHERE id = ?
UNION ALL SELECT id, at, 'sender', body, surface, read_at
FROM follow_ups JOIN messages ON id = message_id WHERE conversation_id = ?
UNION ALL SELECT id, at, 'owner', body, NULL, NULL FROM replies WHERE conversation_id = ?
ORDER BY at
"""


class Conversations(ConversationsApi):
    """A method that takes an `id` takes that of any of the sender's messages in the conversation,
    and does nothing if there is none."""

    def __init__(
        self, sql: Sql, clock: Clock, outbox: Outbox, rules: Rules, set_alarm: Callable[[], None]
    ) -> None:
        self._sql, self._clock, self._outbox, self._rules = sql, clock, outbox, rules
        self._listing, self._set_alarm = Listing(sql), set_alarm

    def unlock(self, key_hash: str) -> Conversation | None:
        id = self.id_for_key(key_hash)
        return self.conversation(id) if id else None

    def conversations(
        self, limit: int, before: str | None = None, archived: bool = False
    ) -> Summaries:
        return self._listing.page(limit, before, archived=archived)

    def search(self, words: str, limit: int, before: str | None = None) -> Summaries:
        return self._listing.search(words, limit, before)

    def mark(self, id: str, state: State, seen: str | None = None) -> Conversation | None:
        if (found := self.conversation(id)) and not found.is_followed_up(seen):
            self._mark(id, state)
        return self.conversation(id)

    def open(self, id: str) -> Conversation | None:
        self._open(id)
        return self.conversation(id)

    def reply(
        self, id: str, body: str, mail: ReplyMail | None = None, seen: str | None = None
    ) -> Conversation | None:
        if (found := self.conversation(id)) and not found.is_followed_up(seen):
            self._sql.atomically(lambda: self._reply(id, body, mail))
        self._set_alarm()
        return self.conversation(id)

    def conversation(self, id: str) -> Conversation | None:
        head = self._head(id)
        if not head:
            return None
        turns = self._turns(head["id"])
        return Conversation(
            head["id"],
            head["name"],
            head["reply_to"],
            head["state"],
            hasKey=bool(head["has_key"]),
            isBanned=self._rules.bans(head["reply_to"]),
            turns=[Turn(**turn, delivery=self._outbox.status(turn["id"])) for turn in turns],
        )

    def id_for_key(self, key_hash: str) -> str | None:
        query = "SELECT conversation_id FROM message_keys WHERE hash = ?"
        id: str | None = self._sql.value(query, [key_hash])
        return id

    def key_hash(self, id: str) -> str | None:
        query = "SELECT hash FROM message_keys WHERE conversation_id = ?"
        found: str | None = self._sql.value(query, [id])
        return found

    def add_key(self, conversation: str, key_hash: str) -> None:
        self._sql.run(*MESSAGE_KEYS.insert(conversation_id=conversation, hash=key_hash))

    def follow_ups(self, conversation: str) -> list[str]:
        query = "SELECT message_id FROM follow_ups WHERE conversation_id = ?"
        return [row["message_id"] for row in self._sql.rows(query, [conversation])]

    def followed_by(self, request: Transmission) -> str | Refused | None:
        """The conversation that a message joins, if it is a follow-up."""
        if not request.follows:
            return None
        head = self._head(self.id_for_key(request.follows) or "")
        if not head:
            return Refused("wrong_key")
        # One address, so that a ban stops the whole of it and erasing the sender finds it all.
        if head["reply_to"].lower() != request.message.reply_to.lower():
            return Refused("other_address")
        if len(self.follow_ups(head["id"])) >= MAX_FOLLOW_UPS:
            return Refused("conversation_full")
        return str(head["id"])

    def add_follow_up(self, conversation: str, message_id: str, at: str) -> None:
        self._sql.run(*FOLLOW_UPS.insert(message_id=message_id, conversation_id=conversation))
        query = "UPDATE conversations SET at = ?, state = 'unread' WHERE id = ?"
        self._sql.run(query, [at, conversation])

    def next_time(self, conversation: str | None) -> str:
        """Now, but after the last turn: turns go by time, and the clock can stand still."""
        ms = self._clock.now_ms()
        if conversation:
            last = datetime.fromisoformat(self._turns(conversation)[-1]["at"])
            ms = max(ms, round(last.timestamp() * 1000) + 1)
        return timestamp(ms / 1000)

    def _mark(self, id: str, state: State) -> None:
        if head := self._head(id):
            self._sql.run("UPDATE conversations SET state = ? WHERE id = ?", [state, head["id"]])
            if state == "read":
                self._note_reading(head["id"])

    def _open(self, id: str) -> None:
        head = self._head(id)
        if head and head["state"] == "unread":
            self._mark(id, "read")
        elif head:
            self._note_reading(head["id"])

    def _reply(self, id: str, body: str, mail: ReplyMail | None) -> None:
        head = self._head(id)
        if not head:
            return
        self._open(id)
        last = self._turns(head["id"])[-1]
        if (last["by"], last["body"]) == ("owner", body):
            return
        reply_id, at = str(uuid.uuid4()), self.next_time(head["id"])
        self._sql.run(*REPLIES.insert(id=reply_id, conversation_id=head["id"], at=at, body=body))
        if mail:
            self._outbox.add_reply(reply_id, mail)

    @staticmethod
    def restore(row: Row) -> Statement:
        """Restoring its message made the row."""
        query = "UPDATE conversations SET at = ?, state = ?, read_at = ? WHERE id = ?"
        return query, [row["at"], row["state"], row.get("read_at"), row.get("id")]

    def _note_reading(self, conversation: str) -> None:
        values = [timestamp(self._clock.now_ms() / 1000), conversation]
        for table, column in (("conversations", "id"), ("follow_ups", "conversation_id")):
            query = f"UPDATE {table} SET read_at = ? WHERE {column} = ? AND read_at IS NULL"
            self._sql.run(query, values)

    def _head(self, id: str) -> Row | None:
        return next(iter(self._sql.rows(_HEAD, [id, id])), None)

    def _turns(self, conversation: str) -> list[Row]:
        return self._sql.rows(_TURNS, [conversation] * 3)
