"""The owner's actions on conversations: listing, reading, answering and filing them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlencode

from pydantic import Field

from datspace_ai.features.inbox import for_assistant
from datspace_ai.features.inbox.lookup import (
    AS_OPENED,
    SHOWN_OF_AN_ID,
    MessageId,
    Seen,
    found_and_current,
)
from datspace_ai.features.inbox.screens import (
    INBOX,
    MAX_REPLY_LENGTH,
    conversation_screen,
    keep_typed,
    shown_again,
)
from datspace_ai.web.forms import Form
from datspace_ai.web.http import Reply
from datspace_ai.web.views import View, see_other
from datspace_contract.core.model import Model, Trimmed
from datspace_contract.core.remote import Remote
from datspace_contract.inbox.api import ListedMessage
from datspace_contract.inbox.conversations import (
    Conversation,
    ConversationsApi,
    Delivery,
    MailSender,
    ReplyMail,
    State,
    Summaries,
    Summary,
)
from datspace_contract.owner.paging import PageSize
from datspace_contract.registry.action import Action, Argument, Command, InConsole
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Heading, Line, Quote, Table, minute, next_page
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route

MAX_SEARCH_LENGTH = 200
_EXCERPT_LENGTH = 50
_FILED = {"unread": "Marked unread.", "read": "Moved to the inbox.", "archived": "Archived."}


class ConversationsQuery(Model):
    q: Annotated[str, Field(max_length=MAX_SEARCH_LENGTH), Trimmed] = Field(
        default="", description="Only those with these words, archived or not."
    )
    archived: bool = Field(default=False, description="List the archive.")
    limit: PageSize = Field(default=20, description="Conversations to a page.")
    before: str | None = Field(default=None, description="Go on from an earlier page.")


class Mark(Seen):
    state: State


class NewReply(Seen):
    body: Annotated[str, Field(min_length=1, max_length=MAX_REPLY_LENGTH), Trimmed]
    mail: bool = Field(default=True, strict=True)


@dataclass(frozen=True)
class OneConversation:
    conversation: Conversation


async def conversations(wanted: ConversationsQuery, inbox: Remote[ConversationsApi]) -> Summaries:
    """List conversations, unread first, or search them. None is marked read."""
    if wanted.q:
        return await inbox.call(ConversationsApi.search, wanted.q, wanted.limit, wanted.before)
    return await inbox.call(
        ConversationsApi.conversations, wanted.limit, wanted.before, wanted.archived
    )


async def peek(id: MessageId, inbox: Remote[ConversationsApi]) -> OneConversation:
    """Show a conversation, and leave it unread."""
    return OneConversation(
        found_and_current(id, await inbox.call(ConversationsApi.conversation, id))
    )


async def open_conversation(id: MessageId, inbox: Remote[ConversationsApi]) -> OneConversation:
    """Show a conversation. Its sender then sees that it was read."""
    return OneConversation(found_and_current(id, await inbox.call(ConversationsApi.open, id)))


async def mark(id: MessageId, wanted: Mark, inbox: Remote[ConversationsApi]) -> OneConversation:
    """Set a conversation's `state` to unread, read or archived."""
    # To mark it unread hides no follow-up.
    seen = None if wanted.state == "unread" else await wanted.seen_until(id, inbox)
    found = await inbox.call(ConversationsApi.mark, id, wanted.state, seen)
    return OneConversation(found_and_current(id, found, seen))


async def reply(
    id: MessageId, wanted: NewReply, inbox: Remote[ConversationsApi], network: Network
) -> OneConversation:
    """Add a reply, and mail it to the sender unless `mail` is false."""
    site, profile, mail = network.site, network.bundle.profile, None
    if wanted.mail and site.mail_sender:
        sender = MailSender(site.mail_sender, site.name)
        mail = ReplyMail(sender, profile.basics.name, profile.contact.email or None)
    seen = await wanted.seen_until(id, inbox)
    found = await inbox.call(ConversationsApi.reply, id, wanted.body, mail, seen)
    return OneConversation(found_and_current(id, found, seen))


def _inbox_screen(result: Summaries, wanted: ConversationsQuery) -> View:
    kept = {"q": wanted.q, "archived": str(wanted.archived).lower(), "limit": wanted.limit}
    older = urlencode(kept | {"before": result.nextBefore}) if result.nextBefore else ""
    title = "Archive" if wanted.archived else "Inbox"
    return View("inbox/inbox.html", title, {"page": result, "query": wanted, "older": older})


