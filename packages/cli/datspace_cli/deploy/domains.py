"""Keeps a deploy from taking a domain that serves something else, or dropping one of its own.

With its output piped, wrangler replaces DNS records and other Workers' domains without asking.
"""

from datspace_cli.deploy.account import Account
from datspace_cli.failure import Failure
from datspace_cli.terminal import note

_FIX = "To hand them to this network, add --replace-dns. To leave them alone, add --workers-dev."
UNKNOWN = "So it is not known what the domains serve now. " + _FIX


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
