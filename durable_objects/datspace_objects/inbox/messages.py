"""The Inbox: stores a message if the quota and the rules allow it, and has it mailed."""

import json
import uuid
from dataclasses import asdict, replace

from datspace_contract.core.remote import Done, Refused
from datspace_contract.inbox.api import (
    Accepted,
    Delivery,
    IdList,
    InboxApi,
    ListedMessage,
    MessageList,
    MessagesApi,
    Rows,
    RulesApi,
    Transmission,
)
from datspace_contract.inbox.conversations import ConversationsApi
from datspace_contract.owner.api import SessionsApi, TrailApi
from datspace_contract.verifier import Broken
from datspace_contract.witness.api import WitnessApi
from datspace_objects.inbox.conversations import Conversations
from datspace_objects.inbox.listing import Listing
from datspace_objects.inbox.outbox import Outbox
from datspace_objects.inbox.quota import Quota
from datspace_objects.inbox.rules import Rules
from datspace_objects.inbox.sessions import Sessions
from datspace_objects.inbox.tables import CONVERSATIONS, MAIL_ATTEMPTS, MESSAGES, MIGRATIONS
from datspace_objects.inbox.trail import Trail
from datspace_objects.inbox.witness import Witness
from datspace_objects.ports import Alarm, Clock, Mailer, Settings, Sql
from datspace_objects.storage.chain import StoredChain

_EXPORT_PAGE = 100


