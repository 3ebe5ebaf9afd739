"""Erases a message with its follow-ups and replies, and the payloads of its sender's calls.

Anyone can write any words under any address, so neither alone makes a call the sender's.
`_erase_copies` has what does.

The order is what makes it safe. First comes the record of the erasure, which hides the payloads
from readers and exports; then the payloads go; the message goes last. After a crash at any step
the message is still listed, and deleting it again finishes the work.
"""

import json
from dataclasses import dataclass

from pydantic_core import to_json

from datspace_ai.ports import Clock
from datspace_ai.storage.sender_marks import MESSAGE, Try, letter_mark, sender_mark
from datspace_ai.storage.store import ERASED_MESSAGES, Store, marking
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_contract.core.errors import unavailable
from datspace_contract.core.remote import Remote
from datspace_contract.inbox.api import MessagesApi
from datspace_contract.inbox.conversations import ConversationsApi
from datspace_contract.inbox.keys import stand_in
from datspace_contract.ledger.events import timestamp

# A shorter text turns up inside unrelated ones, so it counts only as a whole argument.
_DISTINCTIVE_LENGTH = 20
_PAGE = 200
# Each payload may be a request to R2, and a Worker may make only so many.
_UNREAD_PAGE, _UNREAD_PAGES = 100, 5

# The message's receipts and the given ones, with the failed calls that repairs and replays link.
# The + keeps SQLite from walking the index of every call that sent no message.
_COPIES = """
WITH RECURSIVE copies AS (
    SELECT id, replay_of, repairs FROM invocations WHERE message_id = ?
    UNION SELECT value, NULL, NULL FROM json_each(?)
    UNION
    SELECT other.id, other.replay_of, other.repairs FROM invocations AS other JOIN copies
    ON other.id IN (copies.replay_of, copies.repairs)
    OR other.replay_of = copies.id OR other.repairs = copies.id
    WHERE +other.message_id IS NULL AND other.status != 'ok'
)
SELECT DISTINCT id FROM copies
"""
_MARKED = "SELECT invocation_id AS id FROM marks WHERE mark IN (SELECT value FROM json_each(?))"
# A payload has no invocation after a crash, or a restore of an export that had no cut. It is then
# in nobody's receipt, and counts as of any token.
_MARKED_BY_SAME_TOKEN = """
SELECT invocation_id AS id FROM marks LEFT JOIN invocations ON invocations.id = invocation_id
WHERE mark = ? AND (actor IS NULL OR actor IN (SELECT actor FROM invocations WHERE message_id = ?))
"""
_TEXTS = "SELECT id AS invocation_id, text FROM ({ids}) LEFT JOIN payloads ON invocation_id = id"
_SENT = f"""
SELECT id FROM invocations WHERE message_id = ?
UNION SELECT invocation_id FROM marks WHERE mark = '{MESSAGE}' || ?
"""
_WITH_PAYLOADS = f"""
SELECT message_id AS id FROM invocations JOIN payloads ON invocation_id = invocations.id
WHERE message_id > ?1 UNION SELECT substr(mark, {len(MESSAGE) + 1}) FROM marks
WHERE mark > '{MESSAGE}' || ?1 AND mark < '{MESSAGE}~' ORDER BY 1 LIMIT ?2
"""
# A receipt with no invocation could be of any age.
_OLDEST = """
SELECT min(coalesce(at, '')) AS at FROM json_each(?) AS wanted
LEFT JOIN invocations ON invocations.id = +wanted.value
"""
_TOMBSTONES = "SELECT id FROM erased_messages WHERE id > ? ORDER BY id LIMIT ?"


@dataclass(frozen=True)
class Erased:
    receipts: list[str]
    # When the oldest of the erased copies was stored, so that no earlier backup holds one.
    since: str


