"""The edits that a step can make. Each leaves alone a document that already has it.

The document is changed in place: a TOML file's tables, or any other file's list of lines.
Every build tries the needed ones, so tomlkit is imported only when there is something to write.
"""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

from datspace_cli.project.configs.model import classes_after
from datspace_cli.project.starter import installed_pins, limit_namespace


def _inline(value: Any) -> Any:
    import tomlkit

    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(member) for key, member in value.items()})
    return table


def _bind(entries: Any, entry: Mapping[str, Any]) -> Mapping[str, Any]:
    """Adds the entry unless one has its name. Gives the one that is there now."""
    for other in entries:
        if other.get("name") == entry["name"]:
            return dict(other)
    from tomlkit.items import AoT

    if isinstance(entries, AoT):
        entries.append({name: _inline(value) for name, value in entry.items()})
    else:
        entries.append(_inline(entry))
    return entry


def mark_as(document: Any, release: str) -> None:
    document.setdefault("tool", {}).setdefault("datspace", {})["upgraded-to"] = release


def add_flags(document: Any, *flags: str) -> None:
    listed = document.setdefault("compatibility_flags", [])
    listed.extend([flag for flag in flags if flag not in listed])


def add_assets(document: Any) -> None:
    assets = {"directory": "build/site", "binding": "ASSETS"}
    document.setdefault("assets", assets | {"run_worker_first": ["/api/*", "/mcp"]})


def run_worker_first(document: Any, *paths: str) -> None:
    """wrangler refuses a rule that another covers."""
    if not document["assets"].get("run_worker_first"):
        document["assets"]["run_worker_first"] = list(paths)
    elif isinstance(rules := document["assets"]["run_worker_first"], list):
        rules.extend([path for path in paths if not any(fnmatchcase(path, r) for r in rules)])


def watch_folders(document: Any, *folders: str) -> None:
    """A config that watches nothing is left so."""
    build = document.get("build", {})
    if isinstance(build.get("watch_dir"), str):
        build["watch_dir"] = [build["watch_dir"]]
    if "watch_dir" in build:
        watched = [folder.removeprefix("./").rstrip("/") for folder in build["watch_dir"]]
        build["watch_dir"].extend([folder for folder in folders if folder not in watched])


def add_durable_object(document: Any, class_name: str) -> None:
    bindings = document.setdefault("durable_objects", {}).setdefault("bindings", [])
    bound = _bind(bindings, {"name": class_name.upper(), "class_name": class_name})
    if bound.get("script_name") not in (None, document.get("name")):
        return  # Another Worker holds it.
    # wrangler takes `exports` or the older `migrations`, and refuses both together.
    if migrations := document.get("migrations"):
        if class_name not in classes_after(migrations):
            tag = f"add-{class_name}-{len(migrations) + 1}"
            migrations.append({"tag": tag, "new_sqlite_classes": [class_name]})
    elif "storage" not in (exports := document.setdefault("exports", {})).get(class_name, {}):
        exports[class_name] = _inline({"type": "durable-object", "storage": "sqlite"})


def add_rate_limit(document: Any, binding: str, digit: int, per_minute: int) -> None:
    """`digit` ends the namespace id, and differs for each of a network's limits."""
    namespace = limit_namespace(document.get("name", "").removesuffix("-ai"))
    simple = {"limit": per_minute, "period": 60}
    entry = {"name": binding, "namespace_id": f"{namespace}{digit}", "simple": simple}
    _bind(document.setdefault("ratelimits", []), entry)


def pin(document: Any, *packages: str) -> None:
    """Adds each at this release's version, or moves its exact pin there. A range is left alone."""
    listed, pins = document.get("project", {}).get("dependencies"), installed_pins()
    for package in packages if isinstance(listed, list) else ():
        named = re.compile(rf"{package}(?![\w.-])( *== *[\w.]+(?= *(;|$)))?", re.IGNORECASE)
        found = {at: match for at, line in enumerate(listed) if (match := named.match(line))}
        if not found:
            listed.append(pins[package])
        for at, match in found.items():
            if match[1] and match[0].replace(" ", "").lower() != pins[package]:
                listed[at] = pins[package] + listed[at][match.end() :]


def add_line(lines: list[str], line: str) -> None:
    if line not in map(str.rstrip, lines):
        lines.append(line)
