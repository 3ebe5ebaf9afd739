"""The `datspace` command: its first words, and the one place where a failure is shown."""

import io
import os
import sys
from typing import Annotated

import typer

from datspace_cli.commands import table
from datspace_cli.commands.derived.tools import tool_command
from datspace_cli.failure import Failure
from datspace_cli.options import VERSION, connect, project_address
from datspace_cli.terminal import note, say


def _print_version(wanted: bool) -> None:
    if wanted:
        say(VERSION)
        raise typer.Exit


def datspace(
    version: Annotated[
        bool,
        typer.Option(
            "--version", "-v", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """A portfolio for people and for agents.

    To make yours: `datspace init DIR`, then `import`, `dev` and `deploy`.

    Add --json to any command for JSON, and --api URL for another site.
    """


def _rearranged(words: list[str]) -> list[str]:
    """Takes `help COMMAND`, no words at all, and shared options before the command."""
    shared: list[str] = []
    while words and words[0].partition("=")[0] in ("--json", "--api", "--token"):
        count = 2 if words[0] in ("--api", "--token") else 1
        shared, words = shared + words[:count], words[count:]
    if not words or words[0] == "help":
        return [*words[1:], "--help"]
    end = words.index("--") if "--" in words else len(words)
    return [*words[:end], *shared, *words[end:]]


def _app_for(words: list[str]) -> typer.Typer:
    """Holds only the command that was typed, so that it does not wait for the others' imports."""
    app = typer.Typer(
        name="datspace",
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog="Exit codes: 0 done; 1 refused, unreachable or failed; 2 a wrong command line.",
    )
    app.callback()(datspace)
    first = words[0]
    table.register(app, table.commands_under(first) or _learnt(first, words) or table.every())
    return app


def _learnt(command: str, words: list[str]) -> table.Commands:
    """A command that is not known here may be a tool of the network named, or the project's."""
    if command.startswith("-"):
        return {}
    try:
        if not (api := _named_api(words) or project_address()):
            return {}
        with connect(api) as network:
            usages = network.usages().values()
    except Failure as failure:
        note(f"The network could not be asked for its own commands. {failure}")
        return {}
    return {each.command: tool_command(each) for each in usages if each.command == command}


def _named_api(words: list[str]) -> str | None:
    api = os.environ.get("DATSPACE_API")
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word == "--":
            break
        if word == "--api":
            api = following
        elif word.startswith("--api="):
            api = word.removeprefix("--api=")
    return api


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        words = _rearranged(sys.argv[1:])
        _app_for(words)(words, prog_name="datspace")
    except (Failure, OSError) as failure:
        note(f"datspace: {failure}")
        sys.exit(failure.exit_code if isinstance(failure, Failure) else 1)