class Inbox(MessagesApi, InboxApi):
    def __init__(
        self, sql: Sql, clock: Clock, alarm: Alarm, mailer: Mailer, settings: Settings
    ) -> None:
        self._sql, self._clock, self._alarm = sql, clock, alarm
        sql.atomically(lambda: MIGRATIONS.apply(sql.rows))
        self._quota, self._rules = Quota(sql, clock), Rules(sql, clock)
        self._trail = Trail(sql, clock)
        self._outbox = Outbox(sql, clock, mailer, settings)
        self._conversations = Conversations(sql, clock, self._outbox, self._rules, self._set_alarm)
        self._listing = Listing(sql)
        self.parts: dict[type, object] = {
            MessagesApi: self,
            InboxApi: self,
            ConversationsApi: self._conversations,
            RulesApi: self._rules,
            SessionsApi: Sessions(sql, clock),
            TrailApi: self._trail,
            WitnessApi: Witness(sql, clock),
        }
        self._set_alarm()

    def transmit(self, request: Transmission) -> Accepted | Refused:
        outcome = self._sql.atomically(lambda: self._receive(request))
        self._set_alarm()
        return outcome

    def list(self, limit: int = 100, before: str | None = None) -> MessageList:
        at, _, id = (before or "~").partition("_")
        query = "SELECT * FROM messages WHERE (at, id) < (?, ?) ORDER BY at DESC, id DESC LIMIT ?"
        rows = self._sql.rows(query, [at, id, max(1, min(limit, 200))])
        return [ListedMessage(**row, delivery=self._outbox.status(row["id"])) for row in rows]

    def delivery(self, id: str) -> Delivery:
        return replace(self._outbox.status(id), history=self._outbox.attempts(id))

    def bodies(self, ids: IdList) -> dict[str, str]:
        query = "SELECT id, body FROM messages WHERE id IN (SELECT value FROM json_each(?))"
        return {row["id"]: row["body"] for row in self._sql.rows(query, [json.dumps(ids)])}

    def arrival(self, id: str) -> str | None:
        at: str | None = self._sql.value("SELECT at FROM messages WHERE id = ?", [id])
        return at

    def erase(self, id: str) -> bool:
        self._outbox.forget(id)
        self._quota.forget(id)
        was_here = bool(self._sql.rows("DELETE FROM messages WHERE id = ? RETURNING id", [id]))
        if was_here:
            self._listing.drop_erased_words()
        return was_here

    def erase_unless_followed(self, id: str) -> IdList:
        follow_ups = self._conversations.follow_ups(id)
        if not follow_ups:
            self.erase(id)
        return follow_ups

    def ids_from(self, address: str, limit: int) -> IdList:
        return self._listing.ids_from(address)[:limit]

    def ids_starting(self, start: str, limit: int) -> IdList:
        query = "SELECT id FROM messages WHERE id >= ? AND id < ? ORDER BY id LIMIT ?"
        return [row["id"] for row in self._sql.rows(query, [start, f"{start}~", limit])]

    def cut(self) -> dict[str, int]:
        *_, [ends] = self._sql.atomically(lambda: [self._sql.rows(*s) for s in MIGRATIONS.cut()])
        return ends | {"rules": self._rules.chain.head().seq, "trail": self._trail.chain.head().seq}

    def export_trail(self, after: int) -> Rows:
        return [dict(entry) for entry in self._trail.chain.after(after, _EXPORT_PAGE)]

    def restore_trail(self, rows_json: str) -> Done | Refused:
        return _restored(self._trail.chain, rows_json)

    def export_table(self, table: str, after: int) -> Rows:
        return self._sql.rows(*MIGRATIONS.exported[table].export(after, _EXPORT_PAGE))

    def restore_table(self, table: str, rows_json: str) -> Done | Refused:
        declared, rows = MIGRATIONS.exported[table], json.loads(rows_json)
        for row in rows:
            if missing := declared.missing(row):
                return Refused("conflict", f"a row of {table} has no {missing[0]}")
        statement = Conversations.restore if declared is CONVERSATIONS else declared.restore
        self._sql.atomically(lambda: [self._sql.rows(*statement(row)) for row in rows])
        return Done()

    def export(self, after: int) -> Rows:
        return self.export_table(MESSAGES.name, after)

    def restore(self, rows_json: str) -> Done | Refused:
        return self.restore_table(MESSAGES.name, rows_json)

    def export_mail(self, after: int) -> Rows:
        return self.export_table(MAIL_ATTEMPTS.name, after)

    def restore_mail(self, rows_json: str) -> Done | Refused:
        return self.restore_table(MAIL_ATTEMPTS.name, rows_json)

    def export_rules(self, after: int) -> Rows:
        return [dict(entry) for entry in self._rules.chain.after(after, _EXPORT_PAGE)]

    def restore_rules(self, rows_json: str) -> Done | Refused:
        return _restored(self._rules.chain, rows_json)

    async def on_alarm(self) -> None:
        self._quota.prune()
        await self._outbox.send_due()
        self._set_alarm()

    def _receive(self, request: Transmission) -> Accepted | Refused:
        self._quota.prune()
        if answer := self._quota.earlier_answer(request):
            return answer
        follows = self._conversations.followed_by(request)
        if isinstance(follows, Refused):
            return follows
        if refusal := self._quota.refusal(request):
            return refusal
        # Last, so that a wrong guess at the private list costs a message.
        if self._rules.bans(request.message.reply_to):
            return Refused("banned")
        id, at = str(uuid.uuid4()), self._conversations.next_time(follows)
        message = asdict(request.message)
        self._sql.run(*MESSAGES.insert(id=id, at=at, surface=request.surface, **message))
        if follows:
            self._conversations.add_follow_up(follows, id, at)
        elif request.key:
            self._conversations.add_key(id, request.key.hash)
        accepted = Accepted(id=id, at=at, seed=request.key.seed if request.key else None)
        self._quota.count(request, accepted)
        if request.mailFrom:
            self._outbox.add(id, request.mailFrom, self._quota.digest_time(request))
            if request.consoleUrl:
                self._outbox.link_to(request.consoleUrl)
        return accepted

    def _set_alarm(self) -> None:
        if times := [at for at in (self._outbox.next_due(), self._quota.next_due()) if at]:
            self._alarm.set(min(times))


def _restored(chain: StoredChain, rows_json: str) -> Done | Refused:
    try:
        chain.restore(json.loads(rows_json))
    except Broken as broken:
        return Refused("conflict", str(broken))
    return Done()