@dataclass
class Eraser:
    store: Store
    inbox: Remote[MessagesApi]
    conversations: Remote[ConversationsApi]
    clock: Clock
    withdrawals: Withdrawals

    async def message(self, id: str) -> Erased | None:
        """None if no receipt held it and the Inbox has none."""
        parts = []
        if self.store.database.is_bound:
            await self._mark_unread(erasing=id)
            parts.append(await self._erased(await self._erase_copies(id)))
        if arrival := await self.inbox.call(MessagesApi.arrival, id):
            parts.append(Erased([], arrival))
            await self.withdrawals.record("messages", [id])
        # A loop, because the sender may follow up meanwhile.
        while follow_ups := await self.inbox.call(MessagesApi.erase_unless_followed, id):
            parts += [await self.message(follow_up) for follow_up in follow_ups]
        return _together(parts)

    async def sender(self, address: str, ids: list[str]) -> Erased | None:
        """Erases these messages, and the failed calls from this mailbox, whatever their `+tag`."""
        tries = await self._tries_from(address) if self.store.database.is_bound else []
        return _together([await self._erased(tries), *[await self.message(id) for id in ids]])

    async def oldest(self, receipts: list[str]) -> str:
        """When the first of these receipts was stored."""
        [row] = await self.store.rows(_OLDEST, json.dumps(receipts))
        return str(row["at"])

    async def receipts(self, ids: list[str]) -> list[str]:
        """Gives those that still had a payload."""
        held = """SELECT value AS id FROM json_each(?) WHERE value IN
        (SELECT invocation_id FROM payloads) OR value IN (SELECT invocation_id FROM uploads)"""
        return await self._drop(held, json.dumps(ids))

    async def finish_all(self) -> None:
        """After a restore: an erasure that ran beside the export may be in it only in part."""
        await self.store.drop_erased()
        for query, erase_if_listed in ((_TOMBSTONES, True), (_WITH_PAYLOADS, False)):
            after = ""
            while ids := [row["id"] for row in await self.store.rows(query, after, _PAGE)]:
                listed = await self.inbox.call(MessagesApi.bodies, ids)
                for id in ids:
                    if (id in listed) == erase_if_listed:
                        await self.message(id)
                after = ids[-1]

    async def _erased(self, receipts: list[str]) -> Erased | None:
        return Erased(receipts, await self.oldest(receipts)) if receipts else None

    async def _tries_from(self, address: str) -> list[str]:
        await self._mark_unread()
        return await self.receipts(await self._ids(_MARKED, json.dumps([sender_mark(address)])))

    async def _erase_copies(self, id: str) -> list[str]:
        found = await self._ids(_SENT, id, id)
        letter = await self._letter(id)
        if letter or found:
            # Before the search, so that a call that ends now is either found or sees this.
            at = timestamp(self.clock.now())
            await self.store.batch(ERASED_MESSAGES.restore({"id": id, "at": at}))
        # Whatever their token: calls that had its key, or both its address and its whole text.
        proofs = [MESSAGE + id]
        if key_hash := await self.conversations.call(ConversationsApi.key_hash, id):
            proofs.append(stand_in(key_hash))
        if letter:
            proofs.append(letter_mark(*letter))
            found += await self._tries_by_same_token(id, *letter)
        found += await self._ids(_MARKED, json.dumps(proofs))
        return await self._drop(_COPIES, id, json.dumps(found))

    async def _tries_by_same_token(self, id: str, address: str, body: str) -> list[str]:
        """Those with its whole text and no usable address, or with its address and more text.
        The token is not enough, since a hosted assistant's users share one."""
        found = await self._ids(_MARKED_BY_SAME_TOKEN, letter_mark("", body), id)
        if len(body) >= _DISTINCTIVE_LENGTH:
            words = to_json(body).decode()[1:-1]
            query = _TEXTS.format(ids=_MARKED_BY_SAME_TOKEN)
            query += " WHERE text IS NULL OR instr(text, ?)"
            for row in await self.store.rows(query, sender_mark(address), id, words):
                call = Try.read(await self.store.payload(row))
                if call and words in to_json(call.arguments).decode():
                    found.append(row["invocation_id"])
        return found

    async def _letter(self, id: str) -> tuple[str, str] | None:
        """A message's address and text, from the Inbox or else from its receipt."""
        if found := await self.conversations.call(ConversationsApi.conversation, id):
            return next(((found.reply_to, t.body) for t in found.turns if t.id == id), None)
        for row in await self.store.rows(_TEXTS.format(ids=_SENT), id, id):
            if call := Try.read(await self.store.payload(row)):
                return call.addresses()[-1], str(call.arguments.get("body", "")).strip()
        return None

    async def _mark_unread(self, erasing: str = "") -> None:
        """Reads, once, the payloads that are stored without marks."""
        query = _TEXTS.format(ids=f"{_MARKED} LIMIT {_UNREAD_PAGE}")
        for _ in range(_UNREAD_PAGES):
            rows = await self.store.rows(query, '["unread"]')
            if not rows:
                return
            calls = {row["invocation_id"]: Try.read(await self.store.payload(row)) for row in rows}
            await self.store.batch(*(s for id, call in calls.items() for s in marking(id, call)))
            # Release 0.3 deleted messages, and could not find payloads that had no invocation.
            sent = {call.message_id for call in calls.values() if call and call.message_id}
            for gone in sent - {erasing, *await self.inbox.call(MessagesApi.bodies, [*sent])}:
                await self._erase_copies(gone)
        message = "Nothing is erased yet: receipts of an earlier release are still being indexed."
        raise unavailable(message, "Ask again. Each try goes on from the last.")

    async def _ids(self, query: str, *values: str) -> list[str]:
        return [row["id"] for row in await self.store.rows(query, *values)]

    async def _drop(self, ids: str, *values: str) -> list[str]:
        """Erases each receipt that the query gives as `id`. Gives those that had a payload."""
        mark = f"INSERT INTO erasures SELECT id, ? FROM ({ids}) WHERE true ON CONFLICT DO NOTHING"
        at = timestamp(self.clock.now())
        _, rows = await self.store.batch((mark, [at, *values]), (ids, values))
        erased = list(dict.fromkeys(row["id"] for row in rows))
        await self.withdrawals.record("receipts", erased)
        dropped = set(await self.store.drop_erased())
        return [id for id in erased if id in dropped]


def _together(parts: list[Erased | None]) -> Erased | None:
    found = [part for part in parts if part]
    if not found:
        return None
    receipts = [receipt for part in found for receipt in part.receipts]
    return Erased(receipts, min(part.since for part in found))
