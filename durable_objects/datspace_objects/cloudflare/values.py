"""Values cross as JSON text: the SDK's converters cost more than the rest of a request."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from js.JSON import parse, stringify
from js.Object import fromEntries
from pydantic_core import from_json, to_json
from pyodide.ffi import JsException, JsProxy, jsnull
from workers import env

from datspace_contract.core.errors import Problem, unavailable
from datspace_objects.storage.tables import NEWER_DATA, newer_data


def to_js(value: Any) -> Any:
    if type(value) is int:
        return float(value)  # Pyodide would make the largest safe integer a BigInt
    return value if isinstance(value, str) else parse(to_json(value).decode())


def from_js(value: Any) -> Any:
    if isinstance(value, JsProxy):
        return from_json(stringify(value))
    return None if value is jsnull else value


def headers_of(message: Any) -> dict[str, str]:
    headers: dict[str, str] = from_json(stringify(fromEntries(message.headers)))
    return headers


def binding(name: str) -> Any:
    """Raises AttributeError if there is none. The SDK's own `env` would wrap it."""
    return getattr(env._env, name)


def is_bound(name: str) -> bool:
    return hasattr(env._env, name)


@contextmanager
def reaching(part: str, *failures: type[Exception]) -> Iterator[None]:
    """Turns an error from JavaScript, or one of `failures`, into a 503 that names the part."""
    try:
        yield
    except (JsException, *failures) as error:
        raise down(part, error) from None


def down(part: str, error: BaseException) -> Problem:
    """Logs why a binding failed, and gives the caller's 503."""
    # The last line alone: the rest of a traceback from an object could quote a caller's text.
    cause = str(error).strip().rpartition("\n")[2][:200] or type(error).__name__
    logging.error(f"{part} failed: {cause}")
    if NEWER_DATA in cause:
        return newer_data()
    return unavailable(f"{part} is not answering.", "Try again in a few seconds.")
