"""The kinds of edit that a step can make. Each leaves alone a text that already has it."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import tomlkit
from tomlkit.items import AoT

from datspace_cli.project.starter import installed_pins, limit_namespace

# From a file's text to its new text, both with \n for line ends.
Edit = Callable[[str], str]


class Conflict(Exception):
    """The owner has changed what the edit would change. The message says what to do by hand."""


def _in_toml(change: Callable[[Any], None]) -> Edit:
    def edit(text: str) -> str:
        document = tomlkit.parse(text)
        change(document)
        return document.as_string()

    return edit


def _parent(document: Any, path: str) -> tuple[Any, str]:
    """The table that holds a dotted path, made if need be, and the path's last key."""
    *tables, key = path.split(".")
    for name in tables:
        document = document.setdefault(name, {})
    return document, key


def _inline(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(member) for key, member in value.items()})
    return table


def _bind(document: Any, path: str, entry: Mapping[str, Any]) -> None:
    table, key = _parent(document, path)
    entries, identity = table.setdefault(key, []), "name" if "name" in entry else "binding"
    if entry[identity] in [other.get(identity) for other in entries]:
        return
    if isinstance(entries, AoT):
        entries.append({name: _inline(value) for name, value in entry.items()})
    else:
        entries.append(_inline(entry))


def set_key(path: str, value: str) -> Edit:
    def change(document: Any) -> None:
        table, key = _parent(document, path)
        if table.get(key) != value:
            table[key] = value

    return _in_toml(change)


def add_flags(*flags: str) -> Edit:
    def change(document: Any) -> None:
        listed = document.setdefault("compatibility_flags", [])
        listed.extend([flag for flag in flags if flag not in listed])

    return _in_toml(change)


def watch_folders(*folders: str) -> Edit:
    """A config that watches nothing is left so."""

    def change(document: Any) -> None:
        build = document.get("build", {})
        if isinstance(build.get("watch_dir"), str):
            build["watch_dir"] = [build["watch_dir"]]
        if "watch_dir" in build:
            watched = [folder.removeprefix("./").rstrip("/") for folder in build["watch_dir"]]
            build["watch_dir"].extend([folder for folder in folders if folder not in watched])

    return _in_toml(change)


def add_durable_object(binding: str, class_name: str) -> Edit:
    def change(document: Any) -> None:
        _bind(document, "durable_objects.bindings", {"name": binding, "class_name": class_name})
        # wrangler takes `exports` or the older `migrations`, and refuses both together.
        if migrations := document.get("migrations"):
            if not any(class_name in step.get("new_sqlite_classes", []) for step in migrations):
                migrations.append({"tag": f"add-{class_name}", "new_sqlite_classes": [class_name]})
        elif class_name not in (exports := document.setdefault("exports", {})):
            exports[class_name] = _inline({"type": "durable-object", "storage": "sqlite"})

    return _in_toml(change)


def add_rate_limit(binding: str, digit: int, per_minute: int) -> Edit:
    """`digit` ends the namespace id, and differs for each of a network's limits."""

    def change(document: Any) -> None:
        namespace = limit_namespace(document.get("name", "").removesuffix("-ai"))
        simple = {"limit": per_minute, "period": 60}
        entry = {"name": binding, "namespace_id": f"{namespace}{digit}", "simple": simple}
        _bind(document, "ratelimits", entry)

    return _in_toml(change)


def follow_pins(*packages: str) -> Edit:
    """Moves exact pins to the versions that this release runs on. A range is the owner's own."""

    def change(document: Any) -> None:
        listed, pins = document.get("project", {}).get("dependencies", []), installed_pins()
        for index, requirement in enumerate(listed):
            found = re.match(r"([\w-]+) *== *[\w.]+(?= *(;|$))", requirement)
            if found and found[1] in packages and found[0] != pins[found[1]]:
                listed[index] = pins[found[1]] + requirement[found.end() :]

    return _in_toml(change)


def add_pin(package: str) -> Edit:
    def change(document: Any) -> None:
        listed = document.get("project", {}).get("dependencies")
        if listed is not None and not any(re.match(rf"{package}\b", line) for line in listed):
            listed.append(installed_pins()[package])

    return _in_toml(change)


def add_line(line: str) -> Edit:
    def edit(text: str) -> str:
        lines = text.splitlines()
        return text if line in map(str.rstrip, lines) else "\n".join([*lines, line, ""])

    return edit


def replace_text(old: str, new: str) -> Edit:
    """A three-way merge of one passage, for the workflow: `old` is as the last release wrote it."""

    def edit(text: str) -> str:
        if new in text:
            return text
        if text.count(old) != 1:
            raise Conflict(f"where datspace init wrote\n{old}\nit now writes\n{new}")
        return text.replace(old, new)

    return edit
