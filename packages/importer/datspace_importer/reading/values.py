"""Reads settings and front matter, whose keys come in any case and whose values in any shape.

A value that one of these gives counts as used. Those in a table or list do when they are read.
"""

from typing import Any

from datspace_importer.reading.stated import NOTHING, Stated


def get(values: Any, *paths: str) -> Any:
    """The first value that is there. A path is keys joined by dots; with none, it is `values`."""
    for path in paths:
        found = values
        for key in path.lower().split("."):
            pairs = found.items() if isinstance(found, dict) else ()
            found = next((value for name, value in pairs if str(name).lower() == key), None)
            if found is None:
                break
        if found not in NOTHING:
            return _used(found)
    return None if paths else _used(values)


def _used(value: Any) -> Any:
    if isinstance(value, Stated):
        value.is_used = True
        return value.value
    return value


def text(values: Any, *paths: str) -> str:
    """The first value that is text or a number, on one line."""
    for path in paths:
        if found := line(get(values, path)):
            return found
    return ""


def line(value: Any) -> str:
    value = _used(value)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    return " ".join(str(value).split())


def flag(values: Any, *paths: str) -> bool | None:
    said = str(get(values, *paths)).lower()
    return {"true": True, "yes": True, "false": False, "no": False}.get(said)


def number(values: Any, *paths: str) -> int:
    said = text(values, *paths)
    return int(said) if said.removeprefix("-").isdecimal() and len(said) < 10 else 0


def table(values: Any, *paths: str) -> dict[str, Any]:
    value = get(values, *paths)
    return {str(k): v for k, v in value.items()} if isinstance(value, dict) else {}


def items(values: Any, *paths: str) -> list[Any]:
    value = get(values, *paths)
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value in NOTHING else [value]


def words(values: Any, *paths: str, separator: str | None = ",") -> list[str]:
    """A list of text, or one text that is split."""
    value = get(values, *paths)
    parts = value.split(separator) if isinstance(value, str) else items(value)
    return [word for word in map(line, parts) if word not in NOTHING]
