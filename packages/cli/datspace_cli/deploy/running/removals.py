"""Keeps a deploy from emptying the site, as one from a bad checkout would."""

from collections.abc import Iterable

from datspace_ai.features.ledger.deploys import RUNNING
from datspace_cli.client.actions import act
from datspace_cli.client.client import Client
from datspace_cli.failure import Failure
from datspace_cli.options import connect
from datspace_cli.terminal import one_line
from datspace_contract.cv.profile import CV
from datspace_site.loading.content import Content

_FIX = "Check that content/ is whole. If this is on purpose, add --remove-entries."
_MOST_NAMED = 5
_PAGE = 100


def live_entries(admin: Client, content: Content) -> list[str]:
    """Their names in the Ledger. A Worker that does not give those is asked for its public list."""
    if (names := act(admin, RUNNING, entries="").entries) is not None:
        return names
    name_of, entries = content.network.catalog.published_as, [item.entry for item in content.items]
    built = {entry.id: name_of(entry.kind, entry.slug) for entry in entries}
    # Without the token, which is not an agent's.
    with connect(admin.api) as public:
        pages = [public.list_entries(limit=_PAGE)]
        while cursor := pages[-1].nextCursor:
            pages.append(public.list_entries(limit=_PAGE, cursor=cursor))
    return [built.get(entry.id, entry.id) for page in pages for entry in page.entries]


def refuse_if_most_vanish(live: Iterable[str] | None, content: Content) -> None:
    """`live` has the entries' names in the Ledger, or is None if the network did not give them."""
    name_of, entries = content.network.catalog.published_as, [item.entry for item in content.items]
    # Every build has a CV, so that says nothing of the checkout.
    cv = {name_of(entry.kind, entry.slug) for entry in entries if entry.kind == CV.name}
    built = {name_of(entry.kind, entry.slug) for entry in entries} - cv
    if live is None and not built:
        raise Failure(f"This build has no entries, so any that are live would vanish.\n{_FIX}")
    before = set(live or ()) - cv
    gone = sorted(before - built)
    if 2 * len(gone) > len(before):
        named = one_line(", ".join(gone[:_MOST_NAMED])) + ", …" * (len(gone) > _MOST_NAMED)
        raise Failure(f"{len(gone)} of {len(before)} live entries would vanish: {named}\n{_FIX}")
