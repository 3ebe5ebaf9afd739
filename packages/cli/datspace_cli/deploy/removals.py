"""Keeps a deploy from emptying the site, as one from a bad checkout would."""

from collections.abc import Iterable

from datspace_cli.failure import Failure
from datspace_cli.terminal import one_line
from datspace_contract.cv.profile import CV
from datspace_site.loading.content import Content

_FIX = "Check that content/ is whole. If this is on purpose, add --remove-entries."
_MOST_NAMED = 5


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
