"""Takes a message if the quota and the rules allow it, has it mailed, and erases it."""

import json
import uuid
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

from datspace_contract.core.remote import Refused
from datspace_contract.inbox.api import (
    Accepted,
    IdList,
    ListedMessage,
    MessageList,
    MessagesApi,
    Transmission,
)
from datspace_contract.inbox.conversations import MAX_FOLLOW_UPS, Conversation, Delivery
from datspace_objects.inbox.conversations import Conversations
from datspace_objects.inbox.outbox import Outbox
from datspace_objects.inbox.quota import Quota
from datspace_objects.inbox.rules import Rules
from datspace_objects.inbox.search import from_sender
from datspace_objects.inbox.tables import MESSAGES
from datspace_objects.ports import Sql

_LIST = """
SELECT id, at, name, reply_to, body, surface FROM messages
WHERE (at, id) < (?, ?) ORDER BY at DESC, id DESC LIMIT ?
"""
# It may quote the follow-up that is erased.
_FORGET_ASSISTANTS_DRAFT = """
UPDATE messages SET draft = NULL, draft_at = NULL, draft_by = NULL
WHERE draft_by NOT NULL AND id = (SELECT conversation_id FROM messages WHERE id = ?)
"""
_DETACH_FOLLOW_UPS = """
UPDATE messages SET conversation_id = NULL, last_at = at,
state = iif(read_at IS NULL, 'unread', 'read') WHERE conversation_id = ?
"""


@dataclass
class Messages(MessagesApi):
    sql: Sql
    quota: Quota
    rules: Rules
    outbox: Outbox
    conversations: Conversations
    set_alarm: Callable[[], None]

    def transmit(self, request: Transmission) -> Accepted | Refused:
        outcome = self.sql.atomically(lambda: self._receive(request))
        self.set_alarm()
        return outcome

    def list(self, limit: int = 100, before: str | None = None) -> MessageList:
        at, _, id = (before or "~").partition("_")
        rows = self.sql.rows(_LIST, [at, id, max(1, min(limit, 200))])
        return [ListedMessage(**row, delivery=self.outbox.status(row["id"])) for row in rows]

    def delivery(self, id: str) -> Delivery:
        return replace(self.outbox.status(id), history=self.outbox.attempts(id))

    def bodies(self, ids: IdList) -> dict[str, str]:
        query = "SELECT id, body FROM messages WHERE id IN (SELECT value FROM json_each(?))"
        return {row["id"]: row["body"] for row in self.sql.rows(query, [json.dumps(ids)])}

    def arrival(self, id: str) -> str | None:
        at: str | None = self.sql.value("SELECT at FROM messages WHERE id = ?", [id])
        return at

    def erase(self, id: str) -> bool:
        return self.sql.atomically(lambda: self._erase(id))

    def erase_unless_followed(self, id: str) -> IdList:
        follow_ups = self.sql.rows("SELECT id FROM messages WHERE conversation_id = ?", [id])
        if not follow_ups:
            self.erase(id)
        return [row["id"] for row in follow_ups]

    def ids_from(self, address: str, limit: int) -> IdList:
        return from_sender(self.sql, address)[:limit]

    def ids_starting(self, start: str, limit: int) -> IdList:
        query = "SELECT id FROM messages WHERE id >= ? AND id < ? ORDER BY id LIMIT ?"
        return [row["id"] for row in self.sql.rows(query, [start, f"{start}~", limit])]

    def _receive(self, request: Transmission) -> Accepted | Refused:
        self.quota.prune()
        if answer := self.quota.earlier_answer(request):
            return answer
        followed = self.conversations.unlock(request.follows) if request.follows else None
        if refusal := _follow_up_refusal(request, followed) or self.quota.refusal(request):
            return refusal
        # Last, so that a wrong guess at the private list costs a message.
        if self.rules.bans(request.message.reply_to):
            return Refused("banned")
        id, at = str(uuid.uuid4()), self.conversations.next_time(followed)
        row = asdict(request.message) | {"id": id, "at": at, "surface": request.surface}
        if followed:
            self.sql.run(*MESSAGES.insert(**row, conversation_id=followed.id))
            query = "UPDATE messages SET last_at = ?, state = 'unread' WHERE id = ?"
            self.sql.run(query, [at, followed.id])
        else:
            key_hash = request.key.hash if request.key else None
            self.sql.run(*MESSAGES.insert(**row, last_at=at, key_hash=key_hash))
        accepted = Accepted(id=id, at=at, seed=request.key.seed if request.key else None)
        self.quota.count(request, accepted)
        if request.mailFrom:
            digest_at = self.quota.digest_time(request)
            self.outbox.add(id, "digest" if digest_at else "message", request.mailFrom, digest_at)
            if request.consoleUrl:
                self.outbox.link_to(request.consoleUrl)
        return accepted

    def _erase(self, id: str) -> bool:
        self.outbox.forget(id)
        self.quota.forget(id)
        self.sql.run("DELETE FROM replies WHERE conversation_id = ?", [id])
        self.sql.run(_FORGET_ASSISTANTS_DRAFT, [id])
        self.sql.run(_DETACH_FOLLOW_UPS, [id])
        return bool(self.sql.rows("DELETE FROM messages WHERE id = ? RETURNING id", [id]))


def _follow_up_refusal(request: Transmission, followed: Conversation | None) -> Refused | None:
    if not followed:
        return Refused("wrong_key") if request.follows else None
    # One address, so that a ban stops the whole of it and erasing the sender finds it all.
    if followed.reply_to.lower() != request.message.reply_to.lower():
        return Refused("other_address")
    is_full = sum(turn.by == "sender" for turn in followed.turns) > MAX_FOLLOW_UPS
    return Refused("conversation_full") if is_full else None
