"""Pages of conversations. Each query walks an index, so its time does not grow with the Inbox."""

import json
import re
from itertools import takewhile
from unicodedata import east_asian_width

from datspace_contract.core.mailbox import sender_of
from datspace_contract.core.model import MAX_SAFE_INTEGER
from datspace_contract.inbox.conversations import Summaries, Summary
from datspace_objects.inbox.outbox import status_of
from datspace_objects.ports import Sql
from datspace_objects.storage.tables import Row, Value

_EXCERPT_LENGTH = 140
_MOST_COUNTED = 100
# Of a conversation `c`, by its message `m`.
_SUMMARY = f"""
c.id, m.at, (SELECT name FROM messages WHERE id = c.id) AS name, m.reply_to, c.state,
substr(m.body, 1, {_EXCERPT_LENGTH}) || iif(length(m.body) > {_EXCERPT_LENGTH}, '…', '') AS excerpt,
{status_of("m.id")} AS mail,
(
    SELECT {status_of("replies.id")} FROM replies WHERE conversation_id = c.id
    ORDER BY at DESC LIMIT 1
) AS replyMail
"""
# Backwards through the alphabet, the states are unread, read, archived.
_PAGE = f"""
SELECT {_SUMMARY}, c.state || '_' || c.at || '_' || c.id AS cursor
FROM conversations AS c CROSS JOIN messages AS m ON m.id = coalesce(
    (SELECT message_id FROM follow_ups WHERE conversation_id = c.id ORDER BY rowid DESC LIMIT 1),
    c.id
)
WHERE (c.state, c.at, c.id) < (?, ?, ?) AND c.state >= ?
ORDER BY c.state DESC, c.at DESC, c.id DESC LIMIT ?
"""
_BY_WORDS = """
SELECT rowid AS place FROM message_words WHERE message_words MATCH ? AND rowid < ?
ORDER BY rowid DESC LIMIT ?
"""
_BY_TEXT = """
SELECT rowid AS place FROM messages WHERE instr(lower(coalesce(name, '') || ' ' || body), lower(?))
AND rowid < ? ORDER BY rowid DESC LIMIT ?
"""
_FOUND = f"""
SELECT {_SUMMARY}, CAST(place AS TEXT) AS cursor
FROM ({{places}}) CROSS JOIN messages AS m ON m.rowid = place CROSS JOIN conversations AS c
ON c.id = coalesce((SELECT conversation_id FROM follow_ups WHERE message_id = m.id), m.id)
ORDER BY place DESC
"""
_ADDRESS_STARTS = """
SELECT messages.id, reply_to FROM json_each(?) CROSS JOIN messages
ON reply_to COLLATE NOCASE BETWEEN value AND value || char(0x10FFFF) ORDER BY messages.rowid DESC
"""
_UNREAD = f"""
SELECT count(*) FROM (SELECT 1 FROM conversations WHERE state = 'unread' LIMIT {_MOST_COUNTED})
"""


class Listing:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def page(self, limit: int, before: str | None, *, archived: bool) -> Summaries:
        first, last = ("archived", "archived") if archived else ("unread", "read")
        cursor = (before or "").split("_", 2)
        if len(cursor) < 3 or cursor[0] not in (first, last):
            cursor = [first, "~", ""]
        return self._summaries(self._sql.rows(_PAGE, [*cursor, last, limit + 1]), limit)

    def search(self, words: str, limit: int, before: str | None) -> Summaries:
        place = int(before) if before and re.fullmatch("[0-9]{1,15}", before) else MAX_SAFE_INTEGER
        # Chinese and Japanese have no spaces, so the index holds a whole clause as one word.
        if any(east_asian_width(letter) == "W" for letter in words):
            places, wanted = _BY_TEXT, words
        else:
            places, wanted = _BY_WORDS, _match(words)
        values: list[Value] = [wanted, place, limit + 1]
        rows = self._sql.rows(_FOUND.format(places=places), values) if wanted else []
        return self._summaries(rows, limit)

    def ids_from(self, address: str) -> list[str]:
        sender = sender_of(address)
        name = sender.rpartition("@")[0]
        starts = [sender, f"{name}+", f'"{name}"', f'"{name}+']
        if not name.isascii():
            # The index knows no other capitals.
            start = "".join(takewhile(str.isascii, name))
            starts = [start, f'"{start}'] if start else [""]
        rows = self._sql.rows(_ADDRESS_STARTS, [json.dumps(starts)])
        return [row["id"] for row in rows if sender_of(row["reply_to"]) == sender]

    def drop_erased_words(self) -> None:
        """FTS5 only masks a deleted row's words, until its segments are merged."""
        self._sql.run("INSERT INTO message_words (message_words) VALUES ('optimize')")

    def _summaries(self, rows: list[Row], limit: int) -> Summaries:
        cursors = [row.pop("cursor") for row in rows]
        shown: dict[str, Summary] = {}
        for row in rows[:limit]:
            shown.setdefault(row["id"], Summary(**row))
        following = cursors[limit - 1] if len(rows) > limit else None
        return Summaries(list(shown.values()), self._sql.value(_UNREAD), following)


def _match(words: str) -> str:
    """Each word as the start of one, and quoted so that none is read as an operator."""
    phrases = (word.replace('"', " ").replace("\0", " ") for word in words.split())
    return " ".join(f'"{phrase}"*' for phrase in phrases if any(map(str.isalnum, phrase)))
