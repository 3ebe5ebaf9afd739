"""Drafts: a reply that waits in the console, written by an assistant or left there by the owner."""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from datspace_ai.features.inbox import for_assistant
from datspace_ai.features.inbox.lookup import MessageId, found_and_current
from datspace_ai.features.inbox.screens import INBOX, MAX_REPLY_LENGTH, shown_again
from datspace_ai.web.forms import Form
from datspace_ai.web.http import Reply, Request
from datspace_ai.web.views import see_other
from datspace_contract.core.errors import Problem
from datspace_contract.core.model import Model, Trimmed
from datspace_contract.core.remote import Remote
from datspace_contract.inbox.conversations import Conversation, ConversationsApi
from datspace_contract.owner.untrusted import visible
from datspace_contract.registry.action import Action, Command, InConsole
from datspace_contract.registry.extension import Extension


class NewDraft(Model):
    body: Annotated[str, Field(max_length=MAX_REPLY_LENGTH), Trimmed] = Field(
        default="", description="The reply, as plain text."
    )


@dataclass(frozen=True)
class Drafted:
    conversation: Conversation
    # Its screen in the console.
    url: str


async def draft(
    id: MessageId, wanted: NewDraft, request: Request, inbox: Remote[ConversationsApi]
) -> Drafted:
    """Save a reply and do not send it. With no text, delete the draft."""
    body, by = wanted.body, request.client or None
    if by:  # All that the owner would send must be in plain sight.
        body = re.sub(r"\s*\n\s*\n", "\n\n", visible(body)).strip()
        if not body:
            raise Problem("invalid_input", "The draft is blank.", "Give its text as body.")
    shown = Form(request.form or {}).text("shown")
    saved = await inbox.call(ConversationsApi.save_draft, id, body, by, shown)
    found = found_and_current(id, saved)
    if by and found.draft and not found.draft.by:
        message = "Nothing was saved: the owner has a draft of their own there."
        raise Problem("invalid_input", message, "Show the owner your text instead.", status=409)
    return Drafted(found, f"{request.origin}{INBOX}/{found.id}")


def _in_words(result: Drafted) -> str:
    return "The draft is saved." if result.conversation.draft else "There is no draft now."


def _back(result: Drafted) -> Reply:
    return see_other(f"{INBOX}/{result.conversation.id}", _in_words(result))


_COMMAND = Command("message draft", lambda done: [_in_words(done)], arguments=["body"], rest=True)
extension = Extension(
    actions=[
        Action(
            "POST",
            "/admin/conversations/{id}/draft",
            draft,
            commands=[_COMMAND],
            console=InConsole(f"{INBOX}/{{id}}/draft", _back, refused=shown_again),
            tool=for_assistant.DRAFT,
        )
    ]
)
