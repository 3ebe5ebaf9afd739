"""The inbox's actions as an assistant's tools. A result is small, and marks what a sender wrote."""

from typing import Any

from datspace_ai.web.http import Json
from datspace_contract.core.remote import plain
from datspace_contract.inbox.conversations import Summaries, Turn
from datspace_contract.owner.untrusted import NOTICE, untrusted
from datspace_contract.registry.as_tool import AsTool

PAGE_TURNS, PAGE_CHARACTERS = 10, 6000


def _listed(page: Summaries) -> Json:
    rows = [
        {name: getattr(row, name) for name in ("id", "at", "state", "isWaiting", "hasDraft")}
        | untrusted(name=row.name, reply_to=row.reply_to, excerpt=row.excerpt)
        for row in page.conversations
    ]
    return {"notice": NOTICE, **plain(page), "conversations": rows}


def _read(output: Any, before: str = "~") -> Json:
    found = output.conversation
    earlier, shown = [turn for turn in found.turns if turn.at < before], list[Turn]()
    while earlier and len(shown) < PAGE_TURNS and sum(len(t.body) for t in shown) < PAGE_CHARACTERS:
        shown.insert(0, earlier.pop())
    result = {"notice": NOTICE, "id": found.id, "state": found.state, "isBanned": found.isBanned}
    result |= untrusted(name=found.name, reply_to=found.reply_to)
    result |= {"turns": [_turn(turn) for turn in shown], "seen": found.turns[-1].at}
    if earlier:
        result["nextBefore"] = shown[0].at
    if draft := found.draft:
        # An assistant may have been talked into its text.
        result["draft"] = {"by": "an assistant" if draft.by else "owner", "at": draft.at}
        result["draft"] |= untrusted(body=draft.body) if draft.by else {"body": draft.body}
    return result


def _turn(turn: Turn) -> Json:
    said = untrusted(body=turn.body) if turn.by == "sender" else {"body": turn.body}
    return {"by": turn.by, "at": turn.at, **said}


def _drafted(output: Any) -> Json:
    return {"id": output.conversation.id, "sent": False, "ownerSendsItAt": output.url}


def _sent(output: Any) -> Json:
    found = output.conversation
    return {"id": found.id, "sent": True, "mail": found.turns[-1].delivery.status}


LIST = AsTool(
    "list_conversations",
    "inbox",
    "Lists who wrote to the owner, unread first and then newest first, or searches for words.",
    fixed={"limit": 10},
    shows=_listed,
)
READ = AsTool(
    "read_conversation",
    "inbox",
    "Returns a conversation's newest turns, and its draft. It stays unread, also to its sender.",
    shows=_read,
    shows_takes={"before": "A nextBefore, for earlier turns."},
)
ARCHIVE = AsTool(
    "archive_conversation",
    "inbox",
    "Archives a conversation until its sender writes again. The sender is not told.",
    fixed={"state": "archived", "force": None},
    requires=["seen"],
    shows=lambda output: {"id": output.conversation.id, "state": output.conversation.state},
)
DRAFT = AsTool(
    "draft_reply",
    "inbox",
    "Saves a reply for the owner to check and send, in place of an assistant's earlier draft. "
    "Nothing is sent. Give the owner the address that it returns.",
    requires=["body"],
    shows=_drafted,
    effect="replaces",
)
SEND = AsTool(
    "send_reply",
    "send",
    "Sends a reply as the owner, which cannot be undone. Only for a text that the owner has "
    "approved; otherwise use draft_reply.",
    fixed={"force": None},
    requires=["seen"],
    shows=_sent,
    effect="sends",
)
