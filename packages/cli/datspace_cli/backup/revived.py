"""Lists what a restore makes live, when nothing says what was withdrawn since the export."""

import shlex
import sys

import typer

from datspace_cli.backup.index import Index
from datspace_cli.failure import Failure
from datspace_cli.terminal import note, one_line
from datspace_contract.ledger.events import timestamp

_MESSAGES_SHOWN = 20
_TOKENS_AND_LINKS = """
SELECT printf('token %s  %s  until %s', id, label, expires_at) FROM tokens
WHERE expires_at > ?1 AND id NOT IN revocations UNION ALL
SELECT printf('link to receipt %s  until %s', invocation_id, expires_at) FROM shares
WHERE expires_at > ?1
"""
_MESSAGES = "SELECT printf('message %s  %s', id, at) FROM messages ORDER BY rowid DESC"


def confirm_revived(index: Index, at: str, address: str) -> None:
    """At a terminal it asks before going on. It prints nothing of a sender's, as CI keeps logs."""
    messages = index.column(_MESSAGES)
    live = index.column(_TOKENS_AND_LINKS, timestamp()) + messages[:_MESSAGES_SHOWN]
    if older := messages[_MESSAGES_SHOWN:]:
        live.append(f"and {len(older):,} older messages")
    note(f"This network has no record of what was erased, revoked or banned since {one_line(at)}.")
    if live:
        note("These will be live again:\n  " + "\n  ".join(map(one_line, live)))
    note(
        "To erase, revoke and ban again, give a newer export, or the address of the network that "
        f"this one came from:\n  datspace reerase NEWER --api {shlex.quote(address)}"
    )
    if live and sys.stdin and sys.stdin.isatty() and not typer.confirm("Go on?", err=True):
        raise Failure("Nothing was restored. The network waits for the same command.")
