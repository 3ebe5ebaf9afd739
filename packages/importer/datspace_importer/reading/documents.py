"""Splits a file into its front matter and its text."""

import re
from typing import Any

from datspace_importer.notebooks.posts import read_post
from datspace_importer.reading import values
from datspace_importer.reading.body import Body
from datspace_importer.reading.dates import guess_date
from datspace_importer.reading.model import Document
from datspace_importer.reading.paths import HTML, own_name, suffix
from datspace_importer.reading.source import Source, parse
from datspace_importer.reading.stated import tracked
from datspace_site.loading.bounded import load_json_at
from datspace_site.loading.dates import read_date
from datspace_site.loading.reading import split_front_matter

DATE_KEYS = (
    *("date", "publishDate", "pubDate", "pubDatetime", "published", "publishedAt", "published_at"),
    *("publishedDate", "datePublished", "created", "createdAt"),
)
_SECRET = re.compile(
    "pass|secret|token|key|auth(?!or)|crypt|pin|pwd|salt|credential", re.IGNORECASE
)
# A key whose value is not in quotes, and has ` #` with no space after it.
_CUT_AT_HASH = re.compile(
    r"""^([\w-]+):(?=[ \t]++[^"'\[{|>\n])(.*?[ \t]#+[^\s#].*)""", re.MULTILINE
)


def read_document(source: Source, file: str, *, is_yaml: bool = True) -> Document | None:
    """Reads a file. None, with a note, if that fails: broken front matter may hide a draft.

    Without `is_yaml`, a `#` begins no comment, and front matter that does not parse is left in the
    text.
    """
    if suffix(file) == ".ipynb":
        return read_post(source, file)
    text = source.text(file)
    if text is None:
        return None
    try:
        if re.match(r'\s*\{\s*"', text):
            front, end = load_json_at(text, text.index("{"))
        else:
            front, end = split_front_matter(text, parse)
    except ValueError as error:
        if is_yaml:
            source.hold(file, f"was not imported: its front matter is not valid ({error})")
            return None
        front, end = {}, 0
    body = Body(source, file, text[end:], text.count("\n", 0, end) + 1)
    body.indent_is_code = suffix(file) not in HTML
    document = Document(
        file, dict(source.track(file, values.table(front))), body, name=own_name(file)
    )
    for key, whole in _CUT_AT_HASH.findall(text, 0, end):
        if not isinstance(front.get(key), str):
            continue
        if is_yaml and _SECRET.search(key):
            note_key(document, key, "is cut short, as YAML drops all from ` #` on")
        elif is_yaml:
            why = "as YAML drops all from ` #` on"
            note_key(document, key, f"is “{front[key]}”, {why}; the line has “{whole.strip()}”")
        else:
            document.front[key] = source.stated[file][key] = tracked(whole.strip())
    return document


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
        try:
            return read_date(said, month_first=month_first, zone=document.body.source.zone)
        except ValueError as error:
            note_key(document, key, f"was left out; it {error}")
    return None


def tags_in(front: dict[str, Any]) -> list[str]:
    keys = ("tags", "tag", "categories", "category")
    return [tag for key in keys for tag in values.words(front, key)]


def read_date_and_tags(
    document: Document, named_date: str | None = None, *, month_first: bool = False
) -> None:
    """For a generator with no keys of its own for them. `named_date` is from the file's name."""
    stated = date_in(document, *DATE_KEYS, month_first=month_first)
    document.date = stated or named_date or guess_date(document, month_first=month_first)
    document.tags = tags_in(document.front)
