"""The commands for exports and backups that wait, or work with files."""

import math
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from datspace_ai.features.backup.actions import FIND, LIST, MAKE
from datspace_ai.features.inbox.messages import backup_notes
from datspace_cli.client.actions import act
from datspace_cli.failure import Failure, Misuse
from datspace_cli.options import Json, OwnApi, connect_as_owner
from datspace_cli.output import report
from datspace_cli.polling import attempts
from datspace_contract.ledger.events import timestamp
from datspace_contract.registry.lines import Table
from datspace_contract.verifier import Broken, Unreadable

Force = Annotated[bool, typer.Option("--force", help="Replace the file.")]
_ID_HELP = "A backup's id, or its start, such as 2026-11-01."


def now(api: OwnApi = None, as_json: Json = False) -> None:
    """Make a backup, and wait for it. It goes on if this command is stopped."""
    with connect_as_owner(api) as network:
        earlier = act(network, LIST).failure
        act(network, MAKE)
        for _ in attempts(math.inf, pause=0.5):
            listed = act(network, LIST)
            if not listed.running or listed.failure not in (None, earlier):
                break
    if listed.failure:
        raise Failure(str(listed.failure))
    if not listed.backups or listed.backups[0].other:
        raise Failure("The backup was deleted as soon as it was made.")
    report(listed.backups[0], [Table([listed.backups[0].row()])], as_json)


def download(
    id: Annotated[str | None, typer.Argument(help=_ID_HELP, show_default="the newest")] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            "--to",
            dir_okay=False,
            help="The file to write.",
            show_default="datspace-backup-<id>.jsonl",
        ),
    ] = None,
    force: Force = False,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Save a backup to a file and check it. Load it with --restore on dev or deploy."""
    from datspace_cli.backup import saving

    with connect_as_owner(api) as network:
        found = act(network, LIST).finished if id is None else [act(network, FIND, id=id)]
        if not found:
            raise Failure("There is no finished backup. Make one with datspace backup now.")
        file = file or Path(f"datspace-backup-{quote(found[0].id, '')}.jsonl")
        _require_free(file, force)
        saving.download(network, found[0].id, file)
    _check_and_report(file, as_json)


def export(
    file: Annotated[
        Path | None,
        typer.Argument(
            dir_okay=False, help="The file to write.", show_default="datspace-export-<time>.jsonl"
        ),
    ] = None,
    force: Force = False,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Save the Ledger, the Inbox and all other stored data to a file. Takes OWNER_TOKEN.

    The file holds private messages. Load it into a new network with --restore on dev or deploy.
    """
    from datspace_cli.backup import saving

    file = file or Path(f"datspace-export-{timestamp()[:19].replace(':', '')}.jsonl")
    _require_free(file, force)
    with connect_as_owner(api) as network:
        try:
            saving.save(network, file)
        except (Broken, Unreadable) as error:
            raise Failure(f"The network's checkpoint cannot be used: {error}.") from None
    _check_and_report(file, as_json)


def reerase(
    newer: Annotated[
        str, typer.Argument(help="A newer export, or the address of a network that is ahead.")
    ],
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """After a restore, redo the erasures, revocations and bans that it undid.

    Takes OWNER_TOKEN, which is also sent to NEWER if that is an address.
    """
    from datspace_cli.backup.export_file import Export
    from datspace_cli.backup.index import Index
    from datspace_cli.backup.reerase import read_newer, reerase

    if newer.startswith(("https://", "http://")):
        with connect_as_owner(newer) as source:
            at, later = timestamp(), read_newer(source)
    elif Path(newer).is_file():
        saved = Export.open(Path(newer))
        at, later = saved.at, Index(saved.pages())
    else:
        raise Misuse(f"There is no file {newer}. An address starts with https://.")
    with closing(later), connect_as_owner(api) as network:
        done = reerase(network, later, at)
    changed = {"Deleted": done.deleted, "Erased": done.erasedReceipts, "Revoked": done.revoked}
    changed |= {"Unshared": done.unshared, "Banned": done.banned, "Unbanned": done.unbanned}
    lines = [f"{word} {id}" for word, ids in changed.items() for id in ids]
    lines = lines or [f"Nothing that is gone from {newer} is here."]
    report(done, [*lines, *backup_notes(done.backups)], as_json)


def _require_free(path: Path, force: bool) -> None:
    if path.exists() and not (force and path.is_file()):
        raise Misuse(f"{path} exists. Name another file, or add --force.")
    if not path.parent.is_dir():
        raise Misuse(f"There is no folder {path.parent}.")


def _check_and_report(path: Path, as_json: bool) -> None:
    from datspace_cli.backup.export_file import Export

    try:
        saved = Export.open(path)
    except Failure as failure:
        raise Failure(f"The data was saved, but {failure}") from None
    saved.note_gaps()
    head = saved.head
    value = {"file": str(path), "head": asdict(head), "counts": saved.counts, "gaps": saved.gaps}
    lines = [f"Saved {saved} to {path}", f"The head is event {head.seq}, {head.hash}"]
    report(value, lines, as_json)


COMMANDS = {"backup now": now, "backup download": download, "export": export, "reerase": reerase}
