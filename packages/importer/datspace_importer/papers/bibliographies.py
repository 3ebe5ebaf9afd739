"""Tells the owner's own bibliography from one of papers that they cite."""

import posixpath
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

from datspace_importer.intake.model import Found, Intake
from datspace_importer.papers.bibtex import Record, read_records
from datspace_importer.reading import values
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import stem, suffix
from datspace_importer.reading.source import IGNORED, Source
from datspace_site.loading.slugs import slugify

LIST_NAMES = ("publication", "publications", "paper", "papers", "pubs")
_OWN_NAME = re.compile(r"(my|own)?[_-]?(publications|papers|pubs)", re.IGNORECASE)
# jekyll-scholar's tag. One in a comment listed nothing.
_LISTING = re.compile(
    r"<!--.*?-->|\{%-?\s*comment\b.*?endcomment|\{%-?\s*bibliography\b(.*?)-?%\}", re.DOTALL
)
_WORD = re.compile(r""""([^"]*)"|'([^']*)'|(\S+)""")
_QUERY = re.compile(r"(!?)@(\w+|\*)(?:\[(.*?)\])?")
_CONDITION = re.compile(r"\s*(\w+)\s*(!?=)\s*(.*?)\s*")

# The page that listed a file, and the query that chose among its records.
_Listing = tuple[Document | None, str]


def recognises(path: Path) -> bool:
    return path.is_file() and suffix(path.name) == ".bib"


def read(path: Path, _: Intake) -> Found:
    """A file that the owner names is taken for their own."""
    source = Source(path.parent, files={path.name: path})
    records = read_records(source, path.name, is_shown=False)
    return source, OldSite("BibTeX", documents=[record.paper for record in records])


def papers_in_bibliographies(source: Source, old: OldSite) -> list[Document]:
    """A paper that no public page listed is a draft. One that has a page already is passed over."""
    files = [file for file in source.files if suffix(file) == ".bib"]
    listings = _listings(source, old) if files else {}
    known = {_key(paper) for paper in old.documents if paper.kind == "paper"}
    papers = []
    for file in files:
        shown = listings.get(file, [])
        if not (shown or _OWN_NAME.fullmatch(stem(file))):
            continue
        records = read_records(source, file, is_shown=file in listings)
        is_own = any(not page or page.name.lower() in LIST_NAMES for page, _ in shown)
        if not is_own and 2 * sum(_is_by_owner(record, old) for record in records) <= len(records):
            source.leave(file, "was not imported: most of its papers do not name you as an author")
            continue
        for record in records:
            paper = record.paper
            if _key(paper) in known:
                continue
            if source.is_ignored(file):
                paper.hold(IGNORED)
            elif not any(_was_listed(record, *listing) for listing in shown):
                paper.hold(f"no public page seems to have listed {paper.name}")
            papers.append(paper)
    return papers


def _key(paper: Document) -> str:
    return slugify(values.text(paper.front, "title"))


def _listings(source: Source, old: OldSite) -> dict[str, list[_Listing]]:
    found: dict[str, list[_Listing]] = {}
    folder = values.text(old.params, "scholar.source").strip("/") or "_bibliography"
    default = values.text(old.params, "scholar.bibliography") or "references"
    for page in old.documents if old.generator == "Jekyll" else ():
        for tag in _LISTING.finditer(source.peek(page.file) if page.kind == "page" else ""):
            if tag[1] is None or re.search(r"--cited|-[cC]\b", tag[1]):
                continue
            said = re.sub(r"\{\{.*?\}\}", "*", tag[1])
            words = ("".join(word) for word in _WORD.findall(said))
            options = dict(pairwise(words))
            name = values.text(options, "-f", "--file").replace("*", "") or default
            query = values.text(options, "-q", "--query")
            file = posixpath.normpath(f"{folder}/{name.removesuffix('.bib')}.bib")
            query = query or values.text(old.params, "scholar.query")
            found.setdefault(file, []).append((page, query))
    if file := values.text(old.params, "PUBLICATIONS_SRC"):  # Of pelican-bibtex.
        found[posixpath.normpath(file)] = [(None, "")]
    return found


def _is_by_owner(record: Record, old: OldSite) -> bool:
    surnames = values.words(old.params, "scholar.last_name") + (old.author or old.name).split()[-1:]
    each = (f"-{slugify(name)}-" for name in values.words(record.paper.front, "authors"))
    return any(f"-{slugify(surname)}-" in name for name in each for surname in surnames)


def _was_listed(record: Record, page: Document | None, query: str) -> bool:
    if page and not page.is_public:
        return False
    return not query or any(
        (kind in ("*", record.type)) != bool(is_not)
        and any(
            all(_holds(part, record.fields, page) for part in choice.split("&&") if part)
            for choice in conditions.split("||")
        )
        for is_not, kind, conditions in _QUERY.findall(query)
    )


def _holds(condition: str, fields: dict[str, Any], page: Document | None) -> bool:
    """A condition that cannot be read does not hold. `*` stands for a variable of Liquid's."""
    if not (found := _CONDITION.fullmatch(condition)):
        return False
    key, sign, wanted = found.groups()
    said = values.text(fields, key)
    if wanted == "*":  # A loop, as over the page's `years`.
        choices = values.words(page.front, f"{key}s") if page else []
        return said in choices if choices else key == "year"
    return (said == wanted) == (sign == "=")
