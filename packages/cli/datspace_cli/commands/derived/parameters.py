"""Turns the fields of a JSON Schema into a command's arguments and flags, and reads them back."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from inspect import Parameter, Signature
from typing import Annotated, Any, Literal

import typer

from datspace_cli.failure import Misuse
from datspace_cli.terminal import one_line
from datspace_contract.registry.action import Flag
from datspace_contract.registry.usage import from_text, from_texts

# The field that piped input fills.
_PIPED = "body"
_MOST_PIPED = 1 << 20


def as_help(text: object) -> str:
    """A network's words, which must neither drive the terminal nor pass for markup."""
    return one_line(text).replace("[", r"\[")


@dataclass(frozen=True)
class Field:
    name: str
    schema: Mapping[str, Any]
    # One argument, all the remaining ones, or a flag.
    typed_as: Literal["word", "words"] | Flag
    is_required: bool = False
    # Whether a number out of its range is a wrong command line, or the network's to refuse.
    checks_range: bool = False
    # An argument's name in --help, if not the field's.
    shown_as: str = ""

    def parameter(self, key: str) -> Parameter:
        """`key` stands for the name, which a Python parameter may not be able to have."""
        if isinstance(self.typed_as, Flag):
            return keyword(key, self._option(self.typed_as))
        words: Any = str if self.typed_as == "word" else list[str]
        if self.checks_range and self.schema.get("type") == "integer":
            words = int
        help = as_help(self.schema.get("description", ""))
        metavar = as_help((self.shown_as or self.name).upper())
        argument = typer.Argument(metavar=metavar, help=help, show_default=False)
        if self.is_required and self.name != _PIPED:
            return keyword(key, Annotated[words, argument], Parameter.empty)
        return keyword(key, Annotated[words | None, argument])

    def value(self, given: bool | float | str | list[str] | None, command: str) -> Any:
        """Values stay text and the network judges them, so that every surface refuses alike."""
        if isinstance(given, bool):
            return given
        if isinstance(given, int | float):
            return round(given * self.typed_as.unit) if isinstance(self.typed_as, Flag) else given
        if self.is_required:
            given = self._demanded(given, command)
        if given is None:
            return None
        texts = given if isinstance(given, list) else [given]
        if self.schema.get("type") != "array":
            return _parsed(self.schema, " ".join(texts))
        items = self.schema.get("items", {})
        if items.get("type") in ("object", "array"):
            return [_parsed(items, text) for text in texts]
        return from_texts(dict(self.schema), texts)

    def _option(self, flag: Flag) -> Any:
        schema = self.schema
        help = as_help(flag.help or schema.get("description", ""))
        if schema.get("type") == "boolean":
            both = f"{flag.name}/--no-{flag.name[2:]}"
            return Annotated[bool | None, typer.Option(both, help=help, show_default=False)]
        if flag.unit != 1:
            most, default = (schema[key] // flag.unit for key in ("maximum", "default"))
            scaled = typer.Option(flag.name, min=0, max=most, help=help, show_default=str(default))
            return Annotated[float | None, scaled]
        if self.checks_range and schema.get("type") == "integer":
            least, most, shown = map(schema.get, ("minimum", "maximum", "default"))
            ranged = typer.Option(
                flag.name, min=least, max=most, help=help, show_default=str(shown or "") or False
            )
            return Annotated[int | None, ranged]
        choices = [as_help(choice) for choice in schema.get("enum", [])]

        def complete() -> Iterable[str]:
            return choices

        option = typer.Option(
            flag.name,
            help=f"{help} One of {', '.join(choices)}." if choices else help,
            metavar="N" if schema.get("type") == "integer" else "TEXT",
            show_default=as_help(schema["default"]) if "default" in schema else False,
            autocompletion=complete if choices else None,
        )
        values: Any = list[str] if schema.get("type") == "array" else str
        return Annotated[values | None, option]

    def _demanded(self, given: str | list[str] | None, command: str) -> str | list[str]:
        description = one_line(self.schema.get("description", ""))
        if given is None:
            given = _ask(self.name, description or one_line(self.name))
        if not "".join(given).strip():
            wanted = self.typed_as.name if isinstance(self.typed_as, Flag) else self.name.upper()
            raise Misuse(f"{command} needs {wanted}. {description}")
        return given


def keyword(name: str, annotation: Any, default: Any = None) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def with_parameters(run: Callable[..., None], parameters: list[Parameter]) -> Callable[..., None]:
    # typer reads a command's options from these two.
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _parsed(schema: Mapping[str, Any], text: str) -> Any:
    if schema.get("type") not in ("object", "array"):
        return from_text(dict(schema), text)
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
        piped = sys.stdin.buffer.read(_MOST_PIPED) if name == _PIPED else b""
        return piped.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeError:
        raise Misuse("The piped text is not UTF-8.") from None
