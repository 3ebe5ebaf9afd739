"""Prints a command's result: as JSON under --json, and otherwise as its lines."""

from collections.abc import Iterable
from typing import Any

from datspace_cli.failure import Failure
from datspace_cli.terminal import note, one_line, say, say_json, say_quoted, say_table, wrapped
from datspace_contract import API_VERSION
from datspace_contract.core.remote import plain
from datspace_contract.registry.lines import (
    Block,
    Failed,
    Heading,
    Line,
    Note,
    Paragraph,
    Quote,
    Table,
)


def report(value: Any, lines: Iterable[Line], as_json: bool) -> None:
    """`value` is a dict, a Model or a dataclass. A note is printed either way."""
    if as_json:
        say_json(plain(value))
    for line in lines:
        if not as_json or isinstance(line, Note | Failed):
            say_line(line)


def as_reply(output: Any) -> dict[str, Any]:
    """An action's output as its route gave it."""
    return {"apiVersion": API_VERSION, **plain(output)}


def say_line(line: Line) -> None:
    match line:
        case str():
            say(one_line(line))
        case Heading(text):
            say(one_line(text), bold=True)
        case Table(rows):
            say_table(rows)
        case Paragraph(text, lead):
            say(wrapped(text, one_line(lead)))
        case Quote(text):
            say_quoted(text)
        case Block(text):
            say(text)
        case Note(text):
            note(one_line(text))
        case Failed(text):
            raise Failure(one_line(text))
