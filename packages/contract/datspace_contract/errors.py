"""The one error shape, `{code, message, fix}`, and the wording of a failed validation."""

import difflib
import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from datspace_contract import API_VERSION
from datspace_contract.fields import SLUG_PATTERN
from datspace_contract.schema import schema_of

Code = Literal["invalid_input", "not_found", "rate_limited", "internal"]
M = TypeVar("M", bound=BaseModel)

_STATUS: dict[Code, int] = {
    "invalid_input": 400,
    "not_found": 404,
    "rate_limited": 429,
    "internal": 500,
}
_MAX_ECHO = 40
_MAX_FAULTS = 5


class Problem(Exception):
    """A refusal, raised where it is known and rendered once by each surface."""

    def __init__(
        self,
        code: Code,
        message: str,
        fix: str,
        *,
        status: int | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.code, self.message, self.fix = code, message, fix
        self.status = status or _STATUS[code]
        self.headers = dict(headers or {})

    def envelope(self) -> dict[str, Any]:
        error = {"code": self.code, "message": self.message, "fix": self.fix}
        return {"apiVersion": API_VERSION, "error": error}


def unavailable(message: str, fix: str) -> Problem:
    """A part of the network is missing or down; the caller did nothing wrong."""
    return Problem("internal", message, fix, status=503)


def unexpected() -> Problem:
    return Problem("internal", "The server failed unexpectedly.", "Try again in a few seconds.")


def echo(text: str) -> str:
    """A short, escaped piece of the caller's input, safe to put in a message."""
    quoted = json.dumps(text[:_MAX_ECHO])[1:-1]
    cut = len(text) > _MAX_ECHO or len(quoted) > _MAX_ECHO
    return f'"{quoted[:_MAX_ECHO]}{"..." * cut}"'


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` was most likely meant to be."""
    word, choices = word[:_MAX_ECHO].lower(), list(choices)
    close = difflib.get_close_matches(word, choices, n=1)
    partial = (choice for choice in choices if word and (word in choice or choice in word))
    return close[0] if close else next(partial, None)


def validated(model: type[M], data: Any, subject: str, in_url: Mapping[str, str] = {}) -> M:
    """`data` as a `model`, or a Problem that names each failing field and what it takes.

    `in_url` has the fields that go by another name in a query string.
    """
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        fields = schema_of(model)["properties"]
        faults = [_explain(error, fields, in_url) for error in failure.errors()[:_MAX_FAULTS]]
    message = f"Invalid input for {subject}: {'; '.join(what for what, _ in faults)}."
    raise Problem("invalid_input", message, " ".join(dict.fromkeys(fix for _, fix in faults)))


def _explain(
    error: ErrorDetails, fields: dict[str, Any], in_url: Mapping[str, str]
) -> tuple[str, str]:
    takes = f"The parameters are {', '.join(fields)}." if fields else "It takes no parameters."
    if not error["loc"]:
        if error["type"] == "value_error":
            return str(error["ctx"]["error"]), takes
        return "the input is not an object", f"Send a JSON object. {takes}"
    name = str(error["loc"][0])
    if name not in fields:
        meant = nearest(name, fields)
        fix = f"Rename {echo(name)} to {meant}." if meant else f"Remove {echo(name)}. {takes}"
        return f"{echo(name)} is not a parameter", fix
    also = f" ({in_url[name]} in a URL)" if name in in_url else ""
    wanted = f"Set {name}{also} to {_describe(fields[name])}"
    if error["type"] == "missing" and len(error["loc"]) == 1:
        return f"{name} is missing", f"{wanted}."
    if error["type"] == "value_error":
        return f"{name} {error['ctx']['error']}", f"{wanted}; it {error['ctx']['error']}."
    return f"{name} is not {_describe(fields[name])}", f"{wanted}."


def _describe(schema: dict[str, Any]) -> str:
    if "const" in schema:
        return json.dumps(schema["const"])
    if "enum" in schema:
        return f"one of {', '.join(map(str, schema['enum']))}"
    if schema.get("format") == "email":
        return "an email address, such as name@example.com"
    if schema.get("pattern") == SLUG_PATTERN:
        return "a slug (lower-case letters and digits, joined by single hyphens)"
    if "pattern" in schema:
        return f"text that matches {schema['pattern']}"
    if "maxLength" in schema:
        return f"text of {schema.get('minLength', 0)} to {schema['maxLength']} characters"
    if schema.get("type") == "integer" and "maximum" in schema:
        return f"a whole number from {schema['minimum']} to {schema['maximum']}"
    if schema.get("type") == "array":
        count = f"{schema.get('minItems', 0)} to {schema['maxItems']} " * ("maxItems" in schema)
        return f"a list of {count}items, each {_describe(schema['items'])}"
    if "properties" in schema:
        parts = (f"{key} ({_describe(part)})" for key, part in schema["properties"].items())
        return f"an object with {' and '.join(parts)}"
    return f"a JSON {schema.get('type', 'value')}"
