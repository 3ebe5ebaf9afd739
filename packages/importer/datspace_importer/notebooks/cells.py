"""A notebook's cells, and what of each its author hid."""

import json
import re
from dataclasses import dataclass
from typing import Any

from datspace_importer.reading import values
from datspace_importer.reading.source import Source

MAX_NOTEBOOK_BYTES = 50_000_000

# A line of options at a cell's top, as Quarto, fastpages and Pelican's plugins have them.
_OPTION = re.compile(
    r"#\|(?P<quarto>.*)\n?|# ?(?P<word>(?:hide|collapse|remove)(?:[_-]\w+)?|ignore)[ \t]*(?:\n|\Z)"
)
_HIDING = re.compile(
    r"hid(?:e|den)|remove|ignore|skip|private|secret|exclude|^no(?=[_ -]?(?:in|out))"
)
_OFF = {"echo": "hide input", "output": "hide output", "include": "hide"}


@dataclass(frozen=True)
class Cell:
    type: str
    # Each is empty if it was hidden.
    text: str
    outputs: list[Any]
    attachments: dict[str, Any]
    hides: bool


@dataclass(frozen=True)
class Notebook:
    metadata: dict[str, Any]
    cells: list[Cell]


def read_notebook(source: Source, file: str) -> Notebook | None:
    """None, with a note, for one that cannot be read."""
    path = source.files[file]
    if path.stat().st_size > MAX_NOTEBOOK_BYTES:
        source.note(file, f"was not imported: it is over {MAX_NOTEBOOK_BYTES:,} bytes")
        return None
    try:
        said = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        source.note(file, f"was not imported: it is not valid JSON ({error})")
        return None
    if values.number(said, "nbformat") != 4:
        source.note(file, "was not imported: it is not in format 4; save it again from Jupyter")
        return None
    source.used.add(file)
    metadata = values.table(said, "metadata")
    cells = values.items(said, "cells")
    # Quarto's front matter may set these for every cell.
    top = joined(values.get(cells[0], "source")) if cells else ""
    off = re.findall(r"^ +(echo|output|include): *false", top * top.startswith("---"), re.MULTILINE)
    shared = [_OFF[key] for key in off] + ["hide input"] * bool(values.flag(metadata, "hide_input"))
    return Notebook(metadata, [_cell(cell, shared) for cell in cells])


def joined(text: Any) -> str:
    """The format has a text as one string or as a list of lines."""
    whole = "".join(
        line for line in (text if isinstance(text, list) else [text]) if isinstance(line, str)
    )
    return whole.replace("\r\n", "\n").encode(errors="replace").decode()


def _cell(said: Any, shared: list[str]) -> Cell:
    kind, text = values.text(said, "cell_type"), joined(values.get(said, "source"))
    metadata = values.table(said, "metadata")
    flags = metadata | values.table(metadata, "jupyter")
    marks = [key for key, value in flags.items() if value is True]
    marks += values.words(metadata, "tags") + values.words(metadata, "nbsphinx")
    marks += shared if kind == "code" else []
    text = text.lstrip("\n")
    while found := _OPTION.match(text):
        if found["word"] and kind != "code" and text.startswith("# "):  # A heading.
            break
        key, _, value = (part.strip() for part in (found["word"] or found["quarto"]).partition(":"))
        if value.lower() == "false":
            marks.append(_OFF.get(key, ""))
        else:
            marks += re.findall(r"[\w-]+", value) if key == "tags" else [key]
        text = text[found.end() :]
    # fastpages' `collapse-hide` only folds a cell.
    hiding = [mark for mark in map(str.lower, marks) if _HIDING.search(mark)]
    hiding = [mark for mark in hiding if not re.search("collapse|execution|stderr", mark)]
    of_input = [mark for mark in hiding if re.search("input|source|code", mark)]
    of_output = [mark for mark in hiding if re.search("output|stdout", mark)]
    is_whole = bool(set(hiding).difference(of_input, of_output))
    outputs = [] if is_whole or of_output else values.items(said, "outputs")
    if any("stderr" in mark for mark in marks):
        outputs = [output for output in outputs if values.text(output, "name") != "stderr"]
    text = "" if is_whole or of_input else text
    return Cell(kind, text, outputs, values.table(said, "attachments"), bool(hiding))
