"""The Inbox screen: the list of conversations, and one of them with what can be done to it."""

from urllib.parse import urlencode

from datspace_ai.features.backup.bucket import Backups
from datspace_ai.features.backup.screen import still_held
from datspace_ai.features.inbox import messages as admin
from datspace_ai.features.inbox import rules
from datspace_ai.features.inbox.conversations import Conversations
from datspace_ai.features.inbox.erasing import Eraser
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_ai.web.forms import Form
from datspace_ai.web.http import Reply, Request
from datspace_ai.web.views import View, see_other
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Remote
from datspace_contract.core.validation import validated
from datspace_contract.inbox.api import RulesApi
from datspace_contract.inbox.conversations import Conversation
from datspace_contract.inbox.requests import (
    MAX_REPLY_LENGTH,
    ConversationsQuery,
    Mark,
    NewReply,
    Seen,
    Sender,
    mailto,
)
from datspace_contract.inbox.rules import NewRule
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route

_INBOX = "/console/inbox"
_MARKED = {"unread": "Marked unread.", "read": "Moved to the inbox.", "archived": "Archived."}


async def inbox_screen(query: ConversationsQuery, desk: Conversations) -> View:
    """The Inbox screen."""
    page, older = await desk.page(query), ""
    if page.nextBefore:
        kept = {"q": query.q, "archived": str(query.archived).lower(), "limit": query.limit}
        older = urlencode(kept | {"before": page.nextBefore})
    title = "Archive" if query.archived else "Inbox"
    return View("inbox/inbox.html", title, {"page": page, "query": query, "older": older})


async def conversation_screen(id: str, desk: Conversations) -> View:
    """A conversation. Its sender then sees that it was read."""
    return _view(await desk.open(id), desk, Form())


async def reply(id: str, form: Form, desk: Conversations) -> View | Reply:
    """Adds a reply."""
    try:
        given = {"body": form.text("body"), "mail": bool(form.text("mail"))}
        seen = {"seen": form.text("seen") or None}
        found = await desk.reply(id, validated(NewReply, given | seen, "the reply"))
    except Problem as problem:
        return await _refused_reply(id, form, desk, problem)
    return see_other(f"{_INBOX}/{found.id}", "Replied.")


async def mark(id: str, form: Form, desk: Conversations) -> View | Reply:
    """Files a conversation."""
    wanted = form.read(Mark)
    try:
        await desk.mark(id, wanted)
    except Problem as problem:
        return await _shown_again(id, desk, problem)
    return see_other(_INBOX, _MARKED[wanted.state])


async def ban(
    id: str,
    request: Request,
    desk: Conversations,
    inbox: Remote[RulesApi],
    withdrawals: Withdrawals,
) -> Reply:
    """Bans a conversation's address."""
    found = await desk.peek(id)
    if not found.isBanned:
        rule = validated(NewRule, {"kind": "ban", "text": found.reply_to}, "the ban")
        await rules.add(rule, request, inbox, withdrawals)
    return see_other(f"{_INBOX}/{found.id}", "Banned.")


async def erase(
    id: str, form: Form, desk: Conversations, eraser: Eraser, backups: Backups
) -> View | Reply:
    """Erases a message. A first message takes its conversation with it."""
    if refusal := await _unless_seen(id, form, desk):
        return refusal
    done = await admin.erase(id, eraser, backups)
    return see_other(_INBOX, f"Erased. {still_held(done['backups'])}".strip())


async def erase_sender(
    form: Form, desk: Conversations, eraser: Eraser, backups: Backups
) -> View | Reply:
    """Erases a sender's messages, and asks to go on if there are more than one request can take."""
    sender = form.read(Sender)
    if refusal := await _unless_seen(form.text("id"), form, desk):
        return refusal
    done = await admin.erase_sender(sender, eraser, backups)
    held = still_held(done["backups"])
    if done["more"]:
        values = {"address": sender.reply_to, "held": held}
        return View("inbox/erase_more.html", "There is more to erase", values)
    return see_other(_INBOX, f"Erased all that this sender wrote. {held}".strip())


async def _unless_seen(id: str, form: Form, desk: Conversations) -> View | None:
    """The conversation again, if its sender has written since the form was shown."""
    try:
        if seen := form.read(Seen).seen:
            await desk.peek(id, seen)
    except Problem as problem:
        # An erasure that was cut short may have taken this one and left others.
        if problem.status != 404:
            return await _shown_again(id, desk, problem)
    return None


async def _shown_again(id: str, desk: Conversations, problem: Problem) -> View:
    return _view(await desk.open(id), desk, Form(), problem)


async def _refused_reply(id: str, form: Form, desk: Conversations, problem: Problem) -> View:
    try:
        return _view(await desk.open(id), desk, form, problem)
    except Problem:
        # Erased meanwhile, or out of reach. The owner still gets the text back.
        values = {"form": form, "problem": problem}
        return View("inbox/unsent.html", "Not sent", values, problem.status)


def _view(
    found: Conversation, desk: Conversations, form: Form, problem: Problem | None = None
) -> View:
    site = desk.network.site
    by_hand = {
        turn.id: mailto(found.reply_to, site.name, turn.body)
        for turn in found.turns
        if turn.by == "owner" and turn.delivery.status != "sent"
    }
    values = {
        "conversation": found,
        "by_hand": by_hand,
        "form": form,
        "problem": problem,
        "most": MAX_REPLY_LENGTH,
    }
    # Not the sender's name, which a browser's history would keep after an erasure.
    return View(
        "inbox/conversation.html", "Conversation", values, problem.status if problem else 200
    )


_ONE = f"{_INBOX}/{{id}}"
extension = Extension(
    routes=[
        Route("GET", _INBOX, inbox_screen, ConversationsQuery, access="session", menu="Inbox"),
        Route("POST", f"{_INBOX}/senders/erase", erase_sender, access="session"),
        Route("GET", _ONE, conversation_screen, access="session"),
        Route("POST", f"{_ONE}/replies", reply, access="session"),
        Route("POST", f"{_ONE}/state", mark, access="session"),
        Route("POST", f"{_ONE}/ban", ban, access="session", action="rule"),
        Route("POST", f"{_ONE}/erase", erase, access="session"),
    ]
)
