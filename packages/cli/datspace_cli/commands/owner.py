"""The owner's commands for exports."""

from pathlib import Path
from typing import Annotated

import typer

from datspace_cli.commands.inbox import every_message
from datspace_cli.failure import Failure, Misuse
from datspace_cli.options import Json, OwnApi, connect_as_owner
from datspace_cli.terminal import one_line, say, say_json
from datspace_contract.core.remote import plain
from datspace_contract.ledger.events import timestamp
from datspace_contract.verifier import Broken, Unreadable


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
        done = reerase(network, known, plain(every_message(network).messages))
    if as_json:
        return say_json(done)
    verbs = {"deleted": "Deleted", "erasedReceipts": "Erased", "revoked": "Revoked"}
    lines = [one_line(f"{verb} {id}") for name, verb in verbs.items() for id in done[name]]
    return say("\n".join(lines) or f"Nothing that is gone from {newer} is here.")


COMMANDS = {"export": export, "reerase": reerase}
