"""What the Inbox stores. `messages` and `limits` are the original's tables.

A table in a migration is exported and restored under its name, unless it says otherwise.
"""

from datspace_objects.storage.chain import chain_table, no_replace
from datspace_objects.storage.cosigned import cosigned_table
from datspace_objects.storage.tables import Migrations, Table

MESSAGES = Table(
    "messages",
    {
        "id": "TEXT PRIMARY KEY",
        "at": "TEXT NOT NULL",
        "name": "TEXT",
        "reply_to": "TEXT NOT NULL",
        "body": "TEXT NOT NULL",
        "surface": "TEXT NOT NULL",
    },
)
# The original's quotas. They are copied to `sends` once, and then only pruned.
LIMITS = Table(
    "limits",
    {
        "sender_key": "TEXT PRIMARY KEY",
        "window_start": "INTEGER NOT NULL",
        "count": "INTEGER NOT NULL",
    },
    exported=False,
)
SENDS = Table("sends", {"sender_key": "TEXT NOT NULL", "at": "INTEGER NOT NULL"}, exported=False)
REPEATS = Table(
    "repeats",
    {
        "key": "TEXT PRIMARY KEY",
        "digest": "TEXT NOT NULL",
        "id": "TEXT NOT NULL",
        "at": "TEXT NOT NULL",
        "expires": "INTEGER NOT NULL",
    },
    exported=False,
)
OUTBOX = Table(
    "outbox",
    {"message_id": "TEXT PRIMARY KEY", "sender": "TEXT NOT NULL", "due": "INTEGER NOT NULL"},
    exported=False,
)
MAIL_ATTEMPTS = Table(
    "mail_attempts",
    {"message_id": "TEXT NOT NULL", "at": "TEXT NOT NULL", "error": "TEXT"},
    identity=("message_id", "at"),
)
# What else a row of `sends` counts against. After a roll-back its rowid may be reused, so `at` too.
SEND_KEYS = Table(
    "send_keys",
    {
        "send": "INTEGER NOT NULL",
        "at": "INTEGER NOT NULL",
        "reply_key": "TEXT NOT NULL",
        "range_key": "TEXT",
    },
    exported=False,
)
# Messages that wait to be mailed together. Release 0.3 would mail each one that is in `outbox`.
DIGEST = Table("digest", OUTBOX.columns, exported=False)
RULES = chain_table("rules")
# One row for each first message. `at` is that of the sender's newest message.
CONVERSATIONS = Table(
    "conversations",
    {
        "id": "TEXT PRIMARY KEY",
        "at": "TEXT NOT NULL",
        "state": "TEXT NOT NULL",
        "read_at": "TEXT",
    },
)
# A follow-up is a row of `messages` too, so it is counted, mailed and erased like any other.
FOLLOW_UPS = Table(
    "follow_ups",
    {"message_id": "TEXT PRIMARY KEY", "conversation_id": "TEXT NOT NULL", "read_at": "TEXT"},
)
# Its tries are in `mail_attempts`, under its own id.
REPLIES = Table(
    "replies",
    {
        "id": "TEXT PRIMARY KEY",
        "conversation_id": "TEXT NOT NULL",
        "at": "TEXT NOT NULL",
        "body": "TEXT NOT NULL",
    },
)
MESSAGE_KEYS = Table(
    "message_keys", {"conversation_id": "TEXT PRIMARY KEY", "hash": "TEXT NOT NULL UNIQUE"}
)
# Each goes with its row of `repeats`.
KEY_SEEDS = Table(
    "key_seeds", {"message_id": "TEXT PRIMARY KEY", "seed": "TEXT NOT NULL"}, exported=False
)
REPLY_OUTBOX = Table("reply_outbox", OUTBOX.columns, exported=False)

# Triggers, so that the new tables stay true under a restore, and under release 0.3 after a
# roll-back.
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

_TEXT = "TEXT NOT NULL"
_PASS = {"fingerprint": "TEXT PRIMARY KEY", "secret": _TEXT, "expires_at": _TEXT}
SIGN_IN_LINKS = Table("sign_in_links", _PASS, exported=False)
SESSIONS = Table(
    "sessions",
    _PASS | dict.fromkeys(("id", "browser", "host", "at", "seen_at"), _TEXT),
    exported=False,
)
TRAIL = chain_table("trail")
TRAIL_HELD = Table("trail_held", dict.fromkeys(("at", "type", "data"), _TEXT), exported=False)
WITNESSED = cosigned_table("witnessed", exported=True)
CONTRADICTIONS = Table(
    "contradictions",
    {"id": "TEXT PRIMARY KEY", "proved": "INTEGER NOT NULL"}
    | dict.fromkeys(("origin", "at", "cosigned", "request"), _TEXT),
)

MIGRATIONS = Migrations(
    [
        MESSAGES,
        LIMITS,
        "CREATE INDEX messages_by_time ON messages (at, id)",
        SENDS,
        "INSERT INTO sends (sender_key, at) SELECT sender_key, window_start "
        "FROM limits, json_each('[1, 2, 3]') WHERE value <= count",
        REPEATS,
        OUTBOX,
        MAIL_ATTEMPTS,
        "CREATE INDEX mail_attempts_by_message ON mail_attempts (message_id)",
        RULES,
        no_replace(RULES),
    ],
    [
        SEND_KEYS,
        DIGEST,
        "CREATE INDEX sends_by_key ON sends (sender_key)",
        "CREATE INDEX sends_by_time ON sends (at)",
        "CREATE INDEX send_keys_by_time ON send_keys (at, send)",
        "CREATE INDEX send_keys_by_range ON send_keys (range_key)",
    ],
    [SESSIONS, SIGN_IN_LINKS, TRAIL, no_replace(TRAIL), TRAIL_HELD],
    [
        *(CONVERSATIONS, FOLLOW_UPS, REPLIES, MESSAGE_KEYS, KEY_SEEDS, REPLY_OUTBOX),
        "INSERT INTO conversations (id, at, state) "
        "SELECT id, at, 'unread' FROM messages ORDER BY rowid",
        "CREATE INDEX conversations_in_order ON conversations (state, at, id)",
        "CREATE INDEX follow_ups_by_conversation ON follow_ups (conversation_id)",
        "CREATE INDEX replies_by_conversation ON replies (conversation_id, at)",
        "CREATE INDEX messages_by_sender ON messages (reply_to COLLATE NOCASE)",
        "CREATE VIRTUAL TABLE message_words USING fts5(name, reply_to, body, "
        "content = messages, columnsize = 0, tokenize = 'unicode61 remove_diacritics 2')",
        "INSERT INTO message_words (message_words) VALUES ('rebuild')",
        *(_ON_MESSAGE, _ON_FOLLOW_UP, _ON_ERASURE, _ON_REPLY_ERASURE, _ON_REPEAT_END),
    ],
    [WITNESSED, CONTRADICTIONS],
)
