"""Parses YAML, TOML and JSON within limits of size and depth, for the build and the importer."""

import json
import re
import tomllib
from collections.abc import Callable
from typing import Any, TypeVar

import yaml

T = TypeVar("T")

MAX_FILE_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_VALUES = 20_000
MAX_KEYS = 1_000
_TOO_DEEP = f"is nested too deeply; the limit is {MAX_DEPTH} levels"
_TOO_MANY = f"is over the limit of {MAX_VALUES:,} keys and values"
# An unclosed string runs to its end, so that no text is scanned twice.
_TOML_TEXT = re.compile(
    r""""{3}(?:\\.|[^\\"]|"(?!""))*+"{0,5}|'{3}(?:[^']|'(?!''))*+'{0,5}"""
    r"""|"(?:\\.|[^\\"\n])*+"?|'[^'\n]*+'?|#[^\n]*""",
    re.DOTALL,
)
_TOML_DEEP_KEY = re.compile(rf"(?:\.[\w \t-]*+){{{MAX_DEPTH}}}")


def bounded(value: T) -> T:
    """The parsed value, if it is within the limits. An alias counts as all that it stands for."""
    level: list[Any] = [value]
    values = characters = 0
    for _ in range(MAX_DEPTH + 1):
        below: list[Any] = []
        for item in level:
            if isinstance(item, dict):
                if len(item) > MAX_KEYS:
                    raise ValueError(f"is over the limit of {MAX_KEYS:,} keys side by side")
                below += [*item, *item.values()]
            elif isinstance(item, list):
                below += item
            elif isinstance(item, str):
                characters += len(item)
            if values + len(below) > MAX_VALUES:
                raise ValueError(_TOO_MANY)
        if characters > MAX_FILE_BYTES:
            raise ValueError(f"is over the limit of {MAX_FILE_BYTES:,} characters, with aliases")
        if not below:
            return value
        level, values = below, values + len(below)
    raise ValueError(_TOO_DEEP)


class BoundedLoader(yaml.BaseLoader):
    """Every scalar is text. It stops at the limits while it reads, as reading is slow."""

    values = 0

    def fetch_flow_collection_start(self, token: Any) -> None:
        # The scanner looks ahead, at a cost that grows with the square of the depth.
        if self.flow_level >= MAX_DEPTH:
            raise RecursionError
        super().fetch_flow_collection_start(token)

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.values += 1
        if self.values > MAX_VALUES:
            raise ValueError(_TOO_MANY)
        return super().compose_node(parent, index)


def _load(parser: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    try:
        return bounded(parser(*arguments, **options))
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except OverflowError:
        raise ValueError("has a \\U escape that is no character") from None


def load_yaml(text: str, loader: type[BoundedLoader] = BoundedLoader) -> Any:
    """Plain values, each scalar as text. Raises ValueError past the limits, or YAMLError."""
    return _load(yaml.load, text, loader)


def load_json(text: str, **options: Any) -> Any:
    """Plain values. Raises ValueError."""
    return _load(json.loads, text, **options)


def load_json_at(text: str, start: int) -> tuple[Any, int]:
    """The value that begins at `start`, and where it ends. Raises ValueError."""
    value, end = _load(lambda: list(json.JSONDecoder().raw_decode(text, start)))
    return value, end


def load_toml(text: str) -> Any:
    """Plain values, dates among them. Raises ValueError."""
    # tomllib's cost grows with the square of a key's dots, and it has no place to stop it.
    syntax = _TOML_TEXT.sub("", text)
    if sum(map(syntax.count, "=,.[")) > 3 * MAX_VALUES:
        raise ValueError(_TOO_MANY)
    if _TOML_DEEP_KEY.search(syntax):
        raise ValueError(_TOO_DEEP)
    return _load(tomllib.loads, text)
