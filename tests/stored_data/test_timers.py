"""Stored work that falls due after a migration. These run in memory, where a test owns the clock.

`released/` is a record of what release 0.3 stored at NOON, so never edit it to make a test pass.
"""

from pathlib import Path

from support.memory_objects import NOON

RELEASED_INBOX = Path(__file__).parent / "released" / "inbox.sql"
ORIGINAL_LIMITS = f"""
CREATE TABLE limits (
    sender_key TEXT PRIMARY KEY, window_start INTEGER NOT NULL, count INTEGER NOT NULL
);
INSERT INTO limits VALUES ('a-senders-key', {(NOON - 3600) * 1000}, 3);
"""


def test_mail_that_was_waiting_is_sent_once(memory):
    memory.sql("Inbox").executescript(RELEASED_INBOX.read_text())
    assert len(memory.owner("GET", "/admin/messages")["messages"]) == 3
    memory.pass_time(3600)
    assert [letter.subject for letter in memory.objects.mailer.sent] == [
        "lantern: message from Ada"
    ]


def test_the_originals_quota_runs_out_on_time(memory):
    def is_kept():
        return "a-senders-key" in "".join(memory.sql("Inbox").iterdump())

    memory.sql("Inbox").executescript(ORIGINAL_LIMITS)
    memory.owner("GET", "/admin/messages")
    memory.pass_time(23 * 3600 - 1)
    assert is_kept()
    memory.pass_time(1)
    assert not is_kept()
