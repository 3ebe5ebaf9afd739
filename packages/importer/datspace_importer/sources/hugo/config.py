"""Hugo's settings, from the root's file and the `config` folder."""

import posixpath
from typing import Any

from datspace_importer.reading import values
from datspace_importer.reading.globs import fits, is_chosen
from datspace_importer.reading.paths import stem, suffix
from datspace_importer.reading.source import Source

_FORMATS = (".toml", ".yaml", ".yml", ".json")


def config_files(source: Source) -> list[str]:
    """The files that hold settings. Each overrides those before it."""
    root = source.first(*(name + form for name in ("hugo", "config") for form in _FORMATS))
    folders = [*source.under("config/_default"), *source.under("config/production")]
    return [file for file in [root, *folders] if file and suffix(file) in _FORMATS]


def read_config(source: Source) -> dict[str, Any]:
    config: dict[str, Any] = {}
    for file in config_files(source):
        said = source.settings(file)
        key, _, language = stem(file).lower().partition(".")
        if key not in ("hugo", "config"):
            if list(values.table(said)) != [key]:
                said = {key: said}
            if key == "languages" and language:
                said = said[key]
        if language:
            said = {"languages": {language: said}}
        config = merged(config, values.table(said))
    return config


def merged(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    both = {key.lower(): value for key, value in first.items()}
    for key, value in second.items():
        if isinstance(value, dict) and isinstance(both.get(key.lower()), dict):
            value = merged(both[key.lower()], value)
        both[key.lower()] = value
    return both


def matches(target: Any, path: str) -> bool:
    is_live = fits(values.text(target, "environment"), "production")
    return is_live and fits(values.text(target, "path"), f"/{path.lower()}")


def mounts(config: dict[str, Any], target: str) -> list[str]:
    mounts = values.items(config, "module.mounts")
    folders = [values.text(m, "source") for m in mounts if values.text(m, "target") == target]
    return folders or [target]


def is_mounted(config: dict[str, Any], file: str) -> bool:
    """Whether Hugo reads a file: not if the mounts of its folder all leave it out."""
    answers = []
    for mount in values.items(config, "module.mounts"):
        folder = posixpath.normpath(values.text(mount, "source")) + "/"
        if file.startswith(folder):
            globs = values.words(values.items(mount, "files", "includeFiles"))
            globs += [f"!{glob}" for glob in values.items(mount, "excludeFiles")]
            answers.append(is_chosen(globs, file.removeprefix(folder)))
    return any(answers or [True])
