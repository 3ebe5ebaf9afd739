"""Finds a conversation for the owner, and refuses to act on it over a follow-up that is unseen."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from datspace_ai.web.ids import MOST_MATCHES, Ids
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.model import Model
from datspace_contract.core.remote import Remote
from datspace_contract.inbox.api import MessagesApi
from datspace_contract.inbox.conversations import Conversation, ConversationsApi

SHOWN_OF_AN_ID = 8
# For the `fixed` of a command, which shows no conversation before it acts.
AS_OPENED = {"seen": "opened"}


@dataclass
class MessageIds(Ids):
    noun, length = "message", 36
    inbox: Remote[MessagesApi]

    async def starting(self, start: str) -> list[str]:
        return await self.inbox.call(MessagesApi.ids_starting, start, MOST_MATCHES)


MessageId = Annotated[str, MessageIds]
_Time = Annotated[str, Field(pattern=r"^(opened|\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z)$")]


class Seen(Model):
    """The input of an action that gets 409 if the sender has written more than the owner saw."""

    # Or `opened`, for all that was ever opened.
    seen: _Time | None = Field(
        default=None, description="The `at` of the newest turn that was read."
    )
    force: bool = Field(default=False, strict=True, description="Even if a follow-up is unread.")

    def require_all_of(self, found: Conversation) -> None:
        if self.force:
            return
        if self.seen != "opened":
            found_and_current(found.id, found, self.seen)
        elif any(turn.by == "sender" and not turn.readAt for turn in found.turns[1:]):
            id = found.id[:SHOWN_OF_AN_ID]
            fix = f"Run `datspace message show {id}` first, or add --force."
            message = f"Nothing was done: {id} has an unread follow-up."
            raise Problem("invalid_input", message, fix, status=409)

    async def seen_until(self, id: str, inbox: Remote[ConversationsApi]) -> str | None:
        """The time that the Inbox checks as it writes, so that no follow-up slips in between."""
        if self.force or not self.seen:
            return None
        found = found_and_current(id, await inbox.call(ConversationsApi.conversation, id))
        self.require_all_of(found)
        return found.turns[-1].at


def found_and_current(id: str, found: Conversation | None, seen: str | None = None) -> Conversation:
    """Turns the Inbox's answer into a 404 if it has none, or a 409 if it did nothing."""
    if not found:
        raise no_message(id)
    if found.is_followed_up(seen):
        message = "Nothing was done: the sender has written again."
        raise Problem("invalid_input", message, "Read the follow-up first.", status=409)
    return found


def no_message(id: str) -> Problem:
    fix = "It may have been erased. `datspace message list` gives each one's id."
    return Problem("not_found", f"There is no message {echo(id)}.", fix)
