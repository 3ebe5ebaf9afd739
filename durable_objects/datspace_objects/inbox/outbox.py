"""Mails messages to the owner and replies to their senders, and retries a failure with back-off."""

import json
import logging
from contextlib import suppress
from dataclasses import asdict

from datspace_contract.inbox.conversations import Attempt, Delivery, MailSender, ReplyMail
from datspace_contract.ledger.events import timestamp
from datspace_objects.inbox import letters
from datspace_objects.inbox.tables import MAIL_ATTEMPTS, OUTBOX
from datspace_objects.ports import Clock, Letter, Mailer, MailError, Settings, Sql
from datspace_objects.storage.tables import META, Row

# The pauses are 2 s, 8 s, 32 s and so on, so the last try is about 12 hours after the first.
MAX_ATTEMPTS = 9
_FIRST_PAUSE_MS = 2000
_MAX_ERROR_LENGTH = 300
# Stands for the error of an erased message, which may quote the sender's address.
_REDACTED = "failed"
# The account cannot mail this sender. A retry could only double what the owner then sends by hand.
_FINAL = ("E_RECIPIENT_", "E_SENDER_", "E_VALIDATION_ERROR", "there is no MAIL binding")
# For each kind of letter, the rows of the next that is due.
_NEXT = {
    "reply": """
SELECT replies.id, replies.body, reply_to, messages.at AS began, sender FROM outbox
JOIN replies ON replies.id = message_id JOIN messages ON messages.id = replies.conversation_id
WHERE kind = 'reply' AND due <= ? ORDER BY due LIMIT 1""",
    "message": """
SELECT id, name, reply_to, body, surface, sender, conversation_id AS follows FROM outbox
JOIN messages ON id = message_id WHERE kind = 'message' AND due <= ? ORDER BY due LIMIT 1""",
    # Its messages share their time, at every try. Whole, thousands would fill the memory.
    "digest": f"""
SELECT id, at, name, reply_to, sender, substr(body, 1, {letters.EXCERPT_LENGTH + 1}) AS body
FROM outbox JOIN messages ON id = message_id WHERE kind = 'digest' AND due <= ?
AND due = (SELECT min(due) FROM outbox WHERE kind = 'digest') ORDER BY outbox.rowid""",
}
_AMONG = "message_id IN (SELECT value FROM json_each(?))"


def status_of(id: str) -> str:
    """SQL for the `status` that `Outbox.status` gives, where `id` is SQL too."""
    queued = f"EXISTS (SELECT 1 FROM outbox WHERE message_id = {id})"
    last_try = (
        "SELECT iif(error != '', 'failed', 'sent') FROM mail_attempts "
        f"WHERE message_id = {id} ORDER BY rowid DESC LIMIT 1"
    )
    return f"iif({queued}, 'pending', coalesce(({last_try}), 'none'))"


