"""`datspace message`: the owner's conversations."""

import sys
import time
from typing import Annotated, Any
from urllib.parse import quote, urlsplit

import typer

from datspace_cli.backup.remaining_copies import note_holders
from datspace_cli.client.client import Client
from datspace_cli.client.retry import request_with_retries
from datspace_cli.commands.inbox import Delivery, erase_messages
from datspace_cli.commands.receipts import note_next_page
from datspace_cli.failure import Failure, Misuse
from datspace_cli.ids import whole_id
from datspace_cli.options import Json, OwnApi, connect_as_owner
from datspace_cli.terminal import note, one_line, safe, say, say_json, say_quoted, say_table
from datspace_contract.inbox.requests import mailto

Id = Annotated[str, typer.Argument(help="A message's id, or its first characters.")]
Ids = Annotated[list[str], typer.Argument(help="Messages' ids, or their first characters.")]
Force = Annotated[bool, typer.Option("--force", help="Even if a follow-up is unread.")]
Reply = dict[str, Any]
_SHOWN_OF_AN_ID = 8
_EXCERPT_LENGTH = 50
# Between looks at a reply's mail, whose first try follows the reply by a moment.
_PAUSES = (0.2, 0.4, 0.8, 1.6)


def listed(
    words: Annotated[list[str] | None, typer.Argument(help="Only those with these words.")] = None,
    archived: Annotated[bool, typer.Option("--archived", help="List the archive.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=100, help="Conversations to a page.")] = 20,
    before: Annotated[
        str | None, typer.Option(metavar="CURSOR", help="Go on from an earlier page.")
    ] = None,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """List conversations, unread first, or search them. None is marked read."""
    query = {"q": " ".join(words or []), "archived": archived, "limit": limit, "before": before}
    with connect_as_owner(api) as network:
        page = network.request("GET", "/admin/conversations", params=query)
    if as_json:
        return say_json(page)
    say_table(map(_row, page["conversations"]))
    if not page["conversations"]:
        say("No messages.")
    return note_next_page(page)


def show(
    id: Id,
    peek: Annotated[bool, typer.Option("--peek", help="Leave it unread.")] = False,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Print a conversation. Its sender then sees that it was read."""
    with connect_as_owner(api) as network:
        path = _path(network, id)
        answer = network.request("GET", path) if peek else network.request("POST", f"{path}/open")
    if as_json:
        return say_json(answer)
    found = answer["conversation"]
    banned = ", banned" if found["isBanned"] else ""
    say(one_line(f"{_sender(found)}  {found['state']}{banned}") + "\n", bold=True)
    for turn in found["turns"]:
        who = "your reply" if turn["by"] == "owner" else f"via {turn['surface']}"
        say(one_line(f"{turn['at']}  {turn['id']}  {who}"))
        say(one_line(f"mail: {Delivery(**turn['delivery'])}"))
        say_quoted(turn["body"])
    return None


def reply(
    id: Id,
    text: Annotated[list[str] | None, typer.Argument(help="The reply, unless it is piped.")] = None,
    mail: Annotated[bool, typer.Option(help="Also mail it to the sender's address.")] = True,
    force: Force = False,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Answer a message. The sender reads the reply by key, and by mail where that can be sent."""
    body = " ".join(text) if text else _piped()
    if not body.strip():
        raise Misuse("Give the reply after the id, or pipe it in.")
    with connect_as_owner(api) as network:
        path = _path(network, id)
        given = {"body": body, "mail": mail} | _seen(network, path, force)
        answer = network.request("POST", f"{path}/replies", json=given)
        for pause in _PAUSES:
            delivery = _last_reply(answer)["delivery"]
            if delivery["status"] != "pending" or delivery["attempts"]:
                break
            time.sleep(pause)
            answer = network.request("GET", path)
    found, sent = answer["conversation"], _last_reply(answer)
    if as_json:
        say_json(answer)
    else:
        say(one_line(f"Replied to {_sender(found)}; mail: {Delivery(**sent['delivery'])}"))
    if sent["delivery"]["status"] != "sent" and (mail or not found["hasKey"]):
        reach = "can read it by key" if found["hasKey"] else "has no key, so cannot read it here"
        link = mailto(found["reply_to"], urlsplit(network.api).hostname or "", sent["body"])
        note(f"It has not been mailed. The sender {reach}. To mail it yourself:\n{link}")


def archive(ids: Ids, force: Force = False, api: OwnApi = None, as_json: Json = False) -> None:
    """Put conversations in the archive. A follow-up brings one back."""
    _mark(ids, "archived", force, api, as_json)


def unarchive(ids: Ids, force: Force = False, api: OwnApi = None, as_json: Json = False) -> None:
    """Take conversations out of the archive, as read."""
    _mark(ids, "read", force, api, as_json)


def unread(ids: Ids, api: OwnApi = None, as_json: Json = False) -> None:
    """Put conversations back among the unread. Their senders see no change."""
    _mark(ids, "unread", True, api, as_json)


def ban(id: Id, api: OwnApi = None, as_json: Json = False) -> None:
    """Refuse further messages with this one's address. `rule retire` undoes it."""
    with connect_as_owner(api) as network:
        address = network.request("GET", _path(network, id))["conversation"]["reply_to"]
        answer = network.request("POST", "/admin/rules", json={"kind": "ban", "text": address})
    if as_json:
        return say_json(answer)
    return say(one_line(f"Banned {answer['rule']['text']} by rule {answer['rule']['seq']}"))


def erase(ids: Ids, force: Force = False, api: OwnApi = None, as_json: Json = False) -> None:
    """Erase messages for good. A first message takes its follow-ups and replies with it."""
    with connect_as_owner(api) as network:
        for id in ids:
            _seen(network, _path(network, id), force, is_erasing=True)
        erase_messages(network, ids, as_json)


def erase_sender(
    who: Annotated[str, typer.Argument(help="An email address, or the id of a message from it.")],
    force: Force = False,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Erase for good every conversation with one address, with any +tag, and its failed calls."""
    replies: list[Reply] = []
    with connect_as_owner(api) as network:
        if "@" not in who:
            path = _path(network, who)
            _seen(network, path, force)
            who = network.request("GET", path)["conversation"]["reply_to"]
        sender = {"reply_to": who}
        try:
            while not replies or replies[-1]["more"]:
                replies.append(
                    request_with_retries(network, "POST", "/admin/senders/erase", json=sender)
                )
        finally:
            holders = note_holders(network, replies)
    done: Reply = {
        "deleted": [id for some in replies for id in some["deleted"]],
        "erasedReceipts": [id for some in replies for id in some["erasedReceipts"]],
        "backups": holders,
    }
    if as_json:
        return say_json(done)
    return say("\n".join(f"Deleted {id}" for id in done["deleted"]) or f"No message is from {who}.")


def _path(network: Client, id: str) -> str:
    return f"/admin/conversations/{quote(safe(whole_id(network, 'message', id)), '')}"


def _seen(network: Client, path: str, force: bool, *, is_erasing: bool = False) -> Reply:
    """Refuses if a follow-up was never opened. What it gives has the network refuse a later one."""
    if force:
        return {}
    first, *later = request_with_retries(network, "GET", path)["conversation"]["turns"]
    # A follow-up is erased alone.
    if is_erasing and not path.endswith(first["id"]):
        return {}
    if any(turn["by"] == "sender" and not turn.get("readAt") for turn in later):
        id = one_line(first["id"][:_SHOWN_OF_AN_ID])
        fix = f"Run `datspace message show {id}` first, or add --force."
        raise Failure(f"Nothing was done: {id} has an unread follow-up. {fix}")
    return {"seen": [first, *later][-1]["at"]}


def _mark(ids: list[str], state: str, force: bool, api: str | None, as_json: bool) -> None:
    with connect_as_owner(api) as network:
        paths = [_path(network, id) for id in ids]
        marks = {path: {"state": state} | _seen(network, path, force) for path in paths}
        answers = [
            request_with_retries(network, "POST", f"{path}/state", json=marks[path])
            for path in paths
        ]
    marked = [answer["conversation"]["id"] for answer in answers]
    say_json({state: marked}) if as_json else say_table((id, state) for id in marked)


def _piped() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        return ""
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeError:
        raise Misuse("The piped text is not UTF-8.") from None


def _last_reply(answer: Reply) -> Reply:
    replies: list[Reply] = [t for t in answer["conversation"]["turns"] if t["by"] == "owner"]
    return replies[-1]


def _sender(found: Reply) -> str:
    return f"{found['name'] or ''} <{found['reply_to']}>".strip()


def _row(found: Reply) -> list[str]:
    states = [found["state"]]
    if "replyMail" in found:
        states.append("reply not mailed" if found["replyMail"] == "failed" else "replied")
    excerpt = " ".join(found["excerpt"].split())[:_EXCERPT_LENGTH]
    start = found["id"][:_SHOWN_OF_AN_ID]
    return [start, f"{found['at'][:16]}Z", ", ".join(states), _sender(found), excerpt]


COMMANDS = {
    "message list": listed,
    "message show": show,
    "message reply": reply,
    "message archive": archive,
    "message unarchive": unarchive,
    "message unread": unread,
    "message ban": ban,
    "message erase": erase,
    "message erase-sender": erase_sender,
}
