"""Finds an old site's papers and talks, and the lists that showed them."""

import re

from datspace_importer.papers.bibliographies import LIST_NAMES, papers_in_bibliographies
from datspace_importer.papers.sections import FOLDERS, TEXTS
from datspace_importer.reading import documents, values
from datspace_importer.reading.lists import FEED, Kind
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.source import Source

_KINDS: dict[str, Kind] = {
    **dict.fromkeys((*LIST_NAMES, "preprints"), "paper"),
    **dict.fromkeys(("talk", "talks", "event", "events", "presentations", "speaking"), "talk"),
}
# A folder in which nothing has one of these holds posts about papers or events.
_TELLING = (*TEXTS["venue"], "event", "doi", "abstract", "paperurl", "publication_types")
_LISTS_ENTRIES = re.compile(r"\{%-?\s*(for|bibliography)\b")


def find_papers(source: Source, old: OldSite) -> None:
    """Gives papers and talks their kind, and adds those of the owner's bibliography."""
    folders = {d.section for d in old.documents if values.get(d.front, *_TELLING)}
    for document in old.documents:
        is_list = document.name == document.section or "_index." in document.file
        if document.section in folders and not is_list:
            document.kind = _KINDS.get(document.section.lower(), document.kind)
    old.documents += papers_in_bibliographies(source, old)
    for document in old.documents:
        if document.kind in FOLDERS:
            _keep_announced(document, old)
    shown = {d.kind for d in old.documents if d.is_public}
    listing = [
        page.address
        for page in old.documents
        if page.kind == "page" and page.file in source.files
        if _LISTS_ENTRIES.search(source.peek(page.file))
    ]
    for address in (*old.lists, *listing):
        kind = _KINDS.get(address.strip("/").partition("/")[0].removesuffix(".html").lower())
        if kind and kind in shown and old.lists.get(address) != FEED:
            old.lists[address] = f"/{FOLDERS[kind]}/"


def _keep_announced(document: Document, old: OldSite) -> None:
    """A date to come would hide a talk that the old site announced, so it moves to `when`."""
    if document.is_draft or document.is_public:
        return
    since = documents.date_in(document, "publishDate")
    if since or values.flag(old.params, "future"):
        document.front["when"], document.date = (document.date or "")[:10], since
