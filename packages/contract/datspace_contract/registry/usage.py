"""How to call a tool, as plain data: what a client needs of one that it was not built with."""

import json
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal
from urllib.parse import quote, urlencode

from pydantic import Field

from datspace_contract.core.model import Model
from datspace_contract.registry.routes import fields_in

NAME_PATTERN = r"^[a-z][a-z0-9_]{0,63}$"
COMMAND_PATTERN = r"^[a-z][a-z0-9-]{0,63}$"


class Usage(Model):
    name: Annotated[str, Field(pattern=NAME_PATTERN)]
    description: str
    method: Literal["GET", "POST"]
    path: Annotated[str, Field(pattern=r"^/api/[A-Za-z0-9_.~{}/-]+$")]
    command: Annotated[str, Field(pattern=COMMAND_PATTERN)]
    positional: str | None = Field(
        default=None, description="The field that the command takes as words, not as a flag."
    )
    queryNames: dict[str, str] = Field(
        default={}, description="The fields that go by another name in a query string."
    )
    inputSchema: dict[str, Any]

    @property
    def read_only(self) -> bool:
        return self.method == "GET"

    @property
    def fields(self) -> dict[str, dict[str, Any]]:
        """Each input field's JSON Schema."""
        fields: dict[str, dict[str, Any]] = self.inputSchema.get("properties", {})
        return fields

    @cached_property
    def path_fields(self) -> list[str]:
        return fields_in(self.path)

    @cached_property
    def query_fields(self) -> dict[str, str]:
        """Each query-string parameter and the field that it fills."""
        if not self.read_only:
            return {}
        names = [name for name in self.fields if name not in self.path_fields]
        return {self.queryNames.get(name, name): name for name in names}

    def flag(self, field: str) -> str:
        return "--" + re.sub("[^A-Za-z0-9]+", "-", field)

    def target(self, arguments: Mapping[str, Any]) -> str:
        """The path and query of this call's JSON route. A POST sends the arguments as its body."""
        path = self.path
        for name in self.path_fields:
            path = path.replace(f"{{{name}}}", quote(as_text(arguments[name]), ""))
        pairs = []
        for key, name in self.query_fields.items():
            value = arguments.get(name)
            if isinstance(value, list):
                pairs += [(key, text) for text in _listed(value)]
            elif value is not None:
                pairs.append((key, as_text(value)))
        return f"{path}?{urlencode(pairs, safe=',')}" if pairs else path


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def from_text(field: dict[str, Any], text: str) -> Any:
    """A choice that is not text, such as a number, by its spelling. pydantic reads the rest."""
    choices = [field["const"]] if "const" in field else field.get("enum", [])
    return next((choice for choice in choices if as_text(choice) == text), text)


def from_texts(field: dict[str, Any], texts: list[str]) -> list[Any]:
    return [from_text(field.get("items", {}), text) for text in split_list(texts)]


def _listed(items: list[Any]) -> list[str]:
    """A list as the values of one parameter. `split_list` reads them back."""
    texts = [as_text(item) for item in items]
    if not any("," in text for text in texts):
        return [",".join(texts)]
    # The empty one makes even a single item a repeated parameter.
    return [*texts, ""]


def split_list(values: list[str]) -> list[str]:
    """A parameter given once is split at commas; a repeated one is not."""
    items = values[0].split(",") if len(values) == 1 else values
    return [item.strip() for item in items if item.strip()]


class Usages(Model):
    tools: list[Usage]
