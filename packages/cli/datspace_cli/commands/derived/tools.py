"""One command for each tool, with a flag for each field of its input."""

from collections.abc import Callable
from typing import Any

from datspace_cli.commands.derived.parameters import Field, as_help, keyword, with_parameters
from datspace_cli.options import Api, Json, Token, connect
from datspace_cli.terminal import say_json
from datspace_cli.views import VIEWS
from datspace_contract.registry.action import Flag
from datspace_contract.registry.usage import Usage
from datspace_contract.tools import TOOLS


def tool_command(usage: Usage) -> Callable[..., None]:
    fields = {f"field_{number}": _field(usage, name) for number, name in enumerate(usage.fields)}

    def run(*, api: str | None, as_json: bool, token: str | None, **given: Any) -> None:
        arguments = {f.name: f.value(given[key], usage.command) for key, f in fields.items()}
        with connect(api, token) as client:
            reply = client.call_as(usage, arguments)
        if as_json:
            say_json(reply)
        elif usage.name in VIEWS:
            VIEWS[usage.name](client.typed(TOOLS[usage.name].output, reply))
        else:
            say_json({name: value for name, value in reply.items() if name != "apiVersion"})

    summary = usage.description.replace("Returns", "Print", 1).replace("returns", "print")
    run.__doc__ = as_help(summary.replace("Sends", "Send", 1).replace("Erases", "Erase", 1))
    shared = [keyword("api", Api), keyword("as_json", Json, False), keyword("token", Token)]
    return with_parameters(run, [*(f.parameter(key) for key, f in fields.items()), *shared])


def _field(usage: Usage, name: str) -> Field:
    schema, is_required = usage.fields[name], name in usage.inputSchema.get("required", ())
    if name != usage.positional:
        return Field(name, schema, Flag(usage.flag(name)), is_required)
    return Field(name, schema, "word" if name in usage.path_fields else "words", is_required)
