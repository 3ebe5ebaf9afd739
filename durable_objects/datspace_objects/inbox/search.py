"""Finds messages by their words or by their sender's mailbox."""

import json
import re
from itertools import takewhile
from unicodedata import east_asian_width

from datspace_contract.core.mailbox import sender_of
from datspace_contract.core.model import MAX_SAFE_INTEGER
from datspace_objects.ports import Sql

_BY_WORDS = """
SELECT rowid AS place FROM message_words WHERE message_words MATCH ? AND rowid < ?
ORDER BY rowid DESC LIMIT ?
"""
_BY_TEXT = """
SELECT rowid AS place FROM messages WHERE instr(lower(coalesce(name, '') || ' ' || body), lower(?))
AND rowid < ? ORDER BY rowid DESC LIMIT ?
"""
_ADDRESS_STARTS = """
SELECT messages.id, reply_to FROM json_each(?) CROSS JOIN messages
ON reply_to COLLATE NOCASE BETWEEN value AND value || char(0x10FFFF) ORDER BY messages.rowid DESC
"""


def with_words(sql: Sql, words: str, limit: int, before: str | None) -> list[int]:
    """The rowids of the messages that have every word, newest first."""
    place = int(before) if before and re.fullmatch("[0-9]{1,15}", before) else MAX_SAFE_INTEGER
    # Chinese and Japanese have no spaces, so the index holds a whole clause as one word.
    is_wide = any(east_asian_width(letter) == "W" for letter in words)
    query, wanted = (_BY_TEXT, words) if is_wide else (_BY_WORDS, _match(words))
    return [row["place"] for row in sql.rows(query, [wanted, place, limit])] if wanted else []


def from_sender(sql: Sql, address: str) -> list[str]:
    """The ids of this mailbox's messages, newest first."""
    sender = sender_of(address)
    name = sender.rpartition("@")[0]
    starts = [sender, f"{name}+", f'"{name}"', f'"{name}+']
    if not name.isascii():
        # The index knows no other capitals.
        start = "".join(takewhile(str.isascii, name))
        starts = [start, f'"{start}'] if start else [""]
    rows = sql.rows(_ADDRESS_STARTS, [json.dumps(starts)])
    return [row["id"] for row in rows if sender_of(row["reply_to"]) == sender]


def _match(words: str) -> str:
    """Each word as the start of one, and quoted so that none is read as an operator."""
    phrases = (word.replace('"', " ").replace("\0", " ") for word in words.split())
    return " ".join(f'"{phrase}"*' for phrase in phrases if any(map(str.isalnum, phrase)))
