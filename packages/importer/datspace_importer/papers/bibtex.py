"""Reads a .bib file. Only the fields that are named here leave it: others may be private."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from datspace_importer.papers.sections import LINKS
from datspace_importer.reading import values
from datspace_importer.reading.body import Body, quoted
from datspace_importer.reading.model import Document
from datspace_importer.reading.source import Source
from datspace_importer.reading.time_limit import time_limit
from datspace_site.loading.dates import read_date
from datspace_site.loading.slugs import slugify

_VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "howpublished")
_WORDS = ("title", "abstract", "abbr", "award", "location")
_ADDRESSES = (*(name for names in LINKS.values() for name in names), "doi", "url", "preview")
_READ = {
    *(*_VENUES, *_WORDS, *_ADDRESSES, "author", "editor", "publisher", "volume", "number"),
    *("pages", "year", "month", "date", "arxiv", "eprint", "archiveprefix", "eprinttype"),
}
# What al-folio shows, and a reference manager fills with the owner's own remarks.
_REMARKS = ("note", "additional_info")
# Where al-folio keeps the files that a field names.
_FOLDERS = {
    **dict.fromkeys(("pdf", "supp", "poster", "slides"), "/assets/pdf/"),
    **{"html": "/assets/html/", "preview": "/assets/img/publication_preview/"},
}
_COMMENT = re.compile(
    r"^[ \t]*%.*|@comment\s*\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*+\}",
    re.MULTILINE | re.IGNORECASE,
)
# LaTeX is read about this much more slowly than Markdown.
_SLOWNESS = 10


@dataclass(frozen=True)
class Record:
    type: str
    fields: dict[str, str]
    paper: Document


def read_records(source: Source, file: str, *, is_shown: bool) -> list[Record]:
    """`is_shown` says that a page listed the file, with its remarks."""
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry

    text = source.text(file) or ""
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # The report says it.
    read = {*_READ, *(_REMARKS if is_shown else ())}
    records, unread = [], set[str]()
    with time_limit(file, len(text) * _SLOWNESS):
        library = parse_string(_COMMENT.sub(lambda c: "\n" * c[0].count("\n"), text))
        entries = list(library.entries)
        for block in library.failed_blocks:
            # A key or a field that is there twice does no harm.
            if isinstance(block.ignore_error_block, Entry):
                entries.append(block.ignore_error_block)
            elif not block.ignore_error_block:
                start = quoted((block.raw or "").partition(",")[0])
                why = "was not imported: a brace, a quote or a comma is missing"
                source.note(file, f"{start} {why}", (block.start_line or 0) + 1)
        for entry in entries:
            # The parser takes a remark at the end of a line for a part of the next field's name.
            fields = {
                field.key.rpartition("\n")[2].strip().lower(): str(field.value).strip()
                for field in entry.fields
            }
            unread |= {key for key, value in fields.items() if value} - read
            body = Body(source, file, "", (entry.start_line or 0) + 1)
            front = _front({key: fields[key] for key in read if fields.get(key)})
            if not front["title"]:
                body.note(0, f"{quoted(entry.key)} was not imported: it has no title")
                continue
            name = slugify(entry.key) or slugify(front["title"])
            paper = Document(file, front, body, "paper", name, date=_date(fields))
            records.append(Record(entry.entry_type.lower(), fields, paper))
    if unread:
        source.note(file, f"these fields were left out: {', '.join(sorted(unread))}")
    return records


def _front(fields: dict[str, str]) -> dict[str, Any]:
    front: dict[str, Any] = {key: _plain(fields.get(key, "")) for key in _WORDS}
    for key in _ADDRESSES:
        address = re.sub(r"\\url|[\\{}]", "", fields.get(key, ""))
        is_relative = address and not re.match(r"\w+:|/", address)
        front[key] = _FOLDERS.get(key, "") + address if is_relative else address
    front["html"] = front.pop("url") if not front["html"] else front["html"]
    front["website"] = front["website"] or front.pop("url", "")
    front["image"] = front.pop("preview")
    is_arxiv = values.text(fields, "archiveprefix", "eprinttype").lower() == "arxiv"
    if number := values.text(fields, "arxiv", *(["eprint"] if is_arxiv else [])):
        front["preprint"] = number if "://" in number else f"https://arxiv.org/abs/{number}"
    issue = fields.get("volume", "") + (f"({fields['number']})" if "number" in fields else "")
    venue = (values.text(fields, *_VENUES, "publisher"), issue, fields.get("pages", ""))
    front["venue"] = _plain(", ".join(filter(None, venue)))
    front["note"] = _plain(" ".join(fields.get(key, "") for key in _REMARKS)).lstrip("., ")
    front["authors"] = _names(values.text(fields, "author", "editor"))
    return {key: value for key, value in front.items() if value or key == "title"}


def _names(said: str) -> list[str]:
    from bibtexparser.middlewares import names

    people = []
    for name in names.split_multiple_persons_names(said):
        parts = names.parse_single_name_into_parts(name, strict=False)
        people.append("et al." if name == "others" else _plain(parts.merge_first_name_first))
    return people


def _date(fields: dict[str, str]) -> str | None:
    year, month = (_plain(fields.get(key, "")) for key in ("year", "month"))
    with_month = f"{year}-{month:0>2}" if month.isdecimal() else f"{month[:3]} {year}"
    for said in (fields.get("date", "").partition("/")[0], with_month, year):
        with suppress(ValueError):
            return read_date(said)
    return None


def _plain(latex: str) -> str:
    """In these files a bare `%` or `&` is the sign itself."""
    if re.search(r"[\\{$~`]|--|''", latex):
        latex = _decoder().latex_to_text(re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", latex))
    return " ".join(latex.split())


@cache
def _decoder() -> Any:
    from pylatexenc import latex2text

    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    return latex2text.LatexNodes2Text()