class Outbox:
    def __init__(self, sql: Sql, clock: Clock, mailer: Mailer, settings: Settings) -> None:
        self._sql, self._clock, self._mailer, self._settings = sql, clock, mailer, settings

    def add(self, id: str, kind: str, mail: MailSender | ReplyMail, due: int | None = None) -> None:
        """Queues a message's or a reply's mail, for now unless `due` is given."""
        if self._settings.get("INBOX_TO"):
            text, due = json.dumps(asdict(mail)), due or self._clock.now_ms()
            self._sql.run(*OUTBOX.insert(message_id=id, kind=kind, sender=text, due=due))

    def link_to(self, console_url: str) -> None:
        self._sql.run(*META.replace(name="console_url", value=console_url))

    def forget(self, message_id: str) -> None:
        """Stops the mail of a message that is being erased, and that of the replies to it."""
        self._cancel([message_id])
        replies = "message_id IN (SELECT id FROM replies WHERE conversation_id = ?)"
        for table in (OUTBOX, MAIL_ATTEMPTS):
            self._sql.run(f"DELETE FROM {table.name} WHERE {replies}", [message_id])
        redact = "UPDATE mail_attempts SET error = ? WHERE message_id = ? AND error != ''"
        self._sql.run(redact, [_REDACTED, message_id])

    def next_due(self) -> int | None:
        due: int | None = self._sql.value("SELECT min(due) FROM outbox")
        return due

    def attempts(self, message_id: str) -> list[Attempt]:
        query = "SELECT at, error FROM mail_attempts WHERE message_id = ? ORDER BY rowid"
        return [Attempt(**row) for row in self._sql.rows(query, [message_id])]

    def status(self, message_id: str) -> Delivery:
        attempts = self.attempts(message_id)
        error = attempts[-1].error if attempts else None
        if due := self._sql.value("SELECT due FROM outbox WHERE message_id = ?", [message_id]):
            return Delivery("pending", len(attempts), error, nextAt=timestamp(due / 1000))
        if error:
            return Delivery("failed", len(attempts), error)
        return Delivery("sent" if attempts else "none", len(attempts))

    async def send_due(self) -> None:
        for kind, query in _NEXT.items():
            while due := self._sql.rows(query, [self._clock.now_ms()]):
                await self._send(kind, due)

    async def _send(self, kind: str, messages: list[Row]) -> None:
        """One letter, noted as a try for each of its messages."""
        ids, error = [message["id"] for message in messages], None
        attempt = len(self.attempts(ids[0])) + 1
        # Before the await: a crash while mailing leaves a retry, so a letter may come twice.
        retry_at = self._clock.now_ms() + _FIRST_PAUSE_MS * 4 ** (attempt - 1)
        self._sql.run(f"UPDATE outbox SET due = ? WHERE {_AMONG}", [retry_at, json.dumps(ids)])
        try:
            await self._mailer.send(self._letter(kind, messages))
        except MailError as failure:
            error = str(failure)[:_MAX_ERROR_LENGTH] or "unknown error"
            logging.error(f"Mail for message {ids[0]} failed, try {attempt} of {MAX_ATTEMPTS}.")
        left = f"SELECT count(*) FROM outbox WHERE {_AMONG}"
        if error and self._sql.value(left, [json.dumps(ids)]) < len(ids):  # erased during the await
            error = _REDACTED
        at = timestamp(self._clock.now_ms() / 1000)
        tries = [(id, at, error) for id in ids]
        self._sql.run(*MAIL_ATTEMPTS.insert_many(("message_id", "at", "error"), tries))
        is_final = kind == "reply" and error is not None and error.startswith(_FINAL)
        if error is None or is_final or attempt >= MAX_ATTEMPTS:
            self._cancel(ids)
            if kind == "reply" and error and error != _REDACTED:
                await self._tell_owner(messages[0], error)

    async def _tell_owner(self, reply: Row, error: str) -> None:
        """One try: the console shows the failure too."""
        if to := self._settings.get("INBOX_TO"):
            with suppress(MailError):
                sender = _reply_mail(reply).sender
                await self._mailer.send(letters.undelivered(sender, to, reply, error))

    def _cancel(self, ids: list[str]) -> None:
        self._sql.run(f"DELETE FROM outbox WHERE {_AMONG}", [json.dumps(ids)])

    def _letter(self, kind: str, messages: list[Row]) -> Letter:
        to = self._settings.get("INBOX_TO")
        if not to:
            raise MailError("INBOX_TO is not set")
        if kind == "reply":
            return letters.reply(_reply_mail(messages[0]), messages[0])
        sender = MailSender(**json.loads(messages[0]["sender"]))
        if kind == "digest":
            return letters.digest(sender, to, messages)
        console = self._sql.value("SELECT value FROM meta WHERE name = 'console_url'")
        return letters.single(sender, to, messages[0], console)


def _reply_mail(queued: Row) -> ReplyMail:
    fields = json.loads(queued["sender"])
    return ReplyMail(MailSender(**fields["sender"]), fields["author"], fields["replyTo"])
