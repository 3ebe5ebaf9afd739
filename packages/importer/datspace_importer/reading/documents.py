"""Splits a file into its front matter and its text."""

import datetime
import posixpath
import re
from typing import Any

from datspace_importer.reading import values
from datspace_importer.reading.body import Body
from datspace_importer.reading.model import Document
from datspace_importer.reading.source import Source, parse
from datspace_site.loading.dates import read_date, start_of
from datspace_site.loading.reading import load_json_at

MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".mkdn")
HTML = (".html", ".htm")
DATE_KEYS = (
    *("date", "publishDate", "pubDate", "pubDatetime", "published", "publishedAt", "published_at"),
    *("publishedDate", "datePublished", "created", "createdAt"),
)
DATED_NAME = re.compile(r"(\d{4}-\d{1,2}-\d{1,2})[-_ ](.+)")
_FRONT_MATTER = re.compile(
    r"\s*(?P<mark>---|\+\+\+)(?P<form>yaml|toml|json)?[ \t]*\n"
    r"(?P<front>.*?)^(?:(?P=mark)|\.\.\.)[ \t]*$\n?",
    re.DOTALL | re.MULTILINE,
)
_MONTH_FIRST = re.compile(r"(0?[1-9]|1[0-2])[/-](\d{1,2})[/-](\d{4})\b")


def stem(file: str) -> str:
    return posixpath.splitext(posixpath.basename(file))[0]


def suffix(file: str) -> str:
    return posixpath.splitext(file)[1].lower()


def own_name(file: str) -> str:
    """A file's name, or its folder's if it is that folder's index."""
    if stem(file).lower() in ("index", "_index", "readme"):
        return posixpath.basename(posixpath.dirname(file))
    return stem(file)


def read_document(source: Source, file: str, *, is_yaml: bool = True) -> Document | None:
    """None, with a note, if it cannot be read: broken front matter may hide that it is a draft.

    Without `is_yaml`, front matter that does not parse is left in the text.
    """
    text = source.text(file)
    if text is None:
        return None
    try:
        front, end = _front_matter(text)
    except ValueError as error:
        if is_yaml:
            source.hold(file, f"was not imported: its front matter is not valid ({error})")
            return None
        front, end = {}, 0
    body = Body(source, file, text[end:], text.count("\n", 0, end) + 1)
    body.indent_is_code = suffix(file) not in HTML
    return Document(file, front, body, name=own_name(file))


def _front_matter(text: str) -> tuple[dict[str, Any], int]:
    if re.match(r'\s*\{\s*"', text):
        front, end = load_json_at(text, text.index("{"))
        return values.table(front), end
    found = _FRONT_MATTER.match(text)
    if not found:
        return {}, 0
    # Padded, so that a line's number is the file's.
    padded = "\n" * text.count("\n", 0, found.start("front")) + found["front"]
    front = parse(padded, "." + (found["form"] or ("toml" if found["mark"] == "+++" else "yaml")))
    if front and not isinstance(front, dict):
        raise ValueError("it is not lines of `key: value`")
    return values.table(front), found.end()


def note_key(document: Document, key: str, message: str) -> None:
    """Reports a key of the front matter, at its line."""
    source = document.body.source
    text = source.peek(document.file)
    name = re.escape(key.partition(".")[0])
    found = re.search(rf"""^[ \t:"']*{name}["']?[ \t]*[:=]""", text, re.IGNORECASE | re.MULTILINE)
    line = text.count("\n", 0, found.start()) + 1 if found else 0
    source.note(document.file, f"{key}: {message}", line)


def date_in(document: Document, *keys: str, month_first: bool = False) -> str | None:
    for key in keys:
        said = values.text(document.front, key)
        if not said or values.flag(document.front, key) is not None:
            continue
        if month_first and (found := _MONTH_FIRST.match(said)):
            said = f"{found[3]}-{found[1]}-{found[2]}{said[found.end() :]}"
        try:
            return read_date(said)
        except ValueError as error:
            note_key(document, key, f"was left out; it {error}")
    return None


def split_dated(name: str) -> tuple[str | None, str]:
    """The date and the rest of a name like `2025-04-02-locks`."""
    if found := DATED_NAME.fullmatch(name):
        try:
            return read_date(found[1]), found[2]
        except ValueError:
            pass
    return None, name


def moment_of(document: Document) -> datetime.datetime:
    return start_of(document.date or "0001")


def tags_in(front: dict[str, Any]) -> list[str]:
    keys = ("tags", "tag", "categories", "category")
    return [tag for key in keys for tag in values.words(values.get(front, key))]
