"""`datspace studio`: the four tools that play it, for the owner or a token with its scope."""

import json
import sys
from collections.abc import Callable, Iterator
from inspect import signature
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic_core import from_json

from datspace_cli.commands.derived.parameters import keyword, with_parameters
from datspace_cli.failure import Misuse
from datspace_cli.options import Json, OwnApi, Token, connect, connect_as_owner
from datspace_cli.output import report
from datspace_cli.terminal import say
from datspace_contract.registry.lines import Block, Line, Note
from datspace_contract.registry.tool import Tool
from datspace_contract.studio.tools import EDIT_PATCH, GET_PATCH, REVERT_PATCH, SET_ON_AIR

Say = Annotated[str, typer.Option("--say", help="A line that listeners see.")]
Arguments = dict[str, Any]


def show(
    revision: Annotated[int | None, typer.Argument(help="An earlier revision.")] = None,
) -> Arguments:
    """Print the patch as JSON. Its standing and its latest revisions go to stderr."""
    return {"revision": revision}


def edit(
    edits: Annotated[str, typer.Argument(help="JSON: one edit or a list. - reads stdin.")],
    base: Annotated[int | None, typer.Option(help="Refuse unless this is the newest.")] = None,
) -> Arguments:
    """Apply edits as one revision. `datspace studio manual` lists what they may set."""
    given = _parsed(sys.stdin.buffer.read() if edits == "-" else edits.encode(), "The edits")
    return {"edits": given if isinstance(given, list) else [given], "base": base}


def load(
    patch: Annotated[str, typer.Argument(help="A shipped patch's name, or a file from `show`.")],
    line: Say = "",
) -> Arguments:
    """Replace the whole patch."""
    file = Path(patch)
    source = {"values": _parsed(file.read_bytes(), patch)} if file.is_file() else {"preset": patch}
    return {"edits": [{"op": "load", "say": line, **source}]}


def back(
    revision: Annotated[int, typer.Argument(help="Its number. 0 is the default patch.")],
    line: Say = "",
) -> Arguments:
    """Return to a revision, as a new one."""
    return {"revision": revision, "say": line}


def on(line: Say = "") -> Arguments:
    """Go on air with the newest patch."""
    return {"on": True, "say": line}


def off() -> Arguments:
    """Go off air."""
    return {"on": False}


def manual() -> None:
    """Print what an agent is told of edits, fields and voices."""
    say(EDIT_PATCH.listing()["description"])


def _calling(tool: Tool[Any, Any], arguments_of: Callable[..., Arguments]) -> Callable[..., None]:
    """A command with the function's parameters and help, which calls the tool with its result."""

    def run(*, api: str | None, token: str | None, as_json: bool, **given: Any) -> None:
        arguments = arguments_of(**given)
        with connect(api, token) if token else connect_as_owner(api) as network:
            reply = network.call_as(tool.usage, arguments)
        report(reply, _patch(reply) if tool is GET_PATCH else [_standing(reply)], as_json)

    run.__doc__ = arguments_of.__doc__
    shared = [keyword("api", OwnApi), keyword("token", Token), keyword("as_json", Json, False)]
    return with_parameters(run, [*signature(arguments_of).parameters.values(), *shared])


def _parsed(data: bytes, name: str) -> Any:
    try:
        return from_json(data.decode("utf-8-sig"), allow_inf_nan=False)
    except ValueError as error:
        raise Misuse(f"{name} must be JSON in UTF-8: {error}.") from None


def _patch(reply: dict[str, Any]) -> Iterator[Line]:
    yield Note(_standing(reply))
    for each in reply["history"]:
        yield Note(f"{each['revision']:4}  {each['at']}  {each['by']}  {' '.join(each['said'])}")
    yield Block(json.dumps(reply["patch"], indent=2))


def _standing(reply: dict[str, Any]) -> str:
    if not reply["live"]:
        return f"Revision {reply['revision']}, off air."
    landing = f" from bar {reply['bar']}" if "bar" in reply else ""
    audience = f"{reply['listeners']} listening at {reply['url']}"
    return f"Revision {reply['revision']}{landing}. On air, with {audience}"


COMMANDS = {
    "studio show": _calling(GET_PATCH, show),
    "studio edit": _calling(EDIT_PATCH, edit),
    "studio load": _calling(EDIT_PATCH, load),
    "studio back": _calling(REVERT_PATCH, back),
    "studio on": _calling(SET_ON_AIR, on),
    "studio off": _calling(SET_ON_AIR, off),
    "studio manual": manual,
}
