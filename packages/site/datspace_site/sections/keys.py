"""Checks the keys that a section names, and makes of their values what a page shows."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, unquote, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, create_model

from datspace_contract.content.section import KeyType, Section
from datspace_contract.content.site import LOCAL_PATH_PATTERN
from datspace_contract.core.model import Model, Text, Trimmed, Url
from datspace_site.loading.front_matter import EntryFile, FrontMatter, as_list
from datspace_site.loading.reading import Reader
from datspace_site.markdown import without_comments
from datspace_site.markdown.targets import Targets

_KEY = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,59}")
_DOI = re.compile(r"(?:doi: *|(?P<url>(?:https?://)?(?:\w+\.)?doi\.org/))?(10\.[\d.]+/\S+)", re.I)
_AFTER_AN_INITIAL = re.compile(r"(?<=\b\w)\.(?= )")
_WEB = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)


def _one_line(text: str) -> str:
    return " ".join(without_comments(text).split())


def _items(value: Any) -> Any:
    """Semicolons part a text if it has any, as in `Lee, A.; Roy, B.`."""
    return as_list(value.split(";") if isinstance(value, str) and ";" in value else value)


def _bare_doi(text: str) -> str:
    if not (found := _DOI.fullmatch(text)):
        raise ValueError("must be a DOI, such as 10.1000/182")
    return unquote(found[2]) if found["url"] else found[2]


_Line = Annotated[Text, AfterValidator(_one_line)]
_VALUES: dict[KeyType, Any] = {
    "text": _Line,
    "paragraph": _Line,
    "list": Annotated[list[_Line], BeforeValidator(_items)],
    "doi": Annotated[Text, AfterValidator(_bare_doi)],
    "link": Annotated[Url | Annotated[str, Field(pattern=LOCAL_PATH_PATTERN)], Trimmed],
    "file": Text,
}


@dataclass(frozen=True)
class Detail:
    """A named key of one entry."""

    key: str
    type: KeyType
    label: str
    # What agents get. A file's is the address that it is published at.
    value: str | list[str]
    text: str
    url: str | None = None
    files: dict[str, Path] = field(default_factory=dict)

    @property
    def searched(self) -> str:
        """Its line in the entry's text. A list is one clause, so its label governs every name."""
        if self.type == "list":
            return f"{self.label}: {_AFTER_AN_INITIAL.sub('', ', '.join(self.value))}"
        return "" if self.type in ("link", "file") else f"{self.label}: {self.text}"


def fields_of(section: Section) -> type[Model]:
    """The model of its front matter. Raises ValueError for a key that it cannot have."""
    for key in section.keys:
        if not _KEY.fullmatch(key):
            raise ValueError(f"keys.{key}: must be letters, digits, _ and -, a letter first")
        if key.lower() in FrontMatter.model_fields:
            raise ValueError(f"keys.{key}: every entry has this key already; leave it out")
    # By alias, as a key such as `copy` or `model_name` is no name for a field.
    fields: dict[str, Any] = {
        f"key_{number}": (_VALUES[key.type] | None, Field(default=None, alias=name))
        for number, (name, key) in enumerate(section.keys.items())
    }
    return create_model("SectionFields", __base__=Model, **fields)


def details_of(reader: Reader, targets: Targets, file: EntryFile, section: Section) -> list[Detail]:
    """In the order of site.toml."""
    details = []
    for key, value in file.fields.plain().items():
        type, text, url = section.keys[key].type, value, None
        files: dict[str, Path] = {}
        if type == "list":
            value = list(filter(None, value))
            text = ("; " if any("," in item for item in value) else ", ").join(value)
        elif type == "doi":
            url = f"https://doi.org/{quote(value)}"
        elif type == "link" or (type == "file" and _WEB.fullmatch(value)):
            url, text = value, re.sub(r"^(https?://(www\.)?|mailto:)", "", value)
        elif type == "file":
            if not (found := _published(targets, file, value)):
                reader.report(file.path, f"{key}: {value} is not a file in a folder of content/")
                continue
            url, files = found
            value, text = url, unquote(urlsplit(url).path.rpartition("/")[2])
        if value:
            details.append(Detail(key, type, section.label_of(key), value, text, url, files))
    return details


def _published(targets: Targets, file: EntryFile, name: str) -> tuple[str, dict[str, Path]] | None:
    """Its address, and what to publish there. The link checker answers for a path from the root."""
    # A name as it is on the disk may hold # or ?, which an address would have encoded.
    for address in dict.fromkeys((quote(name), quote(unquote(name), "/#"))):
        target = targets.link(address, file.path, file.kind.path_of(file.slug))
        if target.address and re.match(LOCAL_PATH_PATTERN, target.address):
            return target.address, target.files
    return None
