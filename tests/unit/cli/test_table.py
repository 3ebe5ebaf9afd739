"""The table of commands finds each one by its first word, and the derived ones read their flags."""

import pkgutil
from importlib import import_module

import pytest

from datspace_cli import commands
from datspace_cli.commands import table


def test_each_command_is_found_by_its_first_word():
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    modules = [import_module(f"{commands.__name__}.{name}") for name in names]
    written = [words for module in modules for words in getattr(module, "COMMANDS", {})]
    missing = [w for w in {*written, *table.every()} if w not in table.commands_under(w.split()[0])]
    assert not missing, "Add these to _MODULES in commands/table.py."


def test_help_leads_with_the_way_in(datspace):
    shown = datspace("--help").out
    places = [shown.index(f" {name}  ") for name in ("init", "import", "dev", "deploy", "build")]
    assert places == sorted(places) and places[-1] < shown.index(" ls  ")


@pytest.mark.parametrize("limit", ["0", "101", "many"])
def test_a_number_out_of_range_is_a_wrong_command_line(datspace, limit):
    done = datspace("message", "list", "--limit", limit, OWNER_TOKEN="x" * 32)
    assert done.code == 2 and "--limit" in done.err
