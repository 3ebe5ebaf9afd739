"""What a command prints, as data. The terminal makes every text safe, so these hold it raw."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Table:
    rows: Iterable[Sequence[object]]


@dataclass(frozen=True)
class Paragraph:
    """Wrapped to the terminal's width, after `lead`."""

    text: str
    lead: str = ""


@dataclass(frozen=True)
class Quote:
    """Someone else's text, marked on each of its lines."""

    text: str


@dataclass(frozen=True)
class Block:
    """A text of several lines, such as a diff or JSON."""

    text: str


@dataclass(frozen=True)
class Note:
    """One line for stderr. It is printed with --json too."""

    text: str


@dataclass(frozen=True)
class Failed:
    """Ends the command with exit code 1, with --json too."""

    text: str


# A plain string is one line of stdout.
Line = str | Heading | Table | Paragraph | Quote | Block | Note | Failed


def next_page(before: str | int | None) -> Iterator[Line]:
    """Says how to go on, if a page has a `nextBefore`."""
    if before is not None:
        yield Note(f"There are more: add --before {before}")


def minute(timestamp: str) -> str:
    return f"{timestamp[:16]}Z"
