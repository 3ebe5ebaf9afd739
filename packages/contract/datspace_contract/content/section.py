"""A kind of entry that the owner describes in site.toml, with no Python."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from datspace_contract.content.entry import Kind
from datspace_contract.core.model import Model, OneLine, Slug, Text

MAX_SECTIONS, MAX_KEYS = 20, 30
_INITIALS = {"doi", "isbn", "issn", "pdf", "url"}
_PLURAL = re.compile(r"(?<=..)(?<!s|u|i)(?<!^new)(?<!^serie)s$")

KeyType = Literal["text", "paragraph", "list", "doi", "link", "file"]


class Key(Model):
    """A key of the front matter that is public."""

    type: KeyType = "text"
    label: Annotated[Text, OneLine] | None = None


def _as_key(value: Any) -> Any:
    return {"type": value} if isinstance(value, str) else value


class Section(Model):
    """`[sections.<folder>]`."""

    title: Annotated[Text, OneLine] | None = None
    # What one entry is called, which starts its id.
    kind: Slug | None = None
    keys: Annotated[
        dict[str, Annotated[Key, BeforeValidator(_as_key)]], Field(max_length=MAX_KEYS)
    ] = {}

    def label_of(self, key: str) -> str:
        words = [word.upper() if word in _INITIALS else word for word in re.split("[_-]", key)]
        spelt = " ".join(words)
        return self.keys[key].label or spelt[:1].upper() + spelt[1:]

    def as_kind(self, folder: str) -> Kind:
        """Raises Misdefined. Only the build reads front matter, so it adds the `fields`."""
        return Kind(
            name=self.kind or _singular(folder),
            folder=folder,
            title=self.title or "",
            defined_at=f"content/site.toml: sections.{folder}",
        )


def _singular(folder: str) -> str:
    name = _PLURAL.sub("", folder)
    return re.sub("(?<=[dlrt])ie$", "y", name) if name != folder else name
