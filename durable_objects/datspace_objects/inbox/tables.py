"""What the Inbox stores. `messages` and `limits` are the original's tables.

A table or column that a migration adds is exported and restored, unless the table says otherwise.
A `Table` has the columns that it began with. The migrations at the end add the rest.
"""

from datspace_objects.inbox import side_tables as side
from datspace_objects.storage.chain import chain_table, no_replace
from datspace_objects.storage.cosigned import cosigned_table
from datspace_objects.storage.tables import AddColumns, Migrations, Table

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
RULES = chain_table("rules")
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
_TEXT = "TEXT NOT NULL"
_PASS = {"fingerprint": "TEXT PRIMARY KEY", "secret": _TEXT, "expires_at": _TEXT}
SIGN_IN_LINKS = Table("sign_in_links", _PASS, exported=False)
SESSIONS = Table(
    "sessions",
    _PASS | dict.fromkeys(("id", "browser", "host", "at", "seen_at"), _TEXT),
    exported=False,
)
ASSISTANTS = Table(
    "assistants",
    {"id": "TEXT PRIMARY KEY"}
    | dict.fromkeys(("secret", "name", "client_id", "redirect_uri", "resource", "scope"), _TEXT)
    | dict.fromkeys(("challenge", "at", "renewed_at", "expires_at", "code"), _TEXT)
    # Fingerprints, as `code` is. They are NULL until that is exchanged.
    | dict.fromkeys(("family", "refresh", "access"), "TEXT"),
    exported=False,
)
SENT_FORMS = Table(
    "sent_forms", {"fingerprint": "TEXT PRIMARY KEY", "at": "INTEGER NOT NULL"}, exported=False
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
        side.SEND_KEYS,
        side.DIGEST,
        "CREATE INDEX sends_by_key ON sends (sender_key)",
        "CREATE INDEX sends_by_time ON sends (at)",
        "CREATE INDEX send_keys_by_time ON send_keys (at, send)",
        "CREATE INDEX send_keys_by_range ON send_keys (range_key)",
    ],
    [SESSIONS, SIGN_IN_LINKS, TRAIL, no_replace(TRAIL), TRAIL_HELD],
    [
        *(side.STATES, side.FOLLOW_UPS, REPLIES, side.KEYS, side.KEY_SEEDS, side.REPLY_OUTBOX),
        "INSERT INTO conversations (id, at, state) "
        "SELECT id, at, 'unread' FROM messages ORDER BY rowid",
        "CREATE INDEX conversations_in_order ON conversations (state, at, id)",
        "CREATE INDEX follow_ups_by_conversation ON follow_ups (conversation_id)",
        "CREATE INDEX replies_by_conversation ON replies (conversation_id, at)",
        "CREATE INDEX messages_by_sender ON messages (reply_to COLLATE NOCASE)",
        "CREATE VIRTUAL TABLE message_words USING fts5(name, reply_to, body, "
        "content = messages, columnsize = 0, tokenize = 'unicode61 remove_diacritics 2')",
        "INSERT INTO message_words (message_words) VALUES ('rebuild')",
        *side.TRIGGERS,
    ],
    [WITNESSED, CONTRADICTIONS],
    [
        AddColumns(
            MESSAGES,
            {
                # On a follow-up: the id of the first message, whose row is the conversation.
                "conversation_id": "TEXT",
                "read_at": "TEXT",
                # These count on a first message. `last_at` is the time of the sender's newest.
                "state": "TEXT NOT NULL DEFAULT 'unread'",
                "last_at": "TEXT",
                "key_hash": "TEXT",
            },
        ),
        AddColumns(SENDS, {"reply_key": "TEXT", "range_key": "TEXT"}),
        AddColumns(REPEATS, {"seed": "TEXT"}),
        # Or 'digest', for messages that are mailed together, or 'reply'.
        AddColumns(OUTBOX, {"kind": "TEXT NOT NULL DEFAULT 'message'"}),
        *side.FOLDS,
        "CREATE INDEX conversations_in_order ON messages (state, last_at, id) "
        "WHERE conversation_id IS NULL",
        "CREATE INDEX follow_ups_by_conversation ON messages (conversation_id) "
        "WHERE conversation_id NOT NULL",
        "CREATE UNIQUE INDEX messages_by_key ON messages (key_hash) WHERE key_hash NOT NULL",
        "CREATE INDEX sends_by_range ON sends (range_key)",
        "CREATE INDEX outbox_in_order ON outbox (kind, due)",
        # Or FTS5 would only mask an erased message's words, until the whole index is merged.
        "INSERT INTO message_words (message_words, rank) VALUES ('secure-delete', 1)",
        # FTS5's own way to keep an index in step with its table.
        "CREATE TRIGGER words_added AFTER INSERT ON messages BEGIN "
        "INSERT INTO message_words (rowid, name, reply_to, body) "
        "VALUES (new.rowid, new.name, new.reply_to, new.body); END",
        "CREATE TRIGGER words_erased AFTER DELETE ON messages BEGIN "
        "INSERT INTO message_words (message_words, rowid, name, reply_to, body) "
        "VALUES ('delete', old.rowid, old.name, old.reply_to, old.body); END",
    ],
    [
        # On a first message, so that a draft is erased with its conversation.
        AddColumns(MESSAGES, dict.fromkeys(("draft", "draft_at", "draft_by"), "TEXT")),
        ASSISTANTS,
        SENT_FORMS,
    ],
)
