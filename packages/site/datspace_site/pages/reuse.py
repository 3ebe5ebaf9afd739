"""Whether a page of the last build still holds, so that `datspace dev` need not render it again.

A page is a function of its keywords, of the theme, and of what its template reads of `bundle` and
`content`. Those reads are noted, so a theme that lists entries on every page is still right.
"""

from dataclasses import dataclass, fields
from typing import Any

from datspace_contract.content.bundle import Bundle
from datspace_site.loading.content import Content
from datspace_site.output import File
from datspace_site.pages.scan import Scan


@dataclass(frozen=True)
class Drawn:
    keywords: object
    # The page, its twin, its icon and its card.
    files: dict[str, File]
    scan: Scan
    # What the template asked `asset` for, and such names as "bundle.profile".
    assets: list[str]
    reads: set[str]


class Watched:
    """Stands in for an object, and notes which of its attributes are read."""

    def __init__(self, name: str, target: object, reads: set[str]) -> None:
        self._name, self._target, self._reads = name, target, reads

    def __getattr__(self, attribute: str) -> Any:
        self._reads.add(f"{self._name}.{attribute}")
        return getattr(self._target, attribute)


def unchanged(before: Content, now: Content) -> set[str]:
    """The reads that would give what they gave. A property or a method is never among them."""
    pairs = [
        ("content", before, now, [field.name for field in fields(Content)]),
        ("bundle", before.bundle, now.bundle, list(Bundle.model_fields)),
    ]
    return {
        f"{owner}.{name}"
        for owner, old, new, names in pairs
        for name in names
        if getattr(old, name) == getattr(new, name)
    }
