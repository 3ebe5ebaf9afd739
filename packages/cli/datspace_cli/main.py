"""The `datspace` command: its table of commands, and the one place where a failure is shown."""

import io
import os
import sys
from typing import Annotated

import typer

from datspace_cli.commands import (
    backups,
    check,
    cite,
    console,
    deploy,
    hewitt,
    importing,
    local,
    messages,
    owner,
    receipts,
    reviews,
    rules,
    studio,
    tokens,
    tools,
    trail,
    upgrade,
    verify,
    visits,
    watch,
    witness,
)
from datspace_cli.commands.names import OWN_COMMANDS
from datspace_cli.failure import Failure
from datspace_cli.options import VERSION, connect, project_address
from datspace_cli.terminal import note, say
from datspace_contract.tools import TOOLS

READ, AUDIT, OWN, MAKE = "Read a network", "Audit it", "As its owner", "Make your own"
_SETTINGS = {"help_option_names": ["-h", "--help"]}

app = typer.Typer(
    name="datspace",
    pretty_exceptions_enable=False,
    context_settings=_SETTINGS,
    epilog="Exit codes: 0 done; 1 refused, unreachable or failed; 2 a wrong command line.",
)
tools.register(app, READ, (tool.usage for tool in TOOLS.values()))
app.command(rich_help_panel=READ)(watch.watch)
app.command(rich_help_panel=READ)(hewitt.hewitt)
app.command(rich_help_panel=AUDIT)(verify.verify)
app.command(rich_help_panel=AUDIT)(cite.cite)
app.command(rich_help_panel=AUDIT)(check.check)
app.add_typer(witness.app, name="witness", rich_help_panel=AUDIT)
console.register(app, OWN)
app.command(rich_help_panel=OWN)(owner.inbox)
app.add_typer(messages.app, name="message", rich_help_panel=OWN)
app.command(rich_help_panel=OWN)(owner.export)
app.command(rich_help_panel=OWN)(owner.reerase)
app.add_typer(backups.app, name="backup", rich_help_panel=OWN)
app.add_typer(tokens.app, name="token", rich_help_panel=OWN)
app.add_typer(rules.app, name="rule", rich_help_panel=OWN)
app.add_typer(studio.app, name="studio", rich_help_panel=OWN)
reviews.register(app, OWN)
visits.register(app, OWN)
trail.register(app, OWN)
receipts.register(app, "Receipts of calls made with a token")
app.command(rich_help_panel=MAKE)(local.init)
app.command("import", rich_help_panel=MAKE)(importing.import_site)
app.command(rich_help_panel=MAKE)(local.dev)
app.command(rich_help_panel=MAKE)(local.build)
app.command(rich_help_panel=MAKE)(deploy.deploy)
app.command(rich_help_panel=MAKE)(upgrade.upgrade)


def _print_version(wanted: bool) -> None:
    if wanted:
        say(VERSION)
        raise typer.Exit


@app.callback()
def datspace(
    version: Annotated[
        bool,
        typer.Option(
            "--version", "-v", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """A portfolio on a radio dial, read from a terminal. No account is needed.

    Start with `datspace ls`, then `datspace show SLUG`.

    Add --json for the whole reply, and --api URL for another network.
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
    """A command that is not known here may be a tool of the network named, or the project's."""
    command, api = words[0], _named_api(words)
    is_known = command in OWN_COMMANDS or any(t.command == command for t in TOOLS.values())
    if is_known or command.startswith("-"):
        return app
    try:
        if not (api := api or project_address()):
            return app
        with connect(api) as network:
            usages = [usage for usage in network.usages().values() if usage.command == command]
    except Failure as failure:
        note(f"The network could not be asked for its own commands. {failure}")
        return app
    if not usages:
        return app
    learnt = typer.Typer(pretty_exceptions_enable=False, context_settings=_SETTINGS)
    learnt.callback()(datspace)
    tools.register(learnt, READ, usages)
    return learnt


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
