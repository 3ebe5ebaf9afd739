"""Checks input against a model, and says where it is wrong and what belongs there."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from datspace_contract.core.errors import Problem, echo, nearest
from datspace_contract.core.schema import Shape, shape_of
from datspace_contract.core.wording import describe, path_text, reason_for

M = TypeVar("M", bound=BaseModel)
_MAX_FAULTS = 5
# The keyword by which a schema states the rule behind each of these errors.
_KEYWORDS = {
    "greater_than": ("exclusiveMinimum",),
    "greater_than_equal": ("minimum",),
    "less_than": ("exclusiveMaximum",),
    "less_than_equal": ("maximum",),
    "multiple_of": ("multipleOf",),
    "too_short": ("minLength", "minItems", "minProperties"),
    "too_long": ("maxLength", "maxItems", "maxProperties"),
    "string_too_short": ("minLength",),
    "string_too_long": ("maxLength",),
    "string_pattern_mismatch": ("pattern",),
    "enum": ("enum", "const"),
    "literal_error": ("enum", "const"),
    "int_from_float": ("type",),
}


@dataclass(frozen=True)
class _Place:
    """Where an error is. `rest` is the part of its location that the schema cannot follow."""

    path: tuple[str | int, ...]
    shape: Shape
    given: Any
    rest: tuple[str | int, ...]


def validated(model: type[M], data: Any, subject: str, in_url: Mapping[str, str] = {}) -> M:
    """`data` as a `model`, or a Problem that names each failing field and what it takes.

    `in_url` has the fields that go by another name in a query string.
    """
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        errors = errors_in(failure)[:_MAX_FAULTS]
    faults = [_explain(error, _locate(error, shape_of(model), data), in_url) for error in errors]
    message = "; ".join(dict.fromkeys(what for what, _ in faults))
    fix = " ".join(dict.fromkeys(fix for _, fix in faults))
    raise Problem("invalid_input", f"Invalid input for {subject}: {message}.", fix)


def errors_in(failure: ValidationError) -> list[ErrorDetails]:
    """Less those that only follow from another."""
    errors = failure.errors(include_url=False)
    return [error for error in errors if error["type"] != "default_factory_not_called"] or errors


def value_at(given: Any, key: str | int) -> Any:
    """One step into the input, or None if there is nothing there."""
    if isinstance(given, dict):
        return given.get(key)
    if isinstance(given, list) and isinstance(key, int) and key < len(given):
        return given[key]
    return None


def _locate(error: ErrorDetails, shape: Shape, given: Any) -> _Place:
    path: tuple[str | int, ...] = ()
    rest = error["loc"]
    # Either names a key that is at fault, not a value to go into.
    if error["type"] == "extra_forbidden":
        stop = 1
    elif rest[-1:] == ("[key]",):
        stop = 2
    else:
        stop = 0
    while len(rest) > stop:
        key = rest[0]
        if not shape.forms:
            path, shape, given = (*path, key), shape.part(key), value_at(given, key)
        elif tagged := shape.tagged(key):
            shape = tagged
        else:
            break
        rest = rest[1:]
    return _Place(path, shape, given, rest)


def _explain(error: ErrorDetails, place: _Place, in_url: Mapping[str, str]) -> tuple[str, str]:
    """What is wrong, and its fix."""
    reason, is_union = reason_for(error), bool(place.shape.forms and place.rest)
    if error["type"] == "extra_forbidden" and place.rest and not is_union:
        return _unknown_field(place)
    if not place.path:
        takes = _fields_of(place)
        if error["type"] == "model_type":
            return "the input is not an object", f"Send a JSON object. {takes}"
        return _sentence("the input", reason) if reason.startswith("must ") else reason, takes

    name, wanted = path_text(place.path), describe(place.shape)
    also = f" ({in_url[name]} in a URL)" if name in in_url else ""
    fix = f"Set {name}{also} to {wanted}"
    if is_union:
        what = f"{name} is none of the things that it may be"
        if _is_about_form(error) or error["type"] in ("missing", "extra_forbidden"):
            return what, f"{fix}."
        return what, f"{fix}; {_sentence('it', reason)}."
    if place.rest:
        key = f"the key {echo(str(place.rest[0]))} of {name}"
        return _sentence(key, reason), f"Change {key}; {_sentence('it', reason)}."
    if error["type"] == "missing":
        return f"{name} is missing", f"{fix}."
    if _is_stated(error, place.shape):
        return f"{name} is not {wanted}", f"{fix}."
    return _sentence(name, reason), f"{fix}; {_sentence('it', reason)}."


def _is_about_form(error: ErrorDetails) -> bool:
    return error["type"].endswith(("_type", "_parsing"))


def _is_stated(error: ErrorDetails, shape: Shape) -> bool:
    """Whether the schema, and so its description, holds the rule that was broken."""
    keywords = ("type",) if _is_about_form(error) else _KEYWORDS.get(error["type"], ())
    return any(keyword in shape.schema for keyword in keywords)


def _sentence(subject: str, reason: str) -> str:
    """A validator may give a predicate, "must be even", or a sentence of its own."""
    if reason.startswith(("must ", "is ")):
        return f"{subject} {reason}"
    return f"{subject} was refused: {reason}"


def _unknown_field(place: _Place) -> tuple[str, str]:
    key = str(place.rest[0])
    what = f"{echo(key)} is not a parameter"
    if place.path:
        what = f"{echo(key)} is not a field of {path_text(place.path)}"
    unused = [name for name in place.shape.fields if value_at(place.given, name) is None]
    if meant := nearest(key, unused):
        return what, f"Rename {echo(key)} to {meant}."
    return what, f"Remove {echo(key)}. {_fields_of(place)}"


def _fields_of(place: _Place) -> str:
    noun = "fields" if place.path else "parameters"
    if not place.shape.fields:
        return f"It takes no {noun}."
    return f"The {noun} are {', '.join(place.shape.fields)}."
