"""The console's page of one conversation, which a refused form shows again."""

from urllib.parse import quote

from datspace_ai.features.inbox.lookup import MessageId, found_and_current
from datspace_ai.web.forms import Form
from datspace_ai.web.views import View
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Remote
from datspace_contract.inbox.conversations import ConversationsApi, mark_of
from datspace_contract.registry.network import Network

INBOX = "/console/inbox"
MAX_REPLY_LENGTH = 5000


async def conversation_screen(
    id: MessageId,
    inbox: Remote[ConversationsApi],
    network: Network,
    typed: Form | None = None,
    problem: Problem | None = None,
) -> View:
    """A conversation. Its sender then sees that it was read."""
    found = found_and_current(id, await inbox.call(ConversationsApi.open, id))
    by_hand = {
        turn.id: mailto(found.reply_to, network.site.name, turn.body)
        for turn in found.turns
        if turn.by == "owner" and turn.delivery.status != "sent"
    }
    draft = found.draft.body if found.draft else ""
    values = {
        "conversation": found,
        "by_hand": by_hand,
        "form": typed or Form({"body": [draft], "shown": [mark_of(draft)], "mail": ["on"]}),
        "most": MAX_REPLY_LENGTH,
    }
    # Not the sender's name, which a browser's history would keep after an erasure.
    return View("inbox/conversation.html", "Conversation", values, problem)


async def shown_again(
    id: MessageId, form: Form, problem: Problem, inbox: Remote[ConversationsApi], network: Network
) -> View:
    typed = form if "body" in form.fields else None
    try:
        return await conversation_screen(id, inbox, network, typed, problem)
    except Problem:  # Erased meanwhile, or out of reach.
        raise problem from None


async def keep_typed(form: Form, inbox: Remote[ConversationsApi]) -> str:
    """Saves the reply that was typed when another button was pressed. Gives words for a notice."""
    body, shown = form.text("body").strip(), form.text("shown")
    if body and shown != mark_of(body) and (id := form.text("id")):
        await inbox.call(ConversationsApi.save_draft, id, body, None, shown)
        return " Your draft is kept."
    return ""


def mailto(address: str, site: str, body: str) -> str:
    """A link by which the owner mails a reply by hand (RFC 6068)."""
    lines = "\r\n".join(body.splitlines())
    subject = quote(f"Your message to {site}", safe="")
    return f"mailto:{quote(address, safe='@')}?subject={subject}&body={quote(lines, safe='')}"
