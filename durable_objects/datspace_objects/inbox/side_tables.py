"""Tables and triggers that the Inbox's early migrations make, and the sixth folds away.

No query uses them. They are here so that an older store opens and an older export restores.
"""

from datspace_objects.storage.tables import Fold, Table

_KEY, _TEXT, _NUMBER = "TEXT PRIMARY KEY", "TEXT NOT NULL", "INTEGER NOT NULL"
_QUEUE = {"message_id": _KEY, "sender": _TEXT, "due": _NUMBER}

SEND_KEYS = Table(
    "send_keys",
    {"send": _NUMBER, "at": _NUMBER, "reply_key": _TEXT, "range_key": "TEXT"},
    exported=False,
)
DIGEST = Table("digest", _QUEUE, exported=False)
REPLY_OUTBOX = Table("reply_outbox", _QUEUE, exported=False)
KEY_SEEDS = Table("key_seeds", {"message_id": _KEY, "seed": _TEXT}, exported=False)
STATES = Table("conversations", {"id": _KEY, "at": _TEXT, "state": _TEXT, "read_at": "TEXT"})
FOLLOW_UPS = Table("follow_ups", {"message_id": _KEY, "conversation_id": _TEXT, "read_at": "TEXT"})
KEYS = Table("message_keys", {"conversation_id": _KEY, "hash": "TEXT NOT NULL UNIQUE"})

_ON_MESSAGE = """
CREATE TRIGGER message_added AFTER INSERT ON messages BEGIN
    INSERT INTO conversations (id, at, state) VALUES (new.id, new.at, 'unread');
    INSERT INTO message_words (rowid, name, reply_to, body)
    VALUES (new.rowid, new.name, new.reply_to, new.body);
END
"""
_ON_FOLLOW_UP = """
CREATE TRIGGER follow_up_added AFTER INSERT ON follow_ups BEGIN
    DELETE FROM conversations WHERE id = new.message_id;
END
"""
_ON_ERASURE = """
CREATE TRIGGER message_erased AFTER DELETE ON messages BEGIN
    INSERT INTO message_words (message_words, rowid, name, reply_to, body)
    VALUES ('delete', old.rowid, old.name, old.reply_to, old.body);
    DELETE FROM conversations WHERE id = old.id;
    DELETE FROM message_keys WHERE conversation_id = old.id;
    DELETE FROM replies WHERE conversation_id = old.id;
    INSERT INTO conversations (id, at, state, read_at)
    SELECT id, at, iif(read_at IS NULL, 'unread', 'read'), read_at
    FROM follow_ups JOIN messages ON id = message_id WHERE conversation_id = old.id;
    DELETE FROM follow_ups WHERE message_id = old.id OR conversation_id = old.id;
END
"""
_ON_REPLY_ERASURE = """
CREATE TRIGGER reply_erased AFTER DELETE ON replies BEGIN
    DELETE FROM reply_outbox WHERE message_id = old.id;
    DELETE FROM mail_attempts WHERE message_id = old.id;
END
"""
_ON_REPEAT_END = """
CREATE TRIGGER repeat_ended AFTER DELETE ON repeats BEGIN
    DELETE FROM key_seeds WHERE message_id = old.id;
END
"""
TRIGGERS = _ON_MESSAGE, _ON_FOLLOW_UP, _ON_ERASURE, _ON_REPLY_ERASURE, _ON_REPEAT_END

_ENQUEUE = "INSERT INTO outbox (message_id, sender, due, kind) SELECT message_id, sender, due,"
FOLDS: list[Fold | str] = [
    *(f"DROP TRIGGER {trigger.split()[2]}" for trigger in TRIGGERS),
    Fold(
        STATES,
        "UPDATE messages SET last_at = c.at, state = c.state, read_at = c.read_at "
        "FROM conversations AS c WHERE messages.id = c.id",
    ),
    Fold(
        FOLLOW_UPS,
        "UPDATE messages SET conversation_id = f.conversation_id, read_at = f.read_at "
        "FROM follow_ups AS f WHERE id = message_id",
    ),
    Fold(
        KEYS,
        "UPDATE messages SET key_hash = hash FROM message_keys AS k WHERE id = k.conversation_id",
    ),
    Fold(
        SEND_KEYS,
        "UPDATE sends SET reply_key = k.reply_key, range_key = k.range_key "
        "FROM send_keys AS k WHERE send = sends.rowid AND k.at = sends.at",
    ),
    Fold(KEY_SEEDS, "UPDATE repeats SET seed = k.seed FROM key_seeds AS k WHERE id = message_id"),
    Fold(
        DIGEST,
        f"{_ENQUEUE} 'digest' FROM digest JOIN messages ON id = message_id ORDER BY digest.rowid",
    ),
    Fold(REPLY_OUTBOX, f"{_ENQUEUE} 'reply' FROM reply_outbox"),
]
