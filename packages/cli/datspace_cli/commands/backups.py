"""`datspace backup`: the exports that a network keeps in its R2 bucket."""

import time
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer
from pydantic import BaseModel

from datspace_ai.features.backup.bucket import Backup
from datspace_cli.client.client import Client
from datspace_cli.client.retry import request_with_retries
from datspace_cli.failure import Failure, Misuse
from datspace_cli.options import Json, OwnApi, connect_as_owner
from datspace_cli.terminal import note, one_line, say, say_json, say_table

_PATH = "/admin/backups"
_POLL_SECONDS = 0.5
_ID_HELP = "A backup's id, or its start, such as 2026-11-01."


class _LastTry(BaseModel):
    at: str
    message: str

    def __str__(self) -> str:
        failed = one_line(f"The try at {self.at[:16]}Z failed. {self.message}")
        return f"{failed} The network will try again."


class _Status(BaseModel):
    keep: int
    running: bool
    backups: list[Backup]
    nextAt: str | None = None
    failure: _LastTry | None = None

    @property
    def finished(self) -> list[Backup]:
        return [backup for backup in self.backups if backup.bytes is not None]


def listed(api: OwnApi = None, as_json: Json = False) -> None:
    """Print the backups, newest first. Exits 1 if the last try at one failed."""
    with connect_as_owner(api) as network:
        reply = request_with_retries(network, "GET", _PATH)
    status = network.typed(_Status, reply)
    if as_json:
        say_json(reply)
    elif status.backups:
        say_table(backup.row() for backup in status.backups)
    else:
        say("No backups.")
    if status.failure:
        raise Failure(str(status.failure))
    if not status.keep:
        note("Daily backups are off: keep_backups is 0 in content/site.toml.")
    elif not status.running:
        when = f"at {one_line(status.nextAt[:16])}Z" if status.nextAt else "within a day"
        note(
            f"Each is kept for {status.keep} day{'s' * (status.keep != 1)}. The next is due {when}."
        )


def now(api: OwnApi = None, as_json: Json = False) -> None:
    """Make a backup, and wait for it. It goes on if this command is stopped."""
    with connect_as_owner(api) as network:
        earlier = _status(network).failure
        reply = request_with_retries(network, "POST", _PATH)
        while (status := network.typed(_Status, reply)).running:
            if status.failure not in (None, earlier):
                raise Failure(str(status.failure))
            time.sleep(_POLL_SECONDS)
            reply = request_with_retries(network, "GET", _PATH)
    if status.failure:
        raise Failure(str(status.failure))
    if not status.backups or status.backups[0].other:
        raise Failure("The backup was deleted as soon as it was made.")
    say_json(reply["backups"][0]) if as_json else say_table([status.backups[0].row()])


def download(
    id: Annotated[str | None, typer.Argument(help=_ID_HELP, show_default="the newest")] = None,
    file: Annotated[
        Path | None,
        typer.Option("--to", dir_okay=False, show_default="datspace-backup-<id>.jsonl"),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file.")] = False,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Save a backup to a file and check it. Load it with --restore on dev or deploy."""
    from datspace_cli.backup.export_file import fetch, require_free, say_saved

    with connect_as_owner(api) as network:
        id = quote(_whole_id(network, id), "")
        file = file or Path(f"datspace-backup-{id}.jsonl")
        require_free(file, force)
        fetch(network, f"{_PATH}/{id}", file)
    say_saved(file, as_json)


def delete(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help=_ID_HELP)],
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Delete backups now, such as those that hold an erased message."""
    with connect_as_owner(api) as network:
        ids = list(dict.fromkeys(_whole_id(network, id) for id in ids))
        for id in ids:
            request_with_retries(network, "DELETE", f"{_PATH}/{quote(id, '')}")
            if not as_json:
                say(one_line(f"Deleted {id}"))
    if as_json:
        say_json({"deleted": ids})


def _status(network: Client) -> _Status:
    return network.typed(_Status, request_with_retries(network, "GET", _PATH))


def _whole_id(network: Client, start: str | None) -> str:
    """With no start, the newest's: this network's, if it has one."""
    ids = [backup.id for backup in _status(network).finished]
    if not ids:
        raise Failure("There is no finished backup. Make one with datspace backup now.")
    if start is None:
        return ids[0]
    if not start.strip():
        raise Misuse("A backup's id cannot be empty.")
    if start.strip() in ids:
        return start.strip()
    found = [id for id in ids if id.startswith(start.strip())]
    if len(found) != 1:
        what = "Several backups start" if found else "No finished backup starts"
        raise Failure(one_line(f"{what} with {start}. Choose from {', '.join(found or ids)}."))
    return found[0]


COMMANDS = {
    "backup list": listed,
    "backup now": now,
    "backup download": download,
    "backup delete": delete,
}
