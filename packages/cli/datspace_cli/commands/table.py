"""Every command: a tool's, an owner's action's, or one that a module here has in `COMMANDS`."""

from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import chain

import typer

from datspace_cli.commands.derived.tools import tool_command
from datspace_contract.tools import TOOLS

# By their words, such as "token mint".
Commands = dict[str, Callable[..., None]]

_TOOLS = {tool.command: tool for tool in TOOLS.values()}
# The modules here that have `COMMANDS`, with their first words. One is imported when it is typed.
_MODULES = {
    "backup": ["backup", "export", "reerase"],
    "ledger.cite": ["cite"],
    "cv": ["cv"],
    "deploy": ["deploy", "check"],
    "importing": ["import"],
    "inbox": ["inbox", "message"],
    "project": ["init", "new", "dev", "build", "upgrade"],
    "receipts": ["receipt", "confirm", "invocations"],
    "reviews": ["review", "reviews"],
    "secrets": ["console", "trail", "rotate"],
    "server_json": ["server-json"],
    "studio": ["studio"],
    "ledger.verify": ["verify"],
    "ledger.watch": ["watch", "hewitt"],
    "ledger.witness": ["witness"],
}
_OTHERS = "Run your site"
# The panels of --help, in order. A first word that is not here goes under `_OTHERS`.
_PANELS = {
    "Start here": ["init", "import", "dev", "deploy"],
    "Your project": ["new", "build", "check", "upgrade", "cv", "review", "reviews", "server-json"],
    _OTHERS: ["console", "health", "inbox", "message", "rule", "visits", "unanswered", "studio"],
    "Backups and secrets": [
        *("backup", "export", "reerase", "session", "assistant", "trail", "rotate")
    ],
    "Read any site": [*_TOOLS, "watch", "hewitt"],
    "Check any site": ["verify", "cite", "witness"],
    "Tokens and receipts": [
        *("token", "invocations", "receipt", "event", "confirm", "replay", "repair", "share")
    ],
}
_GROUPS = {
    "assistant": "List the assistants that are connected to /mcp/owner, or end one.",
    "backup": "List, make, download and delete the daily backups.",
    "message": "Read, answer, file and erase conversations.",
    "rule": "Keep rules in a chain of their own. The Inbox enforces the bans.",
    "session": "List the browsers that are signed in to the console, or sign one out.",
    "studio": "Play the studio. Needs OWNER_TOKEN, or a token with the scope studio.",
    "token": "Mint, list and revoke the tokens whose calls leave receipts.",
    "witness": "Have another network cosign your ledger, and cosign its ledger.",
}


def commands_under(first: str) -> Commands:
    """Those with this first word."""
    if first in _TOOLS:
        return {first: _of_tool(first)}
    found = _written(module for module, firsts in _MODULES.items() if first in firsts)
    if first not in found:
        found |= _of_actions()
    return {words: run for words, run in found.items() if words.split()[0] == first}


def every() -> Commands:
    of_tools = {name: _of_tool(name) for name in _TOOLS}
    return of_tools | _of_actions() | _written(_MODULES)


def own_names() -> set[str]:
    """The first words that no tool may take."""
    from datspace_cli.commands.derived.actions import action_commands

    of_actions = (words.split()[0] for words in action_commands())
    return {"help", *of_actions, *chain(*_MODULES.values())}


def register(app: typer.Typer, commands: Commands) -> None:
    panels = {first: panel for panel, firsts in _PANELS.items() for first in firsts}
    order = {first: at for at, first in enumerate(panels)}
    groups: dict[str, typer.Typer] = {}
    for words in sorted(commands, key=lambda words: order.get(words.split()[0], len(order))):
        first, _, second = words.partition(" ")
        panel = panels.get(first, _OTHERS)
        if not second:
            app.command(first, rich_help_panel=panel)(commands[words])
            continue
        if first not in groups:
            groups[first] = typer.Typer(help=_GROUPS.get(first))
            app.add_typer(groups[first], name=first, rich_help_panel=panel)
        groups[first].command(second)(commands[words])


def _of_tool(name: str) -> Callable[..., None]:
    if name == "skills":  # It reads a job ad too.
        from datspace_cli.commands.skills import skills

        return skills
    return tool_command(_TOOLS[name].usage)


def _written(modules: Iterable[str]) -> Commands:
    tables = (import_module(f"{__package__}.{module}").COMMANDS for module in modules)
    return {words: run for commands in tables for words, run in commands.items()}


def _of_actions() -> Commands:
    # Here, because it imports all of the Worker's features.
    from datspace_cli.commands.derived.actions import action_command, action_commands

    return {words: action_command(choices) for words, choices in action_commands().items()}