async def _after_reply(
    result: OneConversation, form: Form, inbox: Remote[ConversationsApi]
) -> Reply:
    found = result.conversation
    if found.draft:  # The reply was written over it.
        await inbox.call(ConversationsApi.save_draft, found.id, "", None, form.text("shown"))
    return see_other(f"{INBOX}/{found.id}", "Replied.")


async def _after_filing(
    result: OneConversation, form: Form, inbox: Remote[ConversationsApi]
) -> Reply:
    return see_other(INBOX, _FILED[result.conversation.state] + await keep_typed(form, inbox))


def sender_text(of: Conversation | Summary | ListedMessage) -> str:
    return f"{of.name or ''} <{of.reply_to}>".strip()


def mail_text(mail: Delivery) -> str:
    tries = f"{mail.attempts} attempt{'s' * (mail.attempts != 1)}" if mail.attempts else None
    details = [mail.status, tries, mail.error, mail.nextAt and f"next at {mail.nextAt}"]
    return f"mail: {', '.join(filter(None, details))}"


def _list_lines(page: Summaries) -> Iterator[Line]:
    yield Table(map(_row, page.conversations)) if page.conversations else "No messages."
    yield from next_page(page.nextBefore)


def _row(found: Summary) -> list[str]:
    states: list[str] = [found.state]
    if not found.isWaiting:
        states.append("reply not mailed" if found.replyMail == "failed" else "replied")
    elif found.state == "read":
        states.append("waiting")
    if found.hasDraft:
        states.append("draft")
    excerpt = " ".join(found.excerpt.split())[:_EXCERPT_LENGTH]
    start = found.id[:SHOWN_OF_AN_ID]
    return [start, minute(found.at), ", ".join(states), sender_text(found), excerpt]


def _conversation_lines(output: OneConversation) -> Iterator[Line]:
    found = output.conversation
    yield Heading(f"{sender_text(found)}  {found.state}{', banned' * found.isBanned}")
    yield ""
    for turn in found.turns:
        who = "your reply" if turn.by == "owner" else f"via {turn.surface}"
        yield from (f"{turn.at}  {turn.id}  {who}", mail_text(turn.delivery), Quote(turn.body))
    if draft := found.draft:
        yield from (f"{draft.at}  a draft by {draft.by or 'you'}, not sent", Quote(draft.body))


def _filing(verb: str, state: State, help: str) -> Command:
    guard = {"seen": None, "force": None} if state == "unread" else AS_OPENED
    return Command(
        f"message {verb}",
        lambda filed: [Table((id, state) for id in filed[state])],
        help=help,
        fixed={"state": state, **guard},
        combine=lambda outputs: {state: [each.conversation.id for each in outputs]},
        find=PEEK,
    )


_ONE, _SCREEN = "/admin/conversations/{id}", f"{INBOX}/{{id}}"
PEEK = Action(
    "GET",
    _ONE,
    peek,
    commands=[Command("message show --peek", _conversation_lines)],
    tool=for_assistant.READ,
)
REPLY = Action(
    "POST",
    f"{_ONE}/replies",
    reply,
    status=201,
    console=InConsole(f"{_SCREEN}/replies", _after_reply, refused=shown_again),
    tool=for_assistant.SEND,
)
_LIST = Command(
    "message list", _list_lines, arguments=["q"], rest=True, shown_as={"q": Argument("words")}
)
extension = Extension(
    actions=[
        Action(
            "GET",
            "/admin/conversations",
            conversations,
            commands=[_LIST],
            console=InConsole(INBOX, _inbox_screen, menu="Inbox"),
            tool=for_assistant.LIST,
        ),
        Action(
            "POST",
            f"{_ONE}/open",
            open_conversation,
            commands=[Command("message show", _conversation_lines)],
        ),
        PEEK,
        REPLY,
        Action(
            "POST",
            f"{_ONE}/state",
            mark,
            commands=[
                _filing("archive", "archived", "Archive conversations, until a follow-up comes."),
                _filing("unarchive", "read", "Take conversations out of the archive, as read."),
                _filing("unread", "unread", "Mark conversations unread. No sender sees that."),
            ],
            console=InConsole(f"{_SCREEN}/state", _after_filing, refused=shown_again),
            tool=for_assistant.ARCHIVE,
        ),
    ],
    # A route of its own, because a link opens it and yet it writes.
    routes=[Route("GET", _SCREEN, conversation_screen, access="session")],
)
