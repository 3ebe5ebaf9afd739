"""What the Inbox gives of a conversation: a first message, its follow-ups and the replies.

A conversation has the id of its first message.
"""

from dataclasses import dataclass
from hashlib import sha256
from typing import Literal, Protocol

State = Literal["unread", "read", "archived"]
# `none` when no mail was asked for.
MailStatus = Literal["sent", "pending", "failed", "none"]
MAX_FOLLOW_UPS = 100


@dataclass(frozen=True)
class Attempt:
    at: str
    error: str | None


@dataclass(frozen=True)
class Delivery:
    status: MailStatus
    attempts: int
    error: str | None = None
    nextAt: str | None = None
    history: list[Attempt] | None = None


@dataclass(frozen=True)
class Turn:
    id: str
    at: str
    by: Literal["sender", "owner"]
    body: str
    # Of the mail that takes it to the other side.
    delivery: Delivery
    # Only on the sender's.
    surface: str | None = None
    readAt: str | None = None


@dataclass(frozen=True)
class Draft:
    """A reply that is not sent. Its sender never sees it."""

    body: str
    at: str
    # The assistant's name, if one wrote it.
    by: str | None = None


def mark_of(draft: str) -> str:
    return sha256(draft.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Conversation:
    id: str
    name: str | None
    reply_to: str
    state: State
    # False if it began before keys were given, so that only mail can reach its sender.
    hasKey: bool
    isBanned: bool
    # Oldest first.
    turns: list[Turn]
    draft: Draft | None = None

    def is_followed_up(self, seen: str | None) -> bool:
        """Whether its sender wrote after `seen`, the `at` of the newest turn that was shown."""
        return bool(seen and any(t.by == "sender" and t.at > seen for t in self.turns))


@dataclass(frozen=True)
class Summary:
    id: str
    # Of the sender's newest message, or of the one that a search found.
    at: str
    name: str | None
    reply_to: str
    excerpt: str
    state: State
    mail: MailStatus
    # Of the owner's newest reply, if there is one.
    replyMail: MailStatus | None = None
    # Whether the sender's newest message has no reply.
    isWaiting: bool = False
    hasDraft: bool = False


@dataclass(frozen=True)
class Summaries:
    conversations: list[Summary]
    # Counted only as far as 100.
    unread: int
    nextBefore: str | None = None


@dataclass(frozen=True)
class MailSender:
    email: str
    name: str


@dataclass(frozen=True)
class ReplyMail:
    sender: MailSender
    # The owner's public name and address. INBOX_TO is private.
    author: str
    replyTo: str | None = None


class ConversationsApi(Protocol):
    """An `id` is that of any of the sender's messages in the conversation."""

    def conversation(self, id: str) -> Conversation | None: ...

    def unlock(self, key_hash: str) -> Conversation | None: ...

    def key_hash(self, id: str) -> str | None:
        """Only a first message has one."""

    def conversations(
        self, limit: int, before: str | None = None, archived: bool = False
    ) -> Summaries:
        """Unread first, then newest first."""

    def search(self, words: str, limit: int, before: str | None = None) -> Summaries:
        """Those with a message that has every word, newest first, archived or not."""

    def mark(self, id: str, state: State, seen: str | None = None) -> Conversation | None:
        """Only `read` tells the sender so, and nothing takes that back. Does nothing if the
        conversation that it gives `is_followed_up(seen)`."""

    def open(self, id: str) -> Conversation | None:
        """Marks it read, and leaves it in the archive if it is there."""

    def reply(
        self, id: str, body: str, mail: ReplyMail | None = None, seen: str | None = None
    ) -> Conversation | None:
        """A reply that is the same as the conversation's last turn is taken for a retry.
        The draft goes, unless it is another text of the owner's. `seen` is as for `mark`."""

    def save_draft(
        self, id: str, body: str, by: str | None = None, shown: str = ""
    ) -> Conversation | None:
        """An empty one deletes it. An assistant's, which has `by`, never replaces the owner's.

        `shown` is the `mark_of` the draft on the owner's screen. If that was not edited, nothing
        changes. What the owner has saved elsewhere since then stays, before this text.
        """
