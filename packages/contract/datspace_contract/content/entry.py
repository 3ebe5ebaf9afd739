"""Entries and their kinds. Every surface loops over entries, and knows no kind by name."""

import re
from dataclasses import dataclass
from typing import Any

from datspace_contract.core.model import SLUG_PATTERN, Model, Nothing
from datspace_contract.registry.definition import Definition

_PATH = re.compile(r"(/[a-z0-9-]+)*/(\{slug\}|[a-z0-9-]+)")


# Of all kinds together. The catalog must fit in a Worker's bundle, and llms-full.txt in an asset.
MAX_ENTRIES = 5000
MAX_TEXT_BYTES = 20_000_000
# Less text can reach this, if it is in a script with no spaces.
MAX_CATALOG_BYTES = 40 << 20


class Listing(Model):
    """What a list shows of an entry."""

    id: str
    kind: str
    slug: str
    # Where a person reads it.
    path: str
    title: str
    summary: str
    # A few words that stand beside the title in a list, such as a frequency.
    label: str | None = None
    # ISO 8601, as exact as it was written: from `2025` to a time with its offset.
    date: str | None = None
    tags: list[str] = []
    hash: str
    # False for a work that is unlit, which llms.txt leaves out.
    is_live: bool = True
    # Only whoever has its address finds it.
    is_unlisted: bool = False
    # Without one it has no twin and no MCP resource either.
    has_page: bool = True


class Entry(Listing):
    """One thing that can be read: a work, a post, a page, the CV, or one of an owner's kind."""

    # The whole entry as one document, and the stretch of that which is its body.
    markdown: str
    body: str
    # The body and fields without markup, which search reads and quotes.
    text: str
    # The front matter that is particular to its kind.
    fields: dict[str, Any] = {}
    # What the hash is of, where that is not the Markdown: a work's front matter and `body`.
    hashed: dict[str, Any] | None = None


def shortened(text: str, most: int) -> str:
    """Cut between words where there are any, with an ellipsis."""
    if len(text) <= most:
        return text
    kept = text[:most].rpartition(" ")[0]
    if len(kept) < most // 2:
        kept = text[: most - 1]
    return f"{kept.rstrip(' ,;:.')}…"


@dataclass(frozen=True, eq=False, kw_only=True)
class Kind(Definition):
    """The files in `content/<folder>/`. All but the name follow from it, if they are left out."""

    name: str
    # The heading of its lists.
    title: str = ""
    folder: str = ""
    path: str = ""
    # A model of the front matter beyond slug, title, summary, date and tags.
    fields: type[Model] = Nothing
    # Without a file of this name, an entry's page is `entry.html`.
    template: str = ""
    # The address of an entry's Markdown for agents, which is its MCP resource.
    resource: str = ""
    # What an entry is called in its `publish` events.
    published_as: str = "{kind}:{slug}"

    def __post_init__(self) -> None:
        folder = self.folder or f"{self.name}s"
        path = self.path or f"/{folder}/{{slug}}"
        defaults = {
            "title": folder.replace("-", " ").capitalize(),
            "folder": folder,
            "path": path,
            "template": f"{self.name}.html",
            "resource": f"{path}.md",
        }
        for name, default in defaults.items():
            if not getattr(self, name):
                object.__setattr__(self, name, default)
        if not (re.fullmatch(SLUG_PATTERN, self.name) and re.fullmatch(SLUG_PATTERN, folder)):
            raise self.fault("a kind's name and folder are lower-case letters, digits and hyphens")
        if not _PATH.fullmatch(path):
            raise self.fault(f"a kind's path must look like /{folder}/{{slug}}")
        if not (isinstance(self.fields, type) and issubclass(self.fields, Model)):
            raise self.fault("fields must be a subclass of datspace.Model")

    @property
    def has_folder(self) -> bool:
        """False for a kind with one entry, which the build makes itself."""
        return "{slug}" in self.path

    def id_of(self, slug: str) -> str:
        return f"{self.name}:{slug}" if self.has_folder else self.name

    def path_of(self, slug: str) -> str:
        return self.path.format(slug=slug)

    def resource_of(self, slug: str) -> str:
        return self.resource.format(slug=slug)
