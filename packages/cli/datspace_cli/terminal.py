"""All output. Whatever passes through here can neither drive the terminal nor reorder its text."""

import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDEST = 100


def safe(text: str) -> str:
    """Keeps newlines and tabs, and spells out every other control character as JSON would."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text.replace("\r\n", "\n"))


def one_line(value: object) -> str:
    """For a field that must not pass for further rows."""
    return safe(str(value)).replace("\n", "\\n").replace("\t", " ")


def say(text: str = "", *, bold: bool = False) -> None:
    """A result, on stdout."""
    is_styled = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    is_styled &= os.environ.get("TERM") != "dumb"
    print(f"\x1b[1m{safe(text)}\x1b[0m" if bold and is_styled else safe(text), flush=True)


def say_quoted(text: str) -> None:
    """Marked on every line, so that its author cannot forge the heading of another's text."""
    say(textwrap.indent(safe(text), "  | ", lambda line: True) + "\n")


def note(text: str) -> None:
    """Anything that is not the result, on stderr."""
    print(safe(text), file=sys.stderr, flush=True)


def is_attended() -> bool:
    """Whether a person can be asked, and shown a secret that no log will keep."""
    is_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))
    return is_terminal and not os.environ.get("CI")


def say_json(value: Any, *, indent: int | None = 2) -> None:
    is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    say(json.dumps(value, indent=indent, ensure_ascii=not is_unicode))


def say_as_it_comes(value: Any, text: str, as_json: bool) -> None:
    """One of a stream of results. With --json it is one line of JSON, or nothing for None."""
    if not as_json:
        say(text)
    elif value is not None:
        say_json(value, indent=None)


def wrapped(text: str, first: str = "", rest: str | None = None) -> str:
    """One paragraph at the terminal's width, after `first`; later lines start with `rest`."""
    return textwrap.fill(
        safe(text),
        min(shutil.get_terminal_size().columns, _WIDEST),
        initial_indent=first,
        subsequent_indent=" " * len(first) if rest is None else rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def say_table(rows: Iterable[Sequence[object]], write: Callable[[str], None] = say) -> None:
    """Columns two spaces apart, one line to a row."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        write("  ".join(map(str.ljust, row, widths)).rstrip())


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int | None], None]]:
    """Gives a function of (done, total) that moves a bar, if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
