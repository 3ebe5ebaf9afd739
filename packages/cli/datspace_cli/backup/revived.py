"""Lists what a restore makes live, when nothing says what was withdrawn since the export."""

import shlex
import sys
from collections import deque
from collections.abc import Iterator

import typer

from datspace_cli.failure import Failure
from datspace_cli.terminal import note, one_line
from datspace_contract.backup.export_file import Line
from datspace_contract.ledger.events import timestamp

_MESSAGES_SHOWN = 20


def confirm_revived(lines: Iterator[Line], address: str) -> None:
    """At a terminal it asks before going on. It prints nothing of a sender's, as CI keeps logs."""
    at, now = one_line(str(next(lines)["at"])), timestamp()
    kept: dict[str, list[Line]] = {"tokens": [], "revocations": [], "shares": []}
    messages, count = deque[Line](maxlen=_MESSAGES_SHOWN), 0
    for page in lines:
        kept.get(page["part"], []).extend(page["rows"])
        if page["part"] == "messages":
            messages += page["rows"]
            count += len(page["rows"])
    revoked = {row["token_id"] for row in kept["revocations"]}
    live = [
        f"token {row['id']}  {row['label']}  until {row['expires_at']}"
        for row in kept["tokens"]
        if row["id"] not in revoked and row["expires_at"] > now
    ]
    live += [
        f"link to receipt {row['invocation_id']}  until {row['expires_at']}"
        for row in kept["shares"]
        if row["expires_at"] > now
    ]
    live += [f"message {row['id']}  {row['at']}" for row in reversed(messages)]
    if count > len(messages):
        live.append(f"and {count - len(messages):,} older messages")
    note(f"This network has no record of what was erased, revoked or banned since {at}.")
    if live:
        note("These will be live again:\n  " + "\n  ".join(map(one_line, live)))
    note(
        "To erase and revoke again, give a newer export, or the address of the network that "
        f"this one came from:\n  datspace reerase NEWER --api {shlex.quote(address)}"
    )
    if live and sys.stdin and sys.stdin.isatty() and not typer.confirm("Go on?", err=True):
        raise Failure("Nothing was restored. The network waits for the same command.")
