"""Reads content files into models, collecting every problem with its file and field."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from datspace_contract.content.site import (
    CATALOGUE_PATTERN,
    COLOUR_PATTERN,
    LANGUAGE_PATTERN,
    LOCAL_PATH_PATTERN,
)
from datspace_contract.core.errors import echo, nearest
from datspace_contract.core.model import DOMAIN_PATTERN, EMAIL_PATTERN, SLUG_PATTERN
from datspace_contract.core.schema import schema_of
from datspace_contract.core.validation import errors_in, value_at
from datspace_contract.core.wording import path_text, reason_for
from datspace_site.loading.bounded import (
    MAX_FILE_BYTES,
    BoundedLoader,
    load_json,
    load_toml,
    load_yaml,
)

T = TypeVar("T")

_FRONT_MATTER = re.compile(
    r"\s*(?P<mark>(?P<dashes>---)|\+\+\+)(?P<form>yaml|toml|json)?[ \t]*\n"
    r"(?P<front>.*?)^(?:(?P=mark)|(?(dashes)\.\.\.|(?!)))[ \t]*$\n?",
    re.DOTALL | re.MULTILINE,
)
_TITLE = re.compile(r"\s*# +(\S.*)")
_HASH_IN_TEXT = re.compile(r"[ \t]+#+[^\s#]")
_PATTERNS = {
    COLOUR_PATTERN: "must be a colour in hex, such as #0a7c72",
    LANGUAGE_PATTERN: "must be a language's code, such as en or pt-BR",
    LOCAL_PATH_PATTERN: "must be a path such as /about",
    CATALOGUE_PATTERN: "must be one to five capital letters",
    SLUG_PATTERN: "must be lower-case letters and digits, joined by single hyphens",
    EMAIL_PATTERN: "must be an email address, such as name@example.com",
    DOMAIN_PATTERN: "must be a bare lower-case domain, such as example.com",
}


class ContentError(Exception):
    def __init__(self, problems: list[str], warnings: Sequence[str] = ()) -> None:
        count = "1 problem" if len(problems) == 1 else f"{len(problems)} problems"
        # A misspelt key is a warning, and is often why another is missing.
        files = {problem.partition(":")[0] for problem in problems}
        related = [f"(warning) {w}" for w in warnings if w.partition(":")[0] in files]
        super().__init__("\n  ".join([f"The content has {count}:", *problems, *related]))
        self.problems = problems


def _unique(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    if twice := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
        raise ValueError(f"{twice[0]}: is given twice")
    return dict(pairs)


def _without_blanks(fields: dict[str, Any]) -> dict[str, Any]:
    """A key left as "" is absent, as an empty one is in YAML."""
    return {key: None if value == "" else value for key, value in fields.items()}


class _TextLoader(BoundedLoader):
    """Leaves scalars as typed, so `title: 1973` and `future: no` stay text. Models convert."""

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        if not node.tag.startswith("tag:yaml.org,2002:") or "python" in node.tag:
            line = node.start_mark.line + 1
            raise ValueError(f"line {line}: YAML takes a word after ! for a tag; quote this text")
        return super().construct_object(node, deep)

    def construct_scalar(self, node: Any) -> Any:
        end = node.end_mark
        if node.style is None and _HASH_IN_TEXT.match(end.buffer, end.pointer):
            raise ValueError(f"line {end.line + 1}: YAML drops all from ` #` on; quote this text")
        if node.style is None and node.value in ("", "~", "null"):
            return None
        return super().construct_scalar(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        super().construct_mapping(node, deep)
        return _unique(self.construct_pairs(node, deep))


def parse_yaml(text: str) -> Any:
    return load_yaml(text, _TextLoader)


def parse_json(text: str) -> Any:
    return load_json(text, object_pairs_hook=lambda pairs: _without_blanks(_unique(pairs)))


def parse_toml(text: str) -> Any:
    return _without_blanks(load_toml(text))


@dataclass(frozen=True)
class Document:
    front: dict[Any, Any]
    body: str
    # The line of the file on which the body starts.
    first_line: int
    # The heading that was taken from the body to be the title.
    heading: str | None = None


def split_front_matter(text: str, parse: Callable[[str, str], Any]) -> tuple[dict[Any, Any], int]:
    """The front matter and where it ends, which is 0 if there is none. Raises ValueError.

    `parse` is given its text, and the suffix that a file of its format would have.
    """
    found = _FRONT_MATTER.match(text)
    if not found:
        return {}, 0
    # Padded, so that the parser's line numbers are the file's.
    padded = "\n" * text.count("\n", 0, found.start("front")) + found["front"]
    front = parse(padded, "." + (found["form"] or ("yaml" if found["dashes"] else "toml"))) or {}
    if not isinstance(front, dict):
        raise ValueError("the front matter must be lines of `key: value`")
    return front, found.end()


def parse_markdown(text: str) -> Document:
    """Front matter in YAML or TOML. A first heading stands in for a title that it lacks."""
    front, end = split_front_matter(text, _parse_front_matter)
    has_title = any(str(key).lower() == "title" for key in front)
    heading = None if has_title else _TITLE.match(text, end)
    if heading:
        front["title"], end = heading[1], heading.end()
    elif not end:
        raise ValueError("must start with front matter between two lines of --- or +++")
    rest = text[end:]
    start = end + len(rest) - len(rest.lstrip())
    first_line = text.count("\n", 0, start) + 1
    return Document(front, rest.strip(), first_line, heading[1] if heading else None)


def _parse_front_matter(text: str, suffix: str) -> Any:
    return _as_typed(_PARSERS[suffix](text)) if suffix in _PARSERS else parse_yaml(text)


def _as_typed(value: Any) -> Any:
    """TOML's numbers and dates as text, which is how YAML's are read."""
    if isinstance(value, dict):
        return {key: _as_typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_typed, value))
    if isinstance(value, bool):
        return str(value).lower()
    return None if value is None else str(value)


_PARSERS: dict[str, Callable[[str], Any]] = {".json": parse_json, ".toml": parse_toml}


class Reader:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.problems: list[str] = []
        self.warnings: list[str] = []

    def report(self, path: Path, problem: str) -> None:
        self.problems.append(f"{path.relative_to(self.root).as_posix()}: {problem}")

    def warn(self, path: Path, warning: str) -> None:
        self.warnings.append(f"{path.relative_to(self.root).as_posix()}: {warning}")

    def warn_of_key(self, path: Path, key: str, known: Iterable[str]) -> None:
        by_lower_case = {name.lower(): name for name in known}
        meant = nearest(key.rpartition(".")[2], by_lower_case)
        hint = f"; did you mean {by_lower_case[meant]}?" if meant else ""
        self.warn(path, f"{key}: is not a known key{hint}")

    def parse(self, path: Path, parser: Callable[[str], Any] | None = None) -> Any:
        """The file's plain values, or None with the reason reported."""
        try:
            if path.stat().st_size > MAX_FILE_BYTES:
                raise ValueError(f"is over the limit of {MAX_FILE_BYTES:,} bytes")
            text = path.read_text("utf-8-sig")
            parser = parser or _PARSERS.get(path.suffix.lower(), parse_yaml)
            parsed = parser(text) if text.strip() else None
            if parsed is None:
                raise ValueError("is empty")
            return parsed
        except OSError as error:
            self.report(path, f"cannot be read ({error.strerror})")
        except UnicodeDecodeError as error:
            self.report(path, f"is not UTF-8 (byte {error.start}); save it as UTF-8")
        except json.JSONDecodeError as error:
            self.report(path, f"line {error.lineno}: is not valid JSON ({error.msg})")
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            hint = "indent with spaces, and quote text that holds `: ` or starts with a sign"
            self.report(path, f"line {line}: {error.problem}; {hint}")
        except (ValueError, yaml.YAMLError) as error:
            self.report(path, str(error))
        return None

    def check(self, path: Path, shape: type[T], data: Any, *, lenient: bool = False) -> T | None:
        """Parsed values as a `shape`, or None with each fault reported.

        If `lenient`, a key that is not known is only a warning.
        """
        if data is None:
            return None
        try:
            checked: T = _adapter(shape).validate_python(data)  # type: ignore[arg-type]
            return checked
        except ValidationError as failure:
            unknown = [e["loc"] for e in errors_in(failure) if e["type"] == "extra_forbidden"]
            if lenient and unknown:
                return self.check(path, shape, self._without(path, shape, data, unknown))
            # A union fails once for each of its members.
            faults: dict[str, list[str]] = {}
            for error in errors_in(failure):
                faults.setdefault(_field(error, data), []).append(_fault(error))
            for field, reasons in faults.items():
                reason = ", or ".join(dict.fromkeys(reasons))
                self.report(path, f"{field}: {reason}" if field else reason)
            return None

    def read(self, path: Path, shape: type[T], *, lenient: bool = False) -> T | None:
        return self.check(path, shape, self.parse(path), lenient=lenient)

    def _without(self, path: Path, shape: Any, data: Any, places: list[tuple[Any, ...]]) -> Any:
        data = deepcopy(data)
        for *parents, key in places:
            table, schema = data, schema_of(shape)
            for parent in parents:
                table = value_at(table, parent)
                schema = schema.get("properties", {}).get(parent) or schema.get("items", {})
            if isinstance(table, dict) and key in table:
                del table[key]
                self.warn_of_key(path, path_text([*parents, key]), schema.get("properties", ()))
        return data


_adapter = cache(TypeAdapter)


def _field(error: ErrorDetails, given: Any) -> str:
    """The path in the file. pydantic's own also has a label for each union that it passes."""
    path: list[str | int] = []
    for number, key in enumerate(error["loc"], 1):
        is_missing = error["type"] == "missing" and number == len(error["loc"])
        is_key = isinstance(given, dict) and key in given
        if not path or is_missing or is_key or isinstance(key, int):
            path.append(key)
            given = value_at(given, key)
    return path_text(path)


def _fault(error: ErrorDetails) -> str:
    match error["type"], error.get("ctx", {}):
        case "missing", _:
            return "is missing or empty"
        case "string_pattern_mismatch", {"pattern": pattern} if pattern in _PATTERNS:
            return _PATTERNS[pattern]
        case "float_parsing", _:
            return f"must be a plain number with a decimal point, not {echo(str(error['input']))}"
    return reason_for(error)
