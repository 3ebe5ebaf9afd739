"""The Inbox: messages to the owner, the limits on sending them, their mail, and the rules."""

from dataclasses import dataclass
from typing import Literal, Protocol

from datspace_contract.core.remote import Refused
from datspace_contract.inbox.conversations import Delivery, MailSender
from datspace_contract.owner.api import ChainVerdict


@dataclass(frozen=True)
class NewMessage:
    reply_to: str
    body: str
    name: str | None = None


@dataclass(frozen=True)
class Repeat:
    """A message with this `key` is a retry if it has this `digest` too, and refused if not."""

    key: str
    digest: str
    keepMs: int


@dataclass(frozen=True)
class Quotas:
    """The most messages of each sort; None is no limit. Keys are today's, then yesterday's."""

    perSender: int
    perAddress: int
    # Of the address and `reply_to` together.
    replyKeys: tuple[str, ...]
    perRange: int | None = None
    # In a UTC day: the most that are mailed one by one, and the most that are stored.
    mailedPerDay: int | None = None
    perDay: int | None = None
    rangeKeys: tuple[str, ...] = ()


@dataclass(frozen=True)
class NewKey:
    """The key itself never reaches the Inbox. The Worker makes it from `seed` and a secret."""

    hash: str
    # Kept only while a retry may ask for the same key.
    seed: str


@dataclass(frozen=True)
class Transmission:
    message: NewMessage
    surface: str
    # Of the address or the token. It changes each day, so the quota counts yesterday's too.
    senderKey: str
    quotas: Quotas
    earlierKey: str | None = None
    # All are looked for, and the first is kept.
    repeats: tuple[Repeat, ...] = ()
    # Without it no mail is sent.
    mailFrom: MailSender | None = None
    # A first message has a new key, and a follow-up has the hash of its conversation's.
    key: NewKey | None = None
    follows: str | None = None
    # The console's Inbox, for the link in the owner's mail.
    consoleUrl: str | None = None


@dataclass(frozen=True, kw_only=True)
class Accepted:
    ok: Literal[True] = True
    id: str
    at: str
    repeated: bool = False
    # Of the message's key, which on a retry is the first try's.
    seed: str | None = None


@dataclass(frozen=True)
class ListedMessage:
    id: str
    at: str
    name: str | None
    reply_to: str
    body: str
    surface: str
    # `datspace inbox` reads the original too, which gives none.
    delivery: Delivery | None = None


@dataclass(frozen=True)
class Rule:
    seq: int
    at: str
    kind: str
    text: str
    retired_by: int | None = None


# Named here, because inside the class `list` means the method.
MessageList = list[ListedMessage]
IdList = list[str]


class MessagesApi(Protocol):
    def transmit(self, request: Transmission) -> Accepted | Refused:
        """Checks and stores in one step, so parallel sends stop exactly at a limit."""

    def list(self, limit: int = 100, before: str | None = None) -> MessageList:
        """Newest first, 200 at most. `before` is a message's `at` and `id`, joined by `_`."""

    def delivery(self, id: str) -> Delivery:
        """A message's mail, with its `history`."""

    def bodies(self, ids: IdList) -> dict[str, str]:
        """The text of each of these messages that is here."""

    def arrival(self, id: str) -> str | None:
        """When this message was stored, if it is here."""

    def erase(self, id: str) -> bool:
        """False if there is no such message. It frees no quota. Its replies go with it, and
        each of its follow-ups becomes a conversation."""

    def erase_unless_followed(self, id: str) -> IdList:
        """As `erase`, unless the message has follow-ups: it then only gives their ids."""

    def ids_from(self, address: str, limit: int) -> IdList:
        """The messages from this mailbox, in any case and with any `+tag`, newest first."""

    def ids_starting(self, start: str, limit: int) -> IdList: ...


class RulesApi(Protocol):
    def rules(self) -> list[Rule]: ...

    def add_rule(self, kind: str, text: str) -> Rule:
        """If the same rule is in force, gives that one."""

    def retire_rule(self, seq: int) -> Rule | None:
        """Its duplicates end with it."""

    def verify_rules(self) -> ChainVerdict: ...
