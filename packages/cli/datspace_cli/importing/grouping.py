"""An import's notes as few lines: what repeats is said once. `--json` has each note."""

import posixpath
import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from datspace_cli.terminal import one_line
from datspace_importer.reading.source import Note

T = TypeVar("T")
_WIDTH = 100
_MOST_NAMED = 4
# What differs between notes of one sort: a tag's arguments, a quotation, an address or a number.
_PARTICULAR = re.compile(
    r"(?<=\w) .*(?=[%>}]\})|“.*”|<.*>|\{:.*\}|(?<!\S)(?!\")\S*?(?:[/#\d]|\.\w)\S*"
)


def by_message(notes: list[Note], *, is_whole: bool = False) -> Iterator[str]:
    """With `is_whole`, each file is named, however many there are."""
    sort = (lambda note: note.message) if is_whole else _sort_of
    for alike in grouped(notes, sort).values():
        files = list(dict.fromkeys(note.file for note in alike))
        if len(alike) < 3:
            yield from (f"  {one_line(note)}" for note in alike)
        elif len({note.message for note in alike}) == 1 and len(files) > 1:
            yield f"  Each of {len(files)} files {_of_each(alike[0])}"
            yield from _wrapped(_some(files, len(files) if is_whole else _MOST_NAMED), "    ")
        else:
            yield f"  {one_line(alike[0])}"
            yield f"    and {len(alike) - 1} more like it, in {_files(files)}"


def by_key(notes: list[Note]) -> Iterator[str]:
    """Each key with its file, or with how many have it. The commonest come first."""
    keys = grouped(notes, lambda note: note.key)
    places: dict[str, list[str]] = defaultdict(list)
    for key, alike in sorted(keys.items(), key=lambda pair: -len(pair[1])):
        places[_files([note.file for note in alike])].append(f"`{key}`")
    for place, names in places.items():
        yield from _wrapped(f"{', '.join(names)}: {place}", "  ")


def by_file(notes: list[Note]) -> Iterator[str]:
    """Each file with its keys. Many that start alike are counted."""
    for file, own in grouped(notes, lambda note: note.file).items():
        names = []
        for start, alike in grouped(own, lambda note: note.key.partition("_")[0]).items():
            is_many = len(alike) > 2 * _MOST_NAMED
            names += [f"{start}_* ({len(alike)})"] if is_many else [note.key for note in alike]
        yield from _wrapped(f"{file}: {', '.join(names)}", "  ")


def by_folder(names: Iterable[str]) -> Iterator[str]:
    """Paths in the project. Many below one folder of `content` are counted."""
    folders = grouped(sorted(names), lambda name: "/".join(posixpath.dirname(name).split("/")[:2]))
    for folder, inside in folders.items():
        is_many = "/" in folder and len(inside) > 2 * _MOST_NAMED
        yield from map(one_line, [f"{folder}/ ({len(inside)} files)"] if is_many else inside)


def _sort_of(note: Note) -> str:
    return _PARTICULAR.sub("", note.message)


def _of_each(note: Note) -> str:
    is_of_file = re.match("(was|is|has|became) ", note.message)
    return one_line(note.message if is_of_file else f"has this: {note.message}")


def grouped(items: Iterable[T], name_of: Callable[[T], str]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[name_of(item)].append(item)
    return groups


def _files(files: list[str]) -> str:
    return one_line(files[0]) if len(files) == 1 else f"{len(files)} files"


def _some(names: list[str], most: int) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _wrapped(text: str, indent: str) -> list[str]:
    return textwrap.wrap(
        one_line(text),
        _WIDTH,
        initial_indent=indent,
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
