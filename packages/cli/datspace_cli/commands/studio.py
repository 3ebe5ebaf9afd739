"""`datspace studio`: the four tools that play it, for the owner or a token with its scope."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic_core import from_json

from datspace_cli.failure import Misuse
from datspace_cli.options import Json, OwnApi, Token, connect, connect_as_owner
from datspace_cli.terminal import note, say, say_json, say_table
from datspace_contract.registry.tool import Tool
from datspace_contract.studio import tools as studio

Say = Annotated[str, typer.Option("--say", help="A line that listeners see.")]


def show(
    revision: Annotated[int | None, typer.Argument(help="An earlier revision.")] = None,
    api: OwnApi = None,
    token: Token = None,
    as_json: Json = False,
) -> None:
    """Print the patch as JSON. Its standing and its latest revisions go to stderr."""
    reply = _call(studio.GET_PATCH, {"revision": revision}, api, token)
    if not as_json:
        note(_standing(reply))
        rows = [[r["revision"], r["at"], r["by"], " ".join(r["said"])] for r in reply["history"]]
        say_table(rows, note)
    say_json(reply if as_json else reply["patch"])


def edit(
    edits: Annotated[str, typer.Argument(help="JSON: one edit or a list. - reads stdin.")],
    base: Annotated[int | None, typer.Option(help="Refuse unless this is the newest.")] = None,
    api: OwnApi = None,
    token: Token = None,
    as_json: Json = False,
) -> None:
    """Apply edits as one revision. `datspace studio manual` lists what they may set."""
    given = _parsed(sys.stdin.buffer.read() if edits == "-" else edits.encode(), "The edits")
    arguments = {"edits": given if isinstance(given, list) else [given], "base": base}
    _report(_call(studio.EDIT_PATCH, arguments, api, token), as_json)


def load(
    patch: Annotated[str, typer.Argument(help="A shipped patch's name, or a file from `show`.")],
    line: Say = "",
    api: OwnApi = None,
    token: Token = None,
    as_json: Json = False,
) -> None:
    """Replace the whole patch."""
    change: dict[str, Any] = {"op": "load", "say": line}
    if Path(patch).is_file():
        change["values"] = _parsed(Path(patch).read_bytes(), patch)
    else:
        change["preset"] = patch
    _report(_call(studio.EDIT_PATCH, {"edits": [change]}, api, token), as_json)


def back(
    revision: Annotated[int, typer.Argument(help="Its number. 0 is the default patch.")],
    line: Say = "",
    api: OwnApi = None,
    token: Token = None,
    as_json: Json = False,
) -> None:
    """Return to a revision, as a new one."""
    _report(_call(studio.REVERT_PATCH, {"revision": revision, "say": line}, api, token), as_json)


def on(line: Say = "", api: OwnApi = None, token: Token = None, as_json: Json = False) -> None:
    """Go on air with the newest patch."""
    _report(_call(studio.SET_ON_AIR, {"on": True, "say": line}, api, token), as_json)


def off(api: OwnApi = None, token: Token = None, as_json: Json = False) -> None:
    """Go off air."""
    _report(_call(studio.SET_ON_AIR, {"on": False}, api, token), as_json)


def manual() -> None:
    """Print what an agent is told of edits, fields and voices."""
    say(studio.EDIT_PATCH.listing()["description"])


def _call(
    tool: Tool[Any, Any], arguments: dict[str, Any], api: str | None, token: str | None
) -> dict[str, Any]:
    with connect(api, token) if token else connect_as_owner(api) as network:
        return network.call_as(tool.usage, arguments)


def _parsed(data: bytes, name: str) -> Any:
    try:
        return from_json(data.decode("utf-8-sig"), allow_inf_nan=False)
    except ValueError as error:
        raise Misuse(f"{name} must be JSON in UTF-8: {error}.") from None


def _report(reply: dict[str, Any], as_json: bool) -> None:
    if as_json:
        say_json(reply)
    else:
        say(_standing(reply))


def _standing(reply: dict[str, Any]) -> str:
    if not reply["live"]:
        return f"Revision {reply['revision']}, off air."
    landing = f" from bar {reply['bar']}" if "bar" in reply else ""
    audience = f"{reply['listeners']} listening at {reply['url']}"
    return f"Revision {reply['revision']}{landing}. On air, with {audience}"


COMMANDS = {
    "studio show": show,
    "studio edit": edit,
    "studio load": load,
    "studio back": back,
    "studio on": on,
    "studio off": off,
    "studio manual": manual,
}
