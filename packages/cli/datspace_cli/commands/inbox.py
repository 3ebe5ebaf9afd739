"""The inbox's commands that take several requests. The rest derive from their actions."""

from collections.abc import Iterable, Iterator
from typing import Annotated
from urllib.parse import urlsplit

import typer

from datspace_ai.features.inbox.conversations import PEEK, REPLY, mail_text, sender_text
from datspace_ai.features.inbox.lookup import AS_OPENED
from datspace_ai.features.inbox.messages import (
    ERASE,
    ERASE_SENDER,
    LIST_MESSAGES,
    ErasedReceipts,
    Messages,
    erased_lines,
    together,
)
from datspace_ai.features.inbox.screens import mailto
from datspace_cli.client.actions import act
from datspace_cli.client.client import Client
from datspace_cli.commands.derived.parameters import Field
from datspace_cli.options import Json, OwnApi, connect_as_owner
from datspace_cli.output import as_reply, report
from datspace_cli.polling import attempts
from datspace_contract.inbox.conversations import Conversation, Turn
from datspace_contract.registry.lines import Heading, Line, Note, Quote, next_page

Force = Annotated[bool, typer.Option("--force", help="Even if a follow-up is unread.")]
_BODY = Field("body", {"description": "Give it after the id, or pipe it in."}, "words", True)
# The first try at a reply's mail follows the reply by a moment.
_MAIL_SECONDS = 3


def inbox(
    limit: Annotated[int, typer.Option(min=1, max=100, help="Messages to a page.")] = 20,
    before: Annotated[
        str | None, typer.Option(metavar="CURSOR", help="Go on from an earlier page.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Read every page.")] = False,
    delete: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Erase a message for good. Repeatable.")
    ] = None,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Read messages, newest first, with the state of each one's mail; or delete some.

    Reading takes OWNER_TOKEN or DEPLOY_TOKEN from the environment. Deleting takes OWNER_TOKEN.
    """
    with connect_as_owner(api, or_deployer=not delete) as network:
        if delete:
            ids = dict.fromkeys(delete)
            if len(ids) > 1:  # A wrong one stops it before anything is erased.
                for id in ids:
                    act(network, PEEK, id=id)
            _erase((act(network, ERASE, id=id) for id in ids), as_json)
            return
        if everything:
            page = _every_message(network, before)
        else:
            page = act(network, LIST_MESSAGES, limit=limit, before=before)
    report(as_reply(page), _message_lines(page), as_json)


def _every_message(network: Client, before: str | None) -> Messages:
    messages = []
    while True:
        page = act(network, LIST_MESSAGES, limit=100, before=before)
        messages += page.messages
        if page.nextBefore in (None, before):
            return Messages(messages)
        before = page.nextBefore


def _message_lines(page: Messages) -> Iterator[Line]:
    for message in page.messages:
        yield Heading(sender_text(message))
        yield f"{message.at}  {message.id}  via {message.surface}"
        if message.delivery:
            yield mail_text(message.delivery)
        yield Quote(message.body)
    if not page.messages:
        yield "No messages."
    yield from next_page(page.nextBefore)


def reply(
    id: Annotated[str, typer.Argument(help="A message's id, or its first characters.")],
    text: Annotated[list[str] | None, typer.Argument(help="The reply, unless it is piped.")] = None,
    mail: Annotated[bool, typer.Option(help="Also mail it to the sender's address.")] = True,
    force: Force = False,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Answer a message. The sender reads the reply by key, and by mail where that can be sent."""
    body = _BODY.value(text or None, "message reply")
    with connect_as_owner(api) as network:
        done = act(network, REPLY, id=id, body=body, mail=mail, force=force, **AS_OPENED)
        for _ in attempts(_MAIL_SECONDS, pause=0.3):
            delivery = _last_reply(done.conversation).delivery
            if delivery.status != "pending" or delivery.attempts:
                break
            done = act(network, PEEK, id=done.conversation.id)
    host = urlsplit(network.api).hostname or ""
    report(as_reply(done), _reply_lines(done.conversation, mail, host), as_json)


def _last_reply(found: Conversation) -> Turn:
    return [turn for turn in found.turns if turn.by == "owner"][-1]


def _reply_lines(found: Conversation, wants_mail: bool, host: str) -> Iterator[Line]:
    sent = _last_reply(found)
    yield f"Replied to {sender_text(found)}; {mail_text(sent.delivery)}"
    if sent.delivery.status != "sent" and (wants_mail or not found.hasKey):
        reach = "can read it by key" if found.hasKey else "has no key, so cannot read it here"
        yield Note(f"It has not been mailed. The sender {reach}. To mail it yourself:")
        yield Note(mailto(found.reply_to, host, sent.body))


def erase_sender(
    who: Annotated[str, typer.Argument(help="An email address, or the id of a message from it.")],
    force: Force = False,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Erase for good every conversation with one address, with any +tag, and its failed calls."""

    def requests() -> Iterator[ErasedReceipts]:
        sender = {"reply_to": who} if "@" in who else {"id": who, "force": force, **AS_OPENED}
        yield (erased := act(network, ERASE_SENDER, **sender))
        while erased.more:
            yield (erased := act(network, ERASE_SENDER, reply_to=erased.reply_to))

    with connect_as_owner(api) as network:
        _erase(requests(), as_json)


def _erase(requests: Iterable[ErasedReceipts], as_json: bool) -> None:
    done = []
    try:
        for erased in requests:
            done.append(erased)
    finally:  # What was erased before a refusal is told too.
        if done:
            report(total := together(done), erased_lines(total), as_json)


COMMANDS = {"inbox": inbox, "message reply": reply, "message erase-sender": erase_sender}
