"""The owner's actions on single messages: reading them all, and erasing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, Field

from datspace_ai.features.backup.actions import still_held
from datspace_ai.features.backup.bucket import Backup, Backups
from datspace_ai.features.inbox.conversations import PEEK
from datspace_ai.features.inbox.erasing import Eraser
from datspace_ai.features.inbox.lookup import AS_OPENED, MessageId, MessageIds, Seen, no_message
from datspace_ai.features.inbox.screens import INBOX, keep_typed, shown_again
from datspace_ai.web.forms import Form
from datspace_ai.web.http import Reply
from datspace_ai.web.views import View, see_other
from datspace_contract.core.errors import Problem
from datspace_contract.core.mailbox import read_mailbox
from datspace_contract.core.model import Model, Trimmed
from datspace_contract.core.remote import Remote
from datspace_contract.inbox.api import ListedMessage, MessagesApi
from datspace_contract.inbox.conversations import ConversationsApi
from datspace_contract.owner.paging import PageSize
from datspace_contract.registry.action import Action, Command, InConsole
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Line, Note
from datspace_contract.registry.network import Network

MAX_ERASURES = 500
# Each takes several requests to D1 and the Inbox.
_ERASED_AT_ONCE = 20


class MessagesQuery(Model):
    limit: PageSize = 100
    before: str | None = None


def _as_stored(address: str) -> str:
    """The original stored addresses that are now refused."""
    try:
        return read_mailbox(address).address
    except ValueError:
        return address


_Address = Annotated[str, Field(min_length=1, max_length=1000), Trimmed, AfterValidator(_as_stored)]


class Sender(Seen):
    reply_to: _Address | None = None
    # A message of theirs. It gives the address if that is absent, and `seen` is about it.
    id: str | None = None


class Receipts(Model):
    receipts: Annotated[list[str], Field(max_length=MAX_ERASURES)]


@dataclass(frozen=True)
class Messages:
    messages: list[ListedMessage]
    nextBefore: str | None = None


@dataclass(frozen=True)
class ErasedReceipts:
    erasedReceipts: list[str]
    # Those that still hold what was erased, newest first. None if they could not be listed.
    backups: list[Backup] | None


@dataclass(frozen=True)
class ErasedMessage(ErasedReceipts):
    deleted: str


@dataclass(frozen=True)
class ErasedMessages(ErasedReceipts):
    deleted: list[str]


@dataclass(frozen=True)
class ErasedSender(ErasedMessages):
    reply_to: str
    more: bool


async def messages(wanted: MessagesQuery, inbox: Remote[MessagesApi]) -> Messages:
    """List messages with their `delivery`, newest first."""
    found = await inbox.call(MessagesApi.list, wanted.limit + 1, wanted.before)
    shown = found[: wanted.limit]
    return Messages(shown, f"{shown[-1].at}_{shown[-1].id}" if len(found) > len(shown) else None)


async def erase(id: MessageId, eraser: Eraser, backups: Backups) -> ErasedMessage:
    """Erase a message with its follow-ups and replies, and their receipts' payloads."""
    erased = await eraser.message(id)
    if erased is None:
        raise no_message(id)
    return ErasedMessage(erased.receipts, await backups.holding(erased.since), id)


async def erase_if_seen(
    id: MessageId, wanted: Seen, inbox: Remote[ConversationsApi], eraser: Eraser, backups: Backups
) -> ErasedMessage:
    """Erase messages for good. A first message takes its follow-ups and replies with it."""
    found = await inbox.call(ConversationsApi.conversation, id)
    if found and found.id == id:  # A follow-up is erased alone.
        wanted.require_all_of(found)
    return await erase(id, eraser, backups)


