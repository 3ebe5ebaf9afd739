"""Plain words for what a JSON Schema takes, and for what pydantic found wrong."""

import json
import re
from collections.abc import Sequence
from typing import Any

from pydantic_core import ErrorDetails

from datspace_contract.core.errors import echo
from datspace_contract.core.model import SLUG_PATTERN
from datspace_contract.core.schema import Shape

_MAX_REASON = 200
_MAX_PATH_PARTS = 8
_MAX_DEPTH = 3
_PLAIN_NAME = re.compile(r"[\w-]{1,40}")
_SHOULD = re.compile(r"^(\w+ )?(?i:input|string|data|date|url) should ")
_FORMATS = {
    "date": "a date, such as 2026-01-31",
    "date-time": "a date and time, such as 2026-01-31T09:30:00Z",
    "duration": "a duration, such as PT90S",
    "email": "an email address, such as name@example.com",
    "time": "a time, such as 09:30:00",
    "uri": "a URL, such as https://example.com",
    "uuid": "a UUID",
}
_BOUNDS = {
    "minimum": "at least",
    "exclusiveMinimum": "over",
    "maximum": "at most",
    "exclusiveMaximum": "under",
    "multipleOf": "a multiple of",
}


def path_text(parts: Sequence[str | int]) -> str:
    """`links.0.url`. Keys and depth are the sender's choice, so both are cut short."""
    names = [name if _PLAIN_NAME.fullmatch(name) else echo(name) for name in map(str, parts)]
    if len(names) > _MAX_PATH_PARTS:
        return f"{names[0]}...{'.'.join(names[-2:])}"
    return ".".join(names)


def reason_for(error: ErrorDetails) -> str:
    """The rule that was broken, on one short line: "must have at most 90 characters"."""
    # A validator's own message may quote the input.
    reason = _reason(error)
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in reason[: _MAX_REASON + 1])
    if len(shown) > _MAX_REASON:
        return f"{shown[:_MAX_REASON]}..."
    return shown


def _reason(error: ErrorDetails) -> str:
    context = error.get("ctx", {})
    # Under a validator, pydantic measures text as it does a list.
    unit = "character" if isinstance(error["input"], str) else "item"
    match error["type"], context:
        case "value_error" | "assertion_error", {"error": cause}:
            return str(cause).rstrip(".") or "is not allowed"
        case "too_long", {"max_length": most}:
            return f"must have at most {counted(most, unit)}"
        case "too_short", {"min_length": least}:
            return f"must have at least {counted(least, unit)}"
        case "union_tag_invalid", {"discriminator": key, "expected_tags": tags}:
            return f"must have {key} set to one of {tags}"
        case "union_tag_not_found", {"discriminator": key}:
            return f"must have {key}"
        case "model_type" | "model_attributes_type" | "dataclass_type", _:
            return "must be an object of named fields"
        case "recursion_loop" | "recursion_depth_exceeded", _:
            return "must be nested less deeply"
        case "string_unicode", _:
            return "must not hold half of a \\uD800 pair; write the character itself"
        case "missing", _:
            return "must be given"
        case "extra_forbidden", _:
            return "is not a known field"
    return _SHOULD.sub("must ", error["msg"])


def describe(shape: Shape, depth: int = 0) -> str:
    """What a value must be: "a whole number from 1 to 20"."""
    schema = shape.schema
    if "const" in schema:
        return json.dumps(schema["const"])
    if "enum" in schema:
        choices = (c if isinstance(c, str) else json.dumps(c) for c in schema["enum"])
        return f"one of {', '.join(choices)}"
    if shape.forms and depth < _MAX_DEPTH:
        forms = (describe(form, depth + 1) for form in shape.forms)
        return ", or ".join(dict.fromkeys(forms))
    match schema.get("type"):
        case "string":
            return _text(schema)
        case "integer":
            return _number("a whole number", schema)
        case "number":
            return _number("a number", schema)
        case "boolean":
            return "true or false"
        case "null":
            return "null"
        case "array":
            return _list(shape, depth)
        case "object":
            return _object(shape, depth)
    return "a JSON value"


def _text(schema: dict[str, Any]) -> str:
    size = _size(schema.get("minLength"), schema.get("maxLength"), "character")
    if schema.get("format") in _FORMATS:
        words = _FORMATS[schema["format"]]
    elif schema.get("pattern") == SLUG_PATTERN:
        words = "a slug (lower-case letters and digits, joined by single hyphens)"
    elif "pattern" in schema:
        words = f"text that matches {schema['pattern']}"
    elif "format" in schema:
        words = f"text in the format {schema['format']}"
    else:
        return f"text of {size}" if size else "text"
    return f"{words}, of {size}" if size else words


def _number(noun: str, schema: dict[str, Any]) -> str:
    bounds = [key for key in _BOUNDS if key in schema]
    if not bounds:
        return noun
    if bounds == ["minimum", "maximum"]:
        return f"{noun} from {schema['minimum']} to {schema['maximum']}"
    return f"{noun} that is {' and '.join(f'{_BOUNDS[key]} {schema[key]}' for key in bounds)}"


def _list(shape: Shape, depth: int) -> str:
    schema = shape.schema
    size = _size(schema.get("minItems"), schema.get("maxItems"), "item")
    words = f"a list of {size or 'items'}"
    if depth >= _MAX_DEPTH:
        return words
    if "prefixItems" in schema:
        items = (describe(shape.of(item), depth + 1) for item in schema["prefixItems"])
        return f"{words}: {', then '.join(items)}"
    if schema.get("items"):
        return f"{words}, each {describe(shape.of(schema['items']), depth + 1)}"
    return words


def _object(shape: Shape, depth: int) -> str:
    schema, words = shape.schema, "an object"
    if size := _size(schema.get("minProperties"), schema.get("maxProperties"), "key"):
        words += f" of {size}"
    if depth >= _MAX_DEPTH:
        return words
    if shape.fields:
        fields = (f"{name} ({describe(shape.part(name), depth + 1)})" for name in shape.fields)
        return f"{words} with {' and '.join(fields)}"
    if shape.values.schema:
        return f"{words} in which each value is {describe(shape.values, depth + 1)}"
    return words


def _size(least: int | None, most: int | None, unit: str) -> str:
    if most is None:
        return f"at least {counted(least, unit)}" if least else ""
    if least == most:
        return counted(most, unit)
    return f"{least or 0} to {counted(most, unit)}"


def counted(count: int, unit: str) -> str:
    return f"1 {unit}" if count == 1 else f"{count} {unit}s"
