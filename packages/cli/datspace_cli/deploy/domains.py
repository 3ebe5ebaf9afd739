"""Gets the account a workers.dev name, and keeps a deploy from taking or dropping a domain.

With its output piped, wrangler replaces DNS records and other Workers' domains without asking.
"""

import re

import typer

from datspace_cli.deploy.account import Account
from datspace_cli.failure import Failure
from datspace_cli.terminal import is_attended, note

_FIX = "To hand them to this network, add --replace-dns. To leave them alone, add --workers-dev."
UNKNOWN = "So it is not known what the domains serve now. " + _FIX
_LABEL = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"


def register_subdomain(account: Account, worker: str, given: str | None) -> None:
    """Takes the name given, or asks until one is free. It is for every Worker of the account."""
    lack = f"The account has no workers.dev name yet, as in {worker}.NAME.workers.dev."
    if not given and not is_attended():
        raise Failure(f"{lack} Choose one with --subdomain NAME.")
    note(f"  {lack}")
    while True:
        typed = given or typer.prompt("  NAME", worker.removesuffix("-ai"), err=True)
        name = typed.strip().lower().removesuffix(".workers.dev")
        if not re.fullmatch(_LABEL, name):
            fault = "A workers.dev name is up to 63 letters and digits, with hyphens between them."
        elif account.register(name):
            note(f"  Registered {name}.workers.dev.")
            return
        else:
            fault = f"{name}.workers.dev is taken. Choose another name."
        if given:
            raise Failure(fault)
        note(f"  {fault}")


def may_attach(account: Account, *, replace: bool) -> bool:
    """Raises a Failure that lists what would be lost. False if a Worker must exist first.

    With `replace` it only notes the losses, and goes on even if Cloudflare will not name them.
    """
    try:
        changes = account.domain_changes()
    except Failure as failure:
        if replace:
            return True
        raise Failure(f"{failure}\n{UNKNOWN}") from None
    in_use = [f"  {line}" for line in changes.conflicts]
    dropped = [
        f"  {name} is not under routes, so the upload detaches it."
        for name in sorted(changes.dropped)
    ]
    if replace:
        for line in [f"{line}, and the upload takes it." for line in in_use] + dropped:
            note(line)
    elif in_use:
        raise Failure("\n".join(["These domains are in use:", *in_use, _FIX]))
    elif dropped:
        raise Failure("\n".join([*dropped, "If that is on purpose, add --replace-dns."]))
    return replace or changes.is_whole
