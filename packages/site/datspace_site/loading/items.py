"""An entry's file, rendered: its entry for the tools, and what its page needs beyond that."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from markupsafe import Markup

from datspace_contract.content.entry import Entry, shortened
from datspace_contract.content.site import Site
from datspace_contract.content.work import WORK, Work
from datspace_contract.registry.usage import as_text
from datspace_site.loading.front_matter import EntryFile
from datspace_site.loading.reading import Reader
from datspace_site.loading.works import hashed_fields, work_of
from datspace_site.markdown import Picture, Rendered, Renderer, plain, summary_of, without_comments
from datspace_site.markdown.maths.mathml import has_maths
from datspace_site.markdown.text import as_sentences
from datspace_site.sections.keys import Detail, details_of

# Of a summary that is taken from the first paragraph.
_LONGEST_LEAD = 200


@dataclass(frozen=True)
class Item:
    entry: Entry
    source: Path
    html: Markup = field(default_factory=Markup)
    # False when the summary only repeats the body's first paragraph.
    has_summary: bool = True
    # The stated summary, with its links and emphasis.
    lede: Markup = field(default_factory=Markup)
    cover: Picture | None = None
    cover_alt: str = ""
    aliases: list[str] = field(default_factory=list)
    updated: str | None = None
    canonical: str | None = None
    is_draft: bool = False
    is_featured: bool = False
    params: dict[str, Any] = field(default_factory=dict)
    work: Work | None = None
    # The keys that its section names.
    details: list[Detail] = field(default_factory=list)
    feed_id: str | None = None
    # What to publish with it, by address.
    files: dict[str, Path] = field(default_factory=dict)

    @property
    def has_maths(self) -> bool:
        return has_maths(self.html)


def item_of(
    reader: Reader, renderer: Renderer, file: EntryFile, site: Site, tenths: int | None
) -> Item:
    """`tenths` is a work's place on the dial."""
    front, source, path = file.front, file.document, file.kind.path_of(file.slug)
    rendered = renderer.render(source.body, file.path, path, source.first_line, source.heading)
    for line, message in rendered.warnings:
        reader.warn(file.path, f"line {line}: {message}")
    for line, message in rendered.problems:
        reader.report(file.path, f"line {line}: {message}")
    files = dict(rendered.files)
    cover = None
    if front.cover:
        try:
            cover = renderer.targets.picture(front.cover, file.path, path)
            files |= cover.files
        except ValueError as error:
            reader.report(file.path, f"cover: {front.cover} {error}")

    section = site.sections.get(file.kind.folder)
    details = details_of(reader, renderer.targets, file, section) if section else []
    for detail in details:
        files |= detail.files

    stated = without_comments(front.summary or front.description or "")
    abstract = next((each.text for each in details if each.type == "paragraph"), "")
    words, lede = summary_of(stated)
    summary = words or shortened(abstract or rendered.lead, _LONGEST_LEAD)
    work = None
    if file.kind is WORK:
        work = work_of(file, site, tenths, summary, rendered.markdown)
        particular = _of_work(work, rendered)
        particular["hashed"] = hashed_fields(file, site)
    elif section:
        particular = _of_section(file, rendered, stated, details)
    else:
        particular = _of_any_kind(file, rendered, stated)
    entry = Entry(
        id=file.kind.id_of(file.slug),
        kind=file.kind.name,
        slug=file.slug,
        path=path,
        title=front.title,
        summary=summary,
        date=file.date,
        tags=front.tags,
        body=rendered.markdown,
        is_unlisted=front.unlisted,
        **particular,
    )
    return Item(
        entry=entry,
        source=file.path,
        html=Markup(rendered.html),
        has_summary=bool(words),
        lede=lede,
        cover=cover,
        cover_alt=front.cover_alt or "",
        aliases=front.aliases,
        updated=front.updated,
        canonical=front.canonical,
        is_draft=file.is_draft,
        is_featured=file.kind is WORK and file.work.featured,
        params=file.params,
        work=work,
        details=details,
        feed_id=front.feed_id,
        files=files,
    )


def _of_work(work: Work, rendered: Rendered) -> dict[str, Any]:
    return {
        "label": work.label,
        "markdown": work.as_markdown(),
        "text": as_sentences([rendered.text, *map(plain, work.story.told.values())]),
        "hash": work.hash,
        "fields": work.model_dump(mode="json", exclude={"markdown"}, exclude_none=True),
        "is_live": work.status == "live",
    }


def _of_any_kind(file: EntryFile, rendered: Rendered, summary: str) -> dict[str, Any]:
    own, fields = _lines(file.fields.plain()), file.fields.model_dump(mode="json")
    return _document(file, rendered, summary, own) | {
        "text": as_sentences([rendered.text, *own]),
        "fields": fields,
    }


def _of_section(
    file: EntryFile, rendered: Rendered, summary: str, details: list[Detail]
) -> dict[str, Any]:
    own = [f"{each.label}: {each.url or each.text}" for each in details]
    read = [each.searched for each in details]
    return _document(file, rendered, summary, own) | {
        "text": as_sentences([rendered.text, *read]),
        "fields": {each.key: each.value for each in details},
    }


def _document(file: EntryFile, rendered: Rendered, summary: str, own: list[str]) -> dict[str, Any]:
    facts = [*_lines({"date": file.date, "tags": file.front.tags}), *own]
    listed = "\n".join(f"- {line}" for line in dict.fromkeys(facts))
    blocks = [f"# {file.front.title}", summary, listed, rendered.markdown]
    markdown = "\n\n".join(filter(None, blocks)) + "\n"
    return {"markdown": markdown, "hash": sha256(markdown.encode()).hexdigest()}


def _lines(facts: dict[str, Any]) -> list[str]:
    lines = []
    for name, value in facts.items():
        if value not in (None, [], ""):
            words = ", ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)
            lines.append(f"{name.replace('_', ' ').capitalize()}: {words}")
    return lines
