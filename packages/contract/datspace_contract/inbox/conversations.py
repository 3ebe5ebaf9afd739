"""What the Inbox gives of a conversation: a first message, its follow-ups and the replies.

A conversation has the id of its first message.
"""

from dataclasses import dataclass
from typing import Literal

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


@dataclass(frozen=True)
class Summaries:
    conversations: list[Summary]
    # Counted only as far as 100.
    unread: int
    nextBefore: str | None = None
