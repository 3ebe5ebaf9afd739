"""One command for each tool, with a flag for each field of its input."""

import json
import sys
from collections.abc import Callable, Iterable
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer

from datspace_cli.failure import Misuse
from datspace_cli.options import Api, Json, Token, connect
from datspace_cli.terminal import one_line, say_json
from datspace_cli.views import VIEWS
from datspace_contract.tools import TOOLS
from datspace_contract.tools.usage import Usage, from_text, from_texts

# The field that piped input fills.
_PIPED = "body"
_MOST_PIPED = 1 << 20
_SHARED = (("api", Api, None), ("as_json", Json, False), ("token", Token, None))


def register(app: typer.Typer, panel: str, usages: Iterable[Usage]) -> None:
    for usage in usages:
        summary = usage.description.replace("Returns", "Print", 1).replace("returns", "print")
        summary = _as_help(summary.replace("Sends", "Send", 1).replace("Erases", "Erase", 1))
        app.command(usage.command, help=summary, rich_help_panel=panel)(_command(usage))


def _as_help(text: object) -> str:
    """A network's words, which must neither drive the terminal nor pass for markup."""
    return one_line(text).replace("[", r"\[")


def _command(usage: Usage) -> Callable[..., None]:
    # A field may have any name, and a Python parameter may not.
    names = {f"field_{number}": name for number, name in enumerate(usage.fields)}

    def run(*, api: str | None, as_json: bool, token: str | None, **given: Any) -> None:
        arguments = {name: _argument(usage, name, given[key]) for key, name in names.items()}
        with connect(api, token) as client:
            reply = client.call_as(usage, arguments)
        if as_json:
            say_json(reply)
        elif usage.name in VIEWS:
            VIEWS[usage.name](client.typed(TOOLS[usage.name].output, reply))
        else:
            say_json({name: value for name, value in reply.items() if name != "apiVersion"})

    parameters = [_parameter(usage, key, name) for key, name in names.items()]
    for name, kind, default in _SHARED:
        parameters += [Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=kind)]
    # typer reads a command's options from these two.
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _parameter(usage: Usage, key: str, name: str) -> Parameter:
    field = usage.fields[name]
    help = _as_help(field.get("description", ""))
    if name == usage.positional:
        words: Any = str if name in usage.path_fields else list[str]
        argument = typer.Argument(metavar=_as_help(name.upper()), help=help, show_default=False)
        if _is_required(usage, name):
            return Parameter(key, Parameter.KEYWORD_ONLY, annotation=Annotated[words, argument])
        optional = Annotated[words | None, argument]
        return Parameter(key, Parameter.KEYWORD_ONLY, default=None, annotation=optional)
    if field.get("type") == "boolean":
        flags = f"{usage.flag(name)}/{usage.flag(f'no-{name}')}"
        switch = Annotated[bool | None, typer.Option(flags, help=help, show_default=False)]
        return Parameter(key, Parameter.KEYWORD_ONLY, default=None, annotation=switch)
    choices = [_as_help(choice) for choice in field.get("enum", [])]

    def complete() -> Iterable[str]:
        return choices

    option = typer.Option(
        usage.flag(name),
        help=f"{help} One of {', '.join(choices)}." if choices else help,
        metavar="N" if field.get("type") == "integer" else "TEXT",
        show_default=_as_help(field["default"]) if "default" in field else False,
        autocompletion=complete if choices else None,
    )
    values: Any = list[str] if field.get("type") == "array" else str
    annotation = Annotated[values | None, option]
    return Parameter(key, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _is_required(usage: Usage, name: str) -> bool:
    return name in usage.inputSchema.get("required", ())


def _argument(usage: Usage, name: str, given: bool | str | list[str] | None) -> Any:
    """Values stay text and the network judges them, so that every surface refuses alike."""
    if isinstance(given, bool):
        return given
    field = usage.fields[name]
    if _is_required(usage, name):
        description = one_line(field.get("description", ""))
        if given is None:
            given = _ask(name, description or one_line(name))
        if not "".join(given).strip():
            wanted = name.upper() if name == usage.positional else usage.flag(name)
            raise Misuse(f"{usage.command} needs {wanted}. {description}")
    if given is None:
        return None
    texts = given if isinstance(given, list) else [given]
    if field.get("type") != "array":
        return _value(field, " ".join(texts))
    items = field.get("items", {})
    if items.get("type") in ("object", "array"):
        return [_value(items, text) for text in texts]
    return from_texts(field, texts)


def _value(field: dict[str, Any], text: str) -> Any:
    if field.get("type") not in ("object", "array"):
        return from_text(field, text)
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise Misuse(f"{one_line(text[:40])} is not JSON, which this value must be.") from None


def _ask(name: str, description: str) -> str:
    if sys.stdin is None:
        return ""
    if sys.stdin.isatty():
        print(f"{description.rstrip('.')}: ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip()
    try:
        return sys.stdin.buffer.read(_MOST_PIPED).decode("utf-8-sig") if name == _PIPED else ""
    except UnicodeError:
        raise Misuse("The piped text is not UTF-8.") from None
