"""The owner's side of a conversation: listing, reading, answering and filing it."""

from dataclasses import dataclass

from datspace_ai.web.http import Json
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.remote import Remote, plain
from datspace_contract.inbox.conversations import (
    Conversation,
    ConversationsApi,
    MailSender,
    ReplyMail,
    Summaries,
)
from datspace_contract.inbox.requests import ConversationsQuery, Mark, NewReply
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route


@dataclass
class Conversations:
    """What the admin routes and the console's Inbox both do."""

    network: Network
    inbox: Remote[ConversationsApi]

    async def page(self, query: ConversationsQuery) -> Summaries:
        if query.q:
            return await self.inbox.call(
                ConversationsApi.search, query.q, query.limit, query.before
            )
        return await self.inbox.call(
            ConversationsApi.conversations, query.limit, query.before, query.archived
        )

    async def peek(self, id: str, seen: str | None = None) -> Conversation:
        return _found(id, await self.inbox.call(ConversationsApi.conversation, id), seen)

    async def open(self, id: str) -> Conversation:
        return _found(id, await self.inbox.call(ConversationsApi.open, id))

    async def mark(self, id: str, mark: Mark) -> Conversation:
        found = await self.inbox.call(ConversationsApi.mark, id, mark.state, mark.seen)
        return _found(id, found, mark.seen)

    async def reply(self, id: str, reply: NewReply) -> Conversation:
        site, profile = self.network.site, self.network.bundle.profile
        mail = None
        if reply.mail and site.mail_sender:
            sender = MailSender(site.mail_sender, site.name)
            mail = ReplyMail(sender, profile.basics.name, profile.contact.email or None)
        found = await self.inbox.call(ConversationsApi.reply, id, reply.body, mail, reply.seen)
        return _found(id, found, reply.seen)


def _found(id: str, conversation: Conversation | None, seen: str | None = None) -> Conversation:
    if not conversation:
        fix = "It may have been erased. `datspace message list` gives each one's id."
        raise Problem("not_found", f"There is no message {echo(id)}.", fix)
    if conversation.is_followed_up(seen):
        message = "Nothing was done: the sender has written again."
        raise Problem("invalid_input", message, "Read the follow-up first.", status=409)
    return conversation


async def conversations(query: ConversationsQuery, desk: Conversations) -> Json:
    """Conversations, unread first; or the archive; or those with the words `q`."""
    page: Json = plain(await desk.page(query))
    return page


async def conversation(id: str, desk: Conversations) -> Json:
    """A conversation, with the state of each mail. It stays unread."""
    return {"conversation": plain(await desk.peek(id))}


async def open_conversation(id: str, desk: Conversations) -> Json:
    """The same, and its sender now sees that it was read."""
    return {"conversation": plain(await desk.open(id))}


async def mark(id: str, wanted: Mark, desk: Conversations) -> Json:
    """Sets its `state` to unread, read or archived."""
    return {"conversation": plain(await desk.mark(id, wanted))}


async def reply(id: str, wanted: NewReply, desk: Conversations) -> Json:
    """Adds a reply, and mails it to the sender unless `mail` is false."""
    return {"conversation": plain(await desk.reply(id, wanted))}


_ONE = "/admin/conversations/{id}"
extension = Extension(
    routes=[
        Route("GET", "/admin/conversations", conversations, ConversationsQuery, access="owner"),
        Route("GET", _ONE, conversation, access="owner"),
        Route("POST", f"{_ONE}/open", open_conversation, access="owner"),
        Route("POST", f"{_ONE}/state", mark, Mark, access="owner"),
        Route("POST", f"{_ONE}/replies", reply, NewReply, access="owner", status=201),
    ]
)
