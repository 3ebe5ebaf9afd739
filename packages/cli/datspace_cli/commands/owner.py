"""The owner's commands for messages and backups."""

from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import typer
from pydantic import BaseModel

from datspace_cli.backup.remaining_copies import note_holders
from datspace_cli.client.client import Client
from datspace_cli.client.retry import request_with_retries
from datspace_cli.failure import Failure, Misuse
from datspace_cli.ids import whole_id
from datspace_cli.options import Json, OwnApi, connect_as_owner
from datspace_cli.terminal import note, one_line, safe, say, say_json, say_quoted
from datspace_contract.ledger.events import timestamp
from datspace_contract.owner.admin import StoredMessage
from datspace_contract.verifier import Broken, Unreadable


class Delivery(BaseModel):
    status: str
    attempts: int = 0
    error: str | None = None
    nextAt: str | None = None

    def __str__(self) -> str:
        tries = f"{self.attempts} attempt{'s' * (self.attempts != 1)}" if self.attempts else None
        details = [tries, self.error, self.nextAt and f"next at {self.nextAt}"]
        return ", ".join(filter(None, [self.status, *details]))


class _Message(StoredMessage):
    delivery: Delivery | None = None


class _Page(BaseModel):
    messages: list[_Message]
    nextBefore: str | None = None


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
            return erase_messages(network, delete, as_json)
        reply = _read(network, 100 if everything else limit, before, everything)
    if as_json:
        return say_json(reply)
    page = network.typed(_Page, reply)
    for message in page.messages:
        _show(message)
    if not page.messages:
        say("No messages.")
    if page.nextBefore:
        note(f"For older messages, add --before {one_line(page.nextBefore)}")
    return None


def _read(network: Client, limit: int, before: str | None, everything: bool) -> dict[str, Any]:
    messages = []
    while True:
        query = {"limit": limit, "before": before}
        reply = request_with_retries(network, "GET", "/admin/messages", params=query)
        following = network.typed(_Page, reply).nextBefore
        messages += reply["messages"]
        if not everything or following in (None, before):
            return reply | {"messages": messages}
        before = following


def _show(message: _Message) -> None:
    say(one_line(f"{message.name or ''} <{message.reply_to}>".strip()), bold=True)
    say(one_line(f"{message.at}  {message.id}  via {message.surface}"))
    if message.delivery:
        say(one_line(f"mail: {message.delivery}"))
    say_quoted(message.body)


def erase_messages(network: Client, typed: list[str], as_json: bool) -> None:
    ids = [whole_id(network, "message", id) for id in typed]
    replies = []
    try:
        for id in ids:
            path = f"/admin/messages/{quote(safe(id), '')}"
            replies.append(request_with_retries(network, "DELETE", path))
            if not as_json:
                say(f"Deleted {id}")
    finally:
        holders = note_holders(network, replies)
    if as_json:
        say_json({"deleted": ids, "backups": holders})


def export(
    file: Annotated[
        Path | None,
        typer.Argument(dir_okay=False, show_default="datspace-export-<time>.jsonl"),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file.")] = False,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Save the Ledger, the Inbox and all other stored data to a file. Takes OWNER_TOKEN.

    The file holds private messages. Load it into a new network with --restore on dev or deploy.
    """
    from datspace_cli.backup.export_file import require_free, save, say_saved

    file = file or Path(f"datspace-export-{timestamp()[:19].replace(':', '')}.jsonl")
    require_free(file, force)
    with connect_as_owner(api) as network:
        try:
            save(network, file)
        except (Broken, Unreadable) as error:
            raise Failure(f"The network's checkpoint cannot be used: {error}.") from None
    say_saved(file, as_json)


def reerase(
    newer: Annotated[
        str, typer.Argument(help="A newer export, or the address of a network that is ahead.")
    ],
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """After a restore, delete the messages and revoke the tokens that it brought back.

    Takes OWNER_TOKEN, which is also sent to NEWER if that is an address.
    """
    from datspace_cli.backup.reerase import Newer, reerase

    if newer.startswith(("https://", "http://")):
        with connect_as_owner(newer) as source:
            known = Newer.in_network(source)
    elif Path(newer).is_file():
        known = Newer.in_file(Path(newer))
    else:
        raise Misuse(f"There is no file {newer}. An address starts with https://.")
    with connect_as_owner(api) as network:
        done = reerase(network, known, _read(network, 100, None, everything=True)["messages"])
    if as_json:
        return say_json(done)
    verbs = {"deleted": "Deleted", "erasedReceipts": "Erased", "revoked": "Revoked"}
    lines = [one_line(f"{verb} {id}") for name, verb in verbs.items() for id in done[name]]
    return say("\n".join(lines) or f"Nothing that is gone from {newer} is here.")


COMMANDS = {"inbox": inbox, "export": export, "reerase": reerase}
