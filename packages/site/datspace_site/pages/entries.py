"""The page of each entry, whatever its kind."""

from itertools import pairwise
from typing import Any

from markupsafe import escape

from datspace_contract.content.entry import Entry
from datspace_contract.content.work import Work
from datspace_contract.cv.profile import CV
from datspace_site.cv.page import person
from datspace_site.loading.items import Item
from datspace_site.pages.builder import SiteBuilder
from datspace_site.pages.lists import STYLE, by_kind, list_path, tag_path
from datspace_site.pages.tuner import along, signal
from datspace_site.progress import counted


def write_entries(builder: SiteBuilder) -> None:
    listed = by_kind(builder, builder.content.listed)
    tag_pages = {tag_path(tag) for item in builder.content.listed for tag in item.entry.tags}
    for kind, items in by_kind(builder, builder.content.items).items():
        if kind is CV:
            continue
        template = kind.template if builder.templates.exists(kind.template) else "entry.html"
        older: dict[str, Entry] = {}
        newer: dict[str, Entry] = {}
        if list_path(kind):
            for first, second in pairwise(item.entry for item in listed[kind] if item.entry.date):
                older[first.id], newer[second.id] = second, first
        for item in counted(items, len(items), f"Making the pages of {kind.folder}"):
            entry = item.entry
            tags = [(tag, tag_path(tag)) for tag in entry.tags if tag_path(tag) in tag_pages]
            links = {"tags": tags, "older": older.get(entry.id), "newer": newer.get(entry.id)}
            _write(builder, item, template, links)


def shows_cover(item: Item) -> bool:
    """Whether there is a cover that the body does not show itself."""
    return item.cover is not None and f'src="{escape(item.cover.src)}"' not in item.html


def _write(builder: SiteBuilder, item: Item, template: str, links: dict[str, Any]) -> None:
    entry = item.entry
    for address, file in item.files.items():
        builder.write(address, file)
    builder.page(
        entry.path,
        template,
        title=entry.title,
        description=entry.summary or entry.title,
        style=STYLE,
        markdown=entry.markdown,
        source=item.source.relative_to(builder.root).as_posix(),
        canonical=item.canonical,
        item=item,
        entry=entry,
        listed=not entry.is_unlisted,
        shows_cover=shows_cover(item),
        preview=_preview(builder, item),
        article=_article(builder, item),
        person=person(builder.bundle) if entry.path == "/about" else None,
        **links,
        **(_of_work(builder, item.work) if item.work else {}),
    )


def _preview(builder: SiteBuilder, item: Item) -> str | None:
    """The cover as an Open Graph picture. The sites that read those do not draw SVG."""
    if item.cover is None or item.cover.src.lower().endswith(".svg"):
        return None
    return builder.origin + item.cover.src if item.cover.src.startswith("/") else item.cover.src


def _article(builder: SiteBuilder, item: Item) -> dict[str, Any] | None:
    """A post, or a dated entry of the owner's own kind, as schema.org JSON-LD."""
    entry, basics = item.entry, builder.bundle.profile.basics
    is_post = entry.kind == "post"
    if not is_post and (entry.kind in ("work", "page") or not entry.date):
        return None
    author = {"@type": "Person", "name": basics.name, "url": basics.url or f"{builder.origin}/"}
    facts = {
        "@context": "https://schema.org",
        "@type": "BlogPosting" if is_post else "Article",
        "headline": entry.title,
        "description": entry.summary,
        "datePublished": entry.date,
        "dateModified": item.updated,
        "keywords": entry.tags,
        "inLanguage": builder.site.language,
        "author": author,
        "mainEntityOfPage": item.canonical or builder.origin + entry.path,
    }
    return {key: value for key, value in facts.items() if value}


def _of_work(builder: SiteBuilder, work: Work) -> dict[str, Any]:
    dial = builder.bundle.stations
    below = [each for each in dial if work.frequency and each.frequency < work.frequency]
    above = [each for each in dial if work.frequency and each.frequency > work.frequency]
    has_studies = work.slug == builder.site.studies
    return {
        "glyph": work.slug,
        "script": "io/studies.js" if has_studies else "frame.js",
        "data": {"stations": [signal(each) for each in dial]} if has_studies else None,
        "work": work,
        "below": below[-1] if below else None,
        "above": above[0] if above else None,
        "has_studies": has_studies,
        "along": along,
    }
