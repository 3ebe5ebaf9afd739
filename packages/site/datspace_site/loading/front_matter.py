"""What the top of an entry's file may say."""

import datetime
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from datspace_contract.content.dates import split_dated, start_of
from datspace_contract.content.entry import Kind
from datspace_contract.content.site import Band, Link
from datspace_contract.content.work import WORK, Frequency, Status
from datspace_contract.core.model import Model, OneLine, Slug, Text, Url
from datspace_site.loading.dates import read_date
from datspace_site.loading.files import is_index
from datspace_site.loading.private_marks import may_hold_back, misplaced_mark
from datspace_site.loading.reading import Document, Reader, parse_markdown
from datspace_site.loading.slugs import slugify

MAX_TAGS = 100


def as_list(value: Any) -> Any:
    """`a, b` is a list too. Blank items are dropped."""
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, list):
        return items
    return [item for item in items if item is not None and str(item).strip()]


def _distinct_tags(tags: list[str]) -> list[str]:
    by_slug: dict[str, str] = {}
    for tag in tags:
        if not slugify(tag):
            raise ValueError("each needs a letter or a digit")
        by_slug.setdefault(slugify(tag), " ".join(tag.split()))
    return list(by_slug.values())


def _on_a_step(frequency: float) -> float:
    if round(frequency, 1) != frequency:
        raise ValueError("must be in steps of 0.1")
    return frequency


Date = Annotated[str, BeforeValidator(read_date)]
Listed = BeforeValidator(as_list)
Tags = Annotated[
    list[Annotated[Text, Field(max_length=100)]],
    Field(max_length=MAX_TAGS),
    Listed,
    AfterValidator(_distinct_tags),
]


class FrontMatter(Model):
    """The keys of every kind."""

    title: Text
    slug: Slug | None = None
    summary: Text | None = None
    description: Text | None = None
    date: Date | None = None
    updated: Date | None = None
    tags: Tags = []
    cover: Text | None = None
    cover_alt: Text | None = None
    # Where it was first published.
    canonical: Url | None = None
    draft: bool = False
    # Jekyll's way to say it. As an unknown key it would let a draft out.
    published: bool = True
    unlisted: bool = False
    aliases: Annotated[list[Text], Listed] = []
    # Not `id`, which other generators' files have for other ends.
    feed_id: Annotated[Text, OneLine] | None = None
    params: dict[str, Any] = {}


class WorkFields(Model):
    frequency: Annotated[Frequency, AfterValidator(_on_a_step)] | None = None
    domain: Text = "io"
    status: Status = "live"
    featured: bool = False
    question: Text | None = None
    prototype: Text | None = None
    finding: Text | None = None
    future: Text | None = None
    links: list[Link] = []
    facets: Annotated[list[Band], Listed] = []

    @property
    def is_live(self) -> bool:
        return self.status == "live"


@dataclass(frozen=True)
class EntryFile:
    kind: Kind
    path: Path
    slug: str
    date: str | None
    front: FrontMatter
    # The keys that are particular to its kind.
    fields: Model
    # `params`, and every key that is not known.
    params: dict[str, Any]
    document: Document

    @property
    def work(self) -> WorkFields:
        assert isinstance(self.fields, WorkFields), "only a work's file is asked"
        return self.fields

    @property
    def moment(self) -> datetime.datetime:
        """For sorting. An entry with no date is the oldest."""
        return start_of(self.date)

    @property
    def is_draft(self) -> bool:
        """Marked as one, or dated in the future."""
        if self.front.draft or not self.front.published:
            return True
        if self.date and "T" not in self.date:
            # A day begins where the owner is, which may be before it does in UTC.
            return self.moment.date() > datetime.date.today()
        return self.moment > datetime.datetime.now(datetime.UTC)


def slug_of(reader: Reader, path: Path) -> str:
    """An entry's slug, even if the rest of its front matter is wrong."""
    parsed = reader.parse(path, parse_markdown)
    stated = {str(key).lower(): value for key, value in parsed.front.items()} if parsed else {}
    name = path.parent.name if is_index(path) else path.stem
    return str(stated.get("slug") or slugify(split_dated(name)[1]))


def read_entry_file(
    reader: Reader, path: Path, kind: Kind, *, is_section: bool = False
) -> EntryFile | None:
    parsed = reader.parse(path, parse_markdown)
    if parsed is None:
        return None
    shape = WorkFields if kind is WORK else kind.fields
    own = {field.alias or name for name, field in shape.model_fields.items()}
    known = [*FrontMatter.model_fields, *own]
    common, particular, unknown = {}, {}, {}
    for key, value in parsed.front.items():
        name = str(key) if key in known else str(key).lower()
        if name != key and name in parsed.front:
            reader.report(path, f"{name}: is given twice")
        if isinstance(value, str) and not value.strip():
            value = None
        # A kind may ask more of a common key, such as that it is there.
        if name in own:
            particular[name] = value
        if name in FrontMatter.model_fields:
            common[name] = value
        if name not in known:
            unknown[str(key)] = value
            reader.warn_of_key(path, str(key), known)
    front = reader.check(path, FrontMatter, common)
    fields = reader.check(path, shape, particular, lenient=True)
    if not (front and fields):
        return None
    # A section's key may be called `status`, and holds nothing back either.
    unheeded = unknown | (particular if is_section else {})
    for key, value in unheeded.items() if front.published and not front.draft else ():
        if may_hold_back(key, value):
            ways = "`draft: true` or `unlisted: true`, or put it under `params`"
            reader.report(path, f"{key}: would not hold the entry back; in its place write {ways}")
    if not front.draft and (mark := misplaced_mark(parsed.body)):
        reader.report(path, f"`{mark}` is in the text; move it into the front matter, at the top")
    date, name = split_dated(path.parent.name if is_index(path) else path.stem)
    slug = slugify(name)
    if not (front.slug or slug):
        reader.report(path, "slug: is needed, as the file's name has no letter or digit")
        return None
    return EntryFile(
        kind=kind,
        path=path,
        slug=front.slug or slug,
        date=front.date or date,
        front=front,
        fields=fields,
        params=front.params | unknown,
        document=parsed,
    )
