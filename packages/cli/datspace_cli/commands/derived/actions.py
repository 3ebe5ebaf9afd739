"""The commands that the owner's actions name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import typer

from datspace_ai.built_in import BUILT_IN
from datspace_cli.client.actions import act
from datspace_cli.client.client import Client
from datspace_cli.commands.derived.parameters import Field, as_help, keyword, with_parameters
from datspace_cli.failure import Misuse
from datspace_cli.options import Json, OwnApi, Token, connect_for
from datspace_cli.output import as_reply, report
from datspace_contract.core.model import Nothing
from datspace_contract.core.schema import schema_of
from datspace_contract.registry.action import Action, Argument, Command, Flag
from datspace_contract.registry.extension import Registry

_ID = Argument("id", "The id, or its first four characters or more.")


@dataclass(frozen=True)
class ActionCommand:
    action: Action[Any]
    command: Command

    @property
    def help(self) -> str:
        return as_help(self.command.help or " ".join(self.action.description.split()))

    def fields(self) -> Iterator[Field]:
        command, schema = self.command, schema_of(self.action.input or Nothing)
        for name in self.action.route.fields:
            shown = command.shown_as.get(name, _ID)
            about = {"description": shown.help, "type": "integer" if shown.is_number else "string"}
            typed_as: Any = "words" if command.combine else "word"
            yield Field(name, about, typed_as, True, checks_range=True, shown_as=shown.name)
        for name in dict.fromkeys([*command.arguments, *schema["properties"]]):
            if name in command.fixed:
                continue
            typed_as = command.flags.get(name) or Flag("--" + name.replace("_", "-"))
            if name in command.arguments:
                typed_as = "words" if command.rest and name == command.arguments[-1] else "word"
            is_required = name in schema.get("required", ())
            about, shown = schema["properties"][name], command.shown_as.get(name, Argument(name))
            yield Field(name, about, typed_as, is_required, checks_range=True, shown_as=shown.name)

    def run(self, network: Client, given: dict[str, Any], as_json: bool) -> None:
        command = self.command
        arguments = {f.name: f.value(given[f.name], command.name) for f in self.fields()}
        arguments |= command.fixed
        if not command.combine:
            output = act(network, self.action, **arguments)
            return report(as_reply(output), command.prints(output), as_json)
        [name], outputs = self.action.route.fields, []
        ids = given[name]
        if command.find and len(ids) > 1:
            ids = [getattr(act(network, command.find, **{name: id}), "id", id) for id in ids]
        try:
            for id in dict.fromkeys(ids):
                outputs.append(act(network, self.action, **arguments | {name: id}))
        finally:  # What was done before a refusal is told too.
            if outputs:
                combined = command.combine(outputs)
                report(combined, command.prints(combined), as_json)


@cache
def action_commands() -> dict[str, dict[str, ActionCommand]]:
    """By their words, and then by the switch that picks each: "" for the one that needs none."""
    found: dict[str, dict[str, ActionCommand]] = {}
    for action in Registry(BUILT_IN).actions():
        for command in action.commands:
            words, _, switch = command.name.partition(" --")
            found.setdefault(words, {})[switch] = ActionCommand(action, command)
    return found


def action_command(choices: dict[str, ActionCommand]) -> Callable[..., None]:
    """One command, with a switch for each further action that it can run."""
    switches = {f"switch_{number}": switch for number, switch in enumerate(choices) if switch}
    fields = {field.name: field for choice in choices.values() for field in choice.fields()}

    def run(*, api: str | None, as_json: bool, token: str | None = None, **given: Any) -> None:
        picked = [switch for key, switch in switches.items() if given[key]]
        if len(picked) > 1:
            raise Misuse(f"--{picked[0]} and --{picked[1]} do not go together.")
        chosen = choices[picked[0] if picked else ""]
        with connect_for(chosen.action.access, api, token) as network:
            chosen.run(network, given, as_json)

    parameters = [field.parameter(name) for name, field in fields.items()]
    for key, switch in switches.items():
        option = typer.Option(f"--{switch}", help=choices[switch].help)
        parameters.append(keyword(key, Annotated[bool, option], False))
    parameters += [keyword("api", OwnApi), keyword("as_json", Json, False)]
    if choices[""].action.access == "token":
        parameters.append(keyword("token", Token))
    run.__doc__ = choices[""].help
    return with_parameters(run, parameters)