async def erase_sender(
    wanted: Sender,
    ids: MessageIds,
    inbox: Remote[ConversationsApi],
    eraser: Eraser,
    backups: Backups,
) -> ErasedSender:
    """Erase up to 20 messages from one address. While `more` is true, ask with `reply_to` again."""
    address, id = wanted.reply_to, await ids.whole(wanted.id or "")
    # An erasure that was cut short may have taken this message and left others.
    if id and (found := await inbox.call(ConversationsApi.conversation, id)):
        wanted.require_all_of(found)
        address = address or _as_stored(found.reply_to)
    if not address:
        fix = "Give `reply_to`, or the `id` of a message."
        raise no_message(id) if id else Problem("invalid_input", "No sender is named.", fix)
    theirs = await eraser.inbox.call(MessagesApi.ids_from, address, _ERASED_AT_ONCE + 1)
    deleted = theirs[:_ERASED_AT_ONCE]
    erased = await eraser.sender(address, deleted)
    receipts, held = (erased.receipts, await backups.holding(erased.since)) if erased else ([], [])
    return ErasedSender(receipts, held, deleted, address, more=len(theirs) > len(deleted))


async def erase_receipts(wanted: Receipts, eraser: Eraser, backups: Backups) -> ErasedReceipts:
    """Erase the payloads of these receipts."""
    erased = await eraser.receipts(wanted.receipts)
    held = await backups.holding(await eraser.oldest(erased)) if erased else []
    return ErasedReceipts(erased, held)


def together(erasures: Sequence[ErasedReceipts]) -> ErasedMessages:
    """The sum of several requests."""
    deleted = []
    for each in erasures:
        if isinstance(each, ErasedMessage):
            deleted.append(each.deleted)
        elif isinstance(each, ErasedMessages):
            deleted += each.deleted
    receipts = [id for each in erasures for id in each.erasedReceipts]
    if any(each.backups is None for each in erasures):
        return ErasedMessages(receipts, None, deleted)
    by_id = {backup.id: backup for each in erasures for backup in each.backups or []}
    return ErasedMessages(receipts, [by_id[id] for id in sorted(by_id, reverse=True)], deleted)


def erased_lines(erased: ErasedMessages) -> Iterator[Line]:
    yield from [f"Deleted {id}" for id in erased.deleted] or ["No message is from this sender."]
    yield from backup_notes(erased.backups)


def backup_notes(backups: list[Backup] | None) -> Iterator[Line]:
    """Says which backups still hold what was erased."""
    if backups is None:
        yield Note("Backups may hold the text, but could not be listed. Try datspace backup list.")
    elif backups:
        yield Note("These backups still hold the text:")
        yield from (Note("  ".join(["", *backup.row()])) for backup in backups)
        yield Note("To be rid of it sooner: datspace backup now, then datspace backup delete ID...")


async def _after_erasing(
    result: ErasedMessage, form: Form, inbox: Remote[ConversationsApi]
) -> Reply:
    # Only a follow-up's button takes the reply along.
    kept = await keep_typed(form, inbox)
    return see_other(INBOX, f"Erased.{kept} {still_held(result.backups)}".strip())


def _after_sender(result: ErasedSender) -> View | Reply:
    held = still_held(result.backups)
    if result.more:
        values = {"address": result.reply_to, "held": held}
        return View("inbox/erase_more.html", "There is more to erase", values)
    return see_other(INBOX, f"Erased all that this sender wrote. {held}".strip())


async def _sender_refused(
    form: Form, problem: Problem, inbox: Remote[ConversationsApi], network: Network
) -> View:
    return await shown_again(form.text("id"), form, problem, inbox, network)


LIST_MESSAGES = Action("GET", "/admin/messages", messages, access="deployer", trail="read")
ERASE = Action("DELETE", "/admin/messages/{id}", erase)
ERASE_RECEIPTS = Action("POST", "/admin/erasures", erase_receipts)
# A POST, so that the address is in no URL.
ERASE_SENDER = Action(
    "POST",
    "/admin/senders/erase",
    erase_sender,
    console=InConsole(f"{INBOX}/senders/erase", _after_sender, refused=_sender_refused),
)
# As ERASE, which has no body to say what was seen.
_ERASE_IF_SEEN = Action(
    "POST",
    "/admin/conversations/{id}/erase",
    erase_if_seen,
    trail="erase",
    commands=[Command("message erase", erased_lines, fixed=AS_OPENED, combine=together, find=PEEK)],
    console=InConsole(f"{INBOX}/{{id}}/erase", _after_erasing, refused=shown_again),
)
extension = Extension(actions=[LIST_MESSAGES, ERASE, _ERASE_IF_SEEN, ERASE_SENDER, ERASE_RECEIPTS])
