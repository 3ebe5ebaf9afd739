"""Notebooks that are posts, and the cells of those that a post includes."""

import posixpath
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from datspace_importer.notebooks.cells import Notebook, read_notebook
from datspace_importer.notebooks.marks import MARK, mark_of
from datspace_importer.notebooks.outputs import Writer
from datspace_importer.reading import values
from datspace_importer.reading.body import Body
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import own_name
from datspace_importer.reading.source import IGNORED, Source, parse
from datspace_importer.reading.time_limit import time_limit
from datspace_site.loading.reading import split_front_matter

_FIELD = re.compile(r"^(?:[-+*] +)?([A-Za-z][\w-]*): *(.*)$", re.MULTILINE)
# A title, a summary and a list of keys, as fastpages and Pelican's plugins have them.
_HEADER = re.compile(
    r"(?:# +(?P<title>.+)\n+)?(?:> *(?P<description>.+)\n+)?(?:(?:[-+*] +)?[\w-]+:.*\n+)++"
)
# HTML outputs are read about this much more slowly than Markdown.
_SLOWNESS = 10


def read_post(source: Source, file: str) -> Document | None:
    """A notebook as a document, with the front matter that is in it or beside it."""
    notebook = read_notebook(source, file)
    if notebook is None:
        return None
    try:
        with time_limit(file, 0):
            front, rest = _front(notebook)
    except ValueError as error:
        source.hold(file, f"was not imported: its front matter is not valid ({error})")
        return None
    start = posixpath.splitext(file)[0]
    if beside := source.first(f"{start}.nbdata", f"{start}.ipynb-meta"):
        front |= {k.lower(): v.strip() for k, v in _FIELD.findall(source.text(beside) or "")}
    first, last = "" if rest is None else "1", ""
    if said := values.get(front, "subcells"):
        first, last = [*re.findall(r"-?\d+|None", str(said)), "", ""][:2]
    text = (rest or "") + mark_of(file, first.replace("None", ""), last.replace("None", ""))
    return Document(file, front, Body(source, file, text, 0), name=own_name(file))


def _front(notebook: Notebook) -> tuple[dict[str, Any], str | None]:
    """Gives what is left of the first cell too, or None if that held no front matter."""
    front = values.table(notebook.metadata, "pelican", "nikola")
    if not notebook.cells or notebook.cells[0].type == "code":
        return front, None
    text = notebook.cells[0].text.strip() + "\n"
    said, end = split_front_matter(text, parse)
    if end:
        return front | values.table(said), text[end:]
    found = _HEADER.match(text)
    fields = {
        key.lower(): value.strip() for key, value in _FIELD.findall(found[0] if found else "")
    }
    if not found or not (found["title"] or "title" in fields) or text[found.end() :].strip():
        return front, None
    for key, value in [*fields.items(), *found.groupdict("").items()]:
        if value.startswith("[") and value.endswith("]"):
            front[key] = [word.strip("\"'") for word in values.words(value[1:-1])]
        elif value:
            front[key] = value.strip().strip('"')
    return front, ""


def write_cells(old: OldSite, scratch: Path) -> None:
    """Puts the cells in the place of each mark."""
    for document in old.documents:
        body = document.body
        marks = list(MARK.finditer(body.text))
        body.edit([(*mark.span(), _cells(body, mark, scratch)) for mark in marks])


def _cells(body: Body, mark: re.Match[str], scratch: Path) -> str:
    source, file = body.source, unquote(mark[1])
    if body.is_comment(mark.start()) or file not in source.files:
        return ""
    if source.is_ignored(file):
        body.hold(mark.start(), f"it shows {file}, and {IGNORED}")
    if not (notebook := read_notebook(source, file)):
        return ""
    language = values.text(notebook.metadata, "language_info.name", "kernelspec.language")
    writer = Writer(source, file, language, scratch)
    chosen = slice(*(int(end) if end.strip("-") else None for end in (mark[2], mark[3])))
    cells = list(enumerate(notebook.cells, 1))[chosen]
    if hidden := [str(number) for number, cell in cells if cell.hides]:
        source.note(file, f"what was marked as hidden was left out of cell {', '.join(hidden)}")
    with time_limit(file, source.files[file].stat().st_size * _SLOWNESS):
        return "\n\n".join(filter(None, (writer.cell(cell, number) for number, cell in cells)))
