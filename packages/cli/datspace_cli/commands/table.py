"""Every command: a tool's, an owner's action's, or one that a module here has in `COMMANDS`."""

import pkgutil
from collections.abc import Callable
from importlib import import_module

import typer

from datspace_cli import commands as package
from datspace_cli.commands.tools import tool_command
from datspace_contract.tools import TOOLS

# By their words, such as "token mint".
Commands = dict[str, Callable[..., None]]

_TOOLS = {tool.command: tool for tool in TOOLS.values()}
_OTHERS = "Run your site"
# The panels of --help, in order. A first word that is not here goes under `_OTHERS`.
_PANELS = {
    "Start here": ["init", "import", "dev", "deploy"],
    "Your project": ["build", "check", "upgrade", "review", "reviews"],
    _OTHERS: ["console", "health", "inbox", "message", "rule", "visits", "unanswered", "studio"],
    "Backups and secrets": ["backup", "export", "reerase", "session", "trail", "rotate"],
    "Read any site": [*_TOOLS, "watch", "hewitt"],
    "Check any site": ["verify", "cite", "witness"],
    "Tokens and receipts": [
        *("token", "invocations", "receipt", "event", "confirm", "replay", "repair", "share")
    ],
}
_GROUPS = {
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
        return {first: tool_command(_TOOLS[first].usage)}
    return {words: run for words, run in _own().items() if words.split()[0] == first}


def every() -> Commands:
    return {name: tool_command(tool.usage) for name, tool in _TOOLS.items()} | _own()


def own_names() -> set[str]:
    """The first words that no tool may take."""
    return {"help", *(words.split()[0] for words in _own())}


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


def _own() -> Commands:
    from datspace_cli.commands.actions import action_command, action_commands

    found = {words: action_command(choices) for words, choices in action_commands().items()}
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        found |= getattr(import_module(module.name), "COMMANDS", {})
    return found
