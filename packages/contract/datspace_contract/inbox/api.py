"""The Inbox: messages to the owner, the limits on sending them, their mail, and the rules."""

from dataclasses import dataclass
from typing import Literal, Protocol

from datspace_contract.backup.api import Rows as Rows
from datspace_contract.core.remote import Done, Refused
from datspace_contract.inbox.conversations import Attempt as Attempt
from datspace_contract.inbox.conversations import Conversation, State, Summaries
from datspace_contract.inbox.conversations import Delivery as Delivery
from datspace_contract.owner.api import Pass, Session, SessionList, TrailAction, TrailPage
from datspace_contract.witness.api import Cosigned, Witnessed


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
class MailSender:
    email: str
    name: str


@dataclass(frozen=True)
class Quotas:
    """The most messages of each sort; None is no limit. Keys are today's, then yesterday's."""

    perSender: int
    perAddress: int
    perRange: int | None = None
    # In a UTC day: the most that are mailed one by one, and the most that are stored.
    mailedPerDay: int | None = None
    perDay: int | None = None
    # Of the address and `reply_to` together. With none, the whole address is one sender.
    replyKeys: tuple[str, ...] = ()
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
    earlierKey: str | None = None
    # All are looked for, and the first is kept.
    repeats: tuple[Repeat, ...] = ()
    # Without it no mail is sent: the original's Worker mails the message itself.
    mailFrom: MailSender | None = None
    # Release 0.3 and the original send none, and get the limits that they know.
    quotas: Quotas | None = None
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
class ReplyMail:
    sender: MailSender
    # The owner's public name and address. INBOX_TO is private.
    author: str
    replyTo: str | None = None


@dataclass(frozen=True)
class ListedMessage:
    id: str
    at: str
    name: str | None
    reply_to: str
    body: str
    surface: str
    # The original's object does not know it.
    delivery: Delivery | None = None


@dataclass(frozen=True)
class Rule:
    seq: int
    at: str
    kind: str
    text: str
    retired_by: int | None = None


@dataclass(frozen=True, kw_only=True)
class RulesVerdict:
    ok: bool
    brokenAt: int | None = None
    entries: int
    head: str


# Named here, because inside the class `list` means the method.
MessageList = list[ListedMessage]
RuleList = list[Rule]
IdList = list[str]


class InboxApi(Protocol):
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

    def conversation(self, id: str) -> Conversation | None:
        """By the id of any of the sender's messages in it."""

    def unlock(self, key_hash: str) -> Conversation | None: ...

    def key_hash(self, id: str) -> str | None: ...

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
        `seen` is as for `mark`."""

    def ids_from(self, address: str, limit: int) -> IdList:
        """The messages from this mailbox, in any case and with any `+tag`, newest first."""

    def ids_starting(self, start: str, limit: int) -> IdList: ...

    def rules(self) -> RuleList: ...

    def add_rule(self, kind: str, text: str) -> Rule:
        """If the same rule is in force, gives that one."""

    def retire_rule(self, seq: int) -> Rule | None:
        """Its duplicates end with it."""

    def verify_rules(self) -> RulesVerdict: ...

    def cut(self) -> dict[str, int]:
        """As in `TablesApi`, with the rules' chain."""

    def start_session(self, cookie: Pass, browser: str, host: str) -> Session: ...

    def find_session(self, cookie: Pass) -> Session | None: ...

    def sessions(self, secret: str) -> SessionList:
        """Those that live, newest first."""

    def end_session(self, id: str) -> bool: ...

    def add_sign_in_link(self, code: Pass) -> str:
        """Returns when it expires."""

    def use_sign_in_link(self, code: Pass) -> bool:
        """True once, however many ask at the same time."""

    def enter_action(self, action: TrailAction, is_held: bool = False) -> None:
        """One that is held enters the trail with the next that is not."""

    def trail(self, limit: int, before: int | None = None, secret: str | None = None) -> TrailPage:
        """Newest first."""

    def verify_trail(self) -> RulesVerdict: ...

    def witness_seed(self, is_renewed: bool = False) -> str:
        """The witness's private key, in hex. No export has it, so a restore makes another."""

    def witness(self, new: Cosigned, request: str, copy: Cosigned | None = None) -> Done | Refused:
        """Checks and stores in one step. `copy` is the Ledger's, which counts if it is ahead."""

    def witnessed(self, origin: str | None = None) -> Witnessed: ...

    def export_trail(self, after: int) -> Rows: ...

    def restore_trail(self, rows_json: str) -> Done | Refused: ...

    def export_table(self, table: str, after: int) -> Rows: ...

    def restore_table(self, table: str, rows_json: str) -> Done | Refused:
        """Rows that are already here are passed over. No restored message is mailed again."""

    # Release 0.3 exports and restores its three tables under these names alone.

    def export(self, after: int) -> Rows: ...

    def restore(self, rows_json: str) -> Done | Refused: ...

    def export_mail(self, after: int) -> Rows: ...

    def restore_mail(self, rows_json: str) -> Done | Refused: ...

    def export_rules(self, after: int) -> Rows: ...

    def restore_rules(self, rows_json: str) -> Done | Refused: ...
