"""The sections that an import may add to site.toml, and their keys."""

from collections.abc import Iterable, Mapping
from typing import Any

import tomlkit

from datspace_contract.content.section import Section

FOLDERS = {"paper": "papers", "talk": "talks"}
# Each key of ours, with the names that themes and BibTeX have for it.
TEXTS = {
    "authors": ("authors", "author", "speakers"),
    "author_notes": ("author_notes",),
    "venue": ("venue", "publication", "publication.name", "journal", "conference", "event_name"),
    "short_venue": ("publication_short", "publication.short_name", "abbr"),
    "event": ("event",),
    "format": ("talk_type", "type"),
    "location": ("location",),
    "when": ("when",),
    "award": ("award",),
    "note": ("note",),
    "abstract": ("abstract",),
    "citation": ("citation",),
    "doi": ("doi", "hugoblox.ids.doi"),
}
LINKS = {
    "pdf": ("pdf", "url_pdf", "paperurl", "paper_url"),
    "preprint": ("preprint", "url_preprint"),
    "supplement": ("supp", "supplement"),
    "slides": ("url_slides", "slidesurl", "slides"),
    "poster": ("poster", "url_poster"),
    "video": ("video", "url_video"),
    "code": ("code", "url_code", "codeurl", "github"),
    "dataset": ("dataset", "url_dataset"),
    "website": ("website", "event_url", "url_project", "external_link", "link"),
    "source": ("html", "url_source"),
    "blog": ("blog",),
    "cite": ("bibtexurl",),
}
_TYPES = {
    **dict.fromkeys(TEXTS, "text"),
    **dict.fromkeys(LINKS, "file"),
    **{"authors": "list", "abstract": "paragraph", "citation": "paragraph", "doi": "doi"},
}


def sections_for(kinds: Iterable[str]) -> dict[str, Section]:
    return {FOLDERS[kind]: Section() for kind in kinds if kind in FOLDERS}


def with_sections(text: str, fronts: Iterable[tuple[str, Mapping[str, Any]]]) -> str:
    """site.toml with each key that these kinds' front matter uses. The owner's own keys stay."""
    used: dict[str, set[str]] = {}
    for kind, front in fronts:
        if kind in FOLDERS:
            used.setdefault(FOLDERS[kind], set()).update(front)
    document = tomlkit.parse(text)
    for folder, keys in used.items():
        sections = document.setdefault("sections", tomlkit.table(is_super_table=True))
        section = sections.setdefault(folder, tomlkit.table(is_super_table=True))
        table = section.setdefault("keys", tomlkit.table())
        for key in (key for key in _TYPES if key in {*keys, "authors"} and key not in table):
            table[key] = _TYPES[key]
    return tomlkit.dumps(document)
