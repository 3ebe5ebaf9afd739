"""JSON Schemas in the flat form that deployed MCP clients accept: no `$ref`, no nullable union."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema, from_json, to_json

Json = dict[str, Any]
DIALECT = "https://json-schema.org/draft/2020-12/schema"
# A build writes this file into the Worker's copy of the package, which then derives none of them.
PREPARED = "core/schemas.txt"
# Keywords whose own keys are not keywords.
_NAMED_SCHEMAS = ("properties", "patternProperties")
_VALUES = ("const", "default", "enum", "examples")
# They tell a writer what to send, and a reader nothing that the reply itself does not.
_BOUNDS = {
    *("default", "format", "pattern", "minLength", "maxLength"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
}


def _is_nullable(schema: core_schema.CoreSchema | None) -> bool:
    return schema is not None and schema["type"] == "nullable"


class _Plain(GenerateJsonSchema):
    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        # An absent field is left out on the wire, never sent as null.
        return self.generate_inner(schema["schema"])

    # But a list or a dictionary does send its nulls. With no union, its members can have no type.
    def list_schema(self, schema: core_schema.ListSchema) -> JsonSchemaValue:
        result = super().list_schema(schema)
        if _is_nullable(schema.get("items_schema")):
            result["items"] = {}
        return result

    def dict_schema(self, schema: core_schema.DictSchema) -> JsonSchemaValue:
        result = super().dict_schema(schema)
        values = result.get("additionalProperties")
        takes_null = isinstance(values, dict) and "null" in values.get("type", ())
        if _is_nullable(schema.get("values_schema")) and not takes_null:
            result["additionalProperties"] = True
        return result

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        result = super().default_schema(schema)
        if result.get("default", ...) is None:
            del result["default"]
        return result

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        result = super().model_schema(schema)
        return {key: value for key, value in result.items() if key not in ("title", "description")}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value


@dataclass(frozen=True)
class Shape:
    """A place in a schema. It follows references as it is walked, so a model may hold itself."""

    schema: Json
    definitions: Json

    def of(self, node: Any) -> "Shape":
        """The shape of a node from this schema. `true` and an absent one take anything."""
        schema = node if isinstance(node, dict) else {}
        while "$ref" in schema:
            beside = {key: value for key, value in schema.items() if key != "$ref"}
            schema = self.definitions[schema["$ref"].rpartition("/")[2]] | beside
        return Shape(schema, self.definitions)

    @property
    def fields(self) -> list[str]:
        return list(self.schema.get("properties", ()))

    @property
    def values(self) -> "Shape":
        """What a dictionary holds."""
        by_pattern = self.schema.get("patternProperties", {}).values()
        return self.of(next(iter(by_pattern), self.schema.get("additionalProperties")))

    @property
    def forms(self) -> list["Shape"]:
        """The members of a union."""
        members = self.schema.get("anyOf") or self.schema.get("oneOf") or []
        return [self.of(member) for member in members]

    def tagged(self, tag: str | int) -> "Shape | None":
        """The member of a discriminated union that this tag picks."""
        target = self.schema.get("discriminator", {}).get("mapping", {}).get(str(tag))
        return self.of({"$ref": target}) if isinstance(target, str) else None

    def part(self, key: str | int) -> "Shape":
        """What belongs under a key or at an index."""
        if key in self.fields:
            return self.of(self.schema["properties"][key])
        if self.schema.get("type") != "array":
            return self.values
        first = self.schema.get("prefixItems", ())
        if isinstance(key, int) and key < len(first):
            return self.of(first[key])
        return self.of(self.schema.get("items"))


def prepared_schemas(models: Iterable[type[BaseModel]]) -> bytes:
    """The text of PREPARED, for those of the models that can be told by their names."""
    return to_json({name: _derived(model) for model in models if (name := _name_of(model))})


def _name_of(model: type[BaseModel]) -> str:
    is_named = getattr(sys.modules.get(model.__module__), model.__name__, None) is model
    return f"{model.__module__}.{model.__name__}" if is_named else ""


@cache
def _prepared() -> dict[str, Json]:
    file = Path(__file__).parents[1] / PREPARED
    return dict(from_json(file.read_bytes())) if file.exists() else {}


@cache
def _derived(model: type[BaseModel]) -> Json:
    return model.model_json_schema(schema_generator=_Plain)


@cache
def shape_of(model: type[BaseModel]) -> Shape:
    schema = dict(_prepared().get(_name_of(model)) or _derived(model))
    definitions = schema.pop("$defs", {})
    return Shape({}, definitions).of(schema)


@cache
def schema_of(model: type[BaseModel]) -> Json:
    shape = shape_of(model)
    return {"$schema": DIALECT, **_flat(shape, shape.schema, (), is_reply=False)}


@cache
def reply_schema_of(model: type[BaseModel]) -> Json:
    """For MCP's `outputSchema`, which a model reads on every turn. It leaves out the dialect, which
    is MCP's default, the bounds of values, and any ban on further fields, as replies gain them."""
    shape = shape_of(model)
    return dict(_flat(shape, shape.schema, (), is_reply=True))


def _flat(root: Shape, node: Any, within: tuple[str, ...], is_reply: bool) -> Any:
    """The node with its references written out.

    `within` has the references that led here. A second round of one gives only its type.
    """
    if isinstance(node, list):
        return [_flat(root, item, within, is_reply) for item in node]
    if not isinstance(node, dict):
        return node
    schema = root.of(node).schema
    if node.get("$ref") in within:
        return {"type": schema["type"]} if "type" in schema else {}
    if "$ref" in node:
        within = (*within, node["$ref"])
    flat = {}
    for key, value in schema.items():
        if is_reply and not _tells_a_reader(key, schema):
            continue
        if key in _NAMED_SCHEMAS:
            flat[key] = {name: _flat(root, part, within, is_reply) for name, part in value.items()}
        elif key in _VALUES:
            flat[key] = value
        elif key != "discriminator":  # Its mapping is made of references.
            flat[key] = _flat(root, value, within, is_reply)
    return flat


def _tells_a_reader(keyword: str, schema: Json) -> bool:
    if keyword == "additionalProperties":
        return isinstance(schema[keyword], dict)
    return keyword not in _BOUNDS and not (keyword == "type" and "enum" in schema)
