"""`datspace visits` and `datspace unanswered`: what callers asked, and what they did not find."""

from typing import Annotated, Any

import typer

from datspace_cli.options import Json, OwnApi, connect_as_owner
from datspace_cli.terminal import note, say, say_json, say_table

_LONGEST_BAR = 40


def visits(
    days: Annotated[int, typer.Option(help="Today and those before it, in UTC.")] = 30,
    tool: Annotated[str | None, typer.Option(help="Only calls to this tool.")] = None,
    surface: Annotated[str | None, typer.Option(help="Only mcp, json, cli or rpc.")] = None,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Count the tool calls by day, tool and surface, and those that failed."""
    with connect_as_owner(api) as network:
        wanted = {"days": days, "tool": tool, "surface": surface}
        reply = network.request("GET", "/admin/visits", params=wanted)
    if as_json:
        say_json(reply)
    else:
        say(f"{reply['calls']:,} calls, {reply['failed']:,} failed", bold=True)
        for heading in ("day", "tool", "surface"):
            _say_counts(heading, [row for row in reply[f"{heading}s"] if row["calls"]])
    if reply["counting"]:
        note("Older events are still being counted, so the newest days are short.")


def _say_counts(heading: str, counts: list[dict[str, Any]]) -> None:
    if not counts:
        return
    most = max(count["calls"] for count in counts)
    rows = [(heading, "calls", "failed", "")]
    for count in counts:
        failed = "unknown" if count["failed"] is None else f"{count['failed']:,}"
        bar = "#" * max(_LONGEST_BAR * count["calls"] // most, 1)
        rows.append((count["name"], f"{count['calls']:,}", failed, bar))
    say()
    say_table(rows)


COMMANDS = {"visits": visits}
