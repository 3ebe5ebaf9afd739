"""Keeps a deploy from taking a domain that serves something else, or dropping one of its own.

With its output piped, wrangler replaces DNS records and other Workers' domains without asking.
"""

from collections.abc import Mapping
from contextlib import suppress

from datspace_cli.deploy.account import Account, DomainChanges
from datspace_cli.failure import Failure
from datspace_cli.project.project import Worker
from datspace_cli.terminal import note

_FIX = "To hand them to this network, add --replace-dns. To leave them alone, add --workers-dev."
UNKNOWN = "So it is not known what the domains serve now. " + _FIX


def are_free(account: Account, domains: Mapping[Worker, list[str]]) -> bool:
    """Raises a Failure that lists every conflict. False if a Worker must exist first."""
    try:
        asked = _ask(account, domains)
    except Failure as failure:
        raise Failure(f"{failure}\n{UNKNOWN}") from None
    known = [changes for changes in asked if changes]
    if conflicts := [f"  {line}" for changes in known for line in changes.conflicts]:
        raise Failure("\n".join(["These domains are in use:", *conflicts, _FIX]))
    if dropped := _dropped(known, domains):
        raise Failure("\n".join([*dropped, "If that is on purpose, add --replace-dns."]))
    return len(known) == len(asked)


def note_losses(account: Account, domains: Mapping[Worker, list[str]]) -> None:
    """For --replace-dns, which goes on even if Cloudflare will not say what is lost."""
    with suppress(Failure):
        known = [changes for changes in _ask(account, domains) if changes]
        for changes in known:
            for line in changes.conflicts:
                note(f"  {line}, and the upload takes it.")
        for line in _dropped(known, domains):
            note(line)


def _ask(account: Account, domains: Mapping[Worker, list[str]]) -> list[DomainChanges | None]:
    return [account.domain_changes(worker, names) for worker, names in domains.items() if names]


def _dropped(known: list[DomainChanges], domains: Mapping[Worker, list[str]]) -> list[str]:
    kept = {name for names in domains.values() for name in names}
    dropped = sorted({name for changes in known for name in changes.dropped} - kept)
    return [f"  {name} is not under routes, so the upload detaches it." for name in dropped]
