"""What can be read from JavaScript without running it: strings, literals and lists of links."""

import json
import re
from typing import Any

import pyjson5

from datspace_importer.reading.source import Source

_STRING = r"""(?:"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`([^`$]*)`)"""
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?\*/)", re.DOTALL)
_MENU = re.compile(
    r"\b\w*(?:nav|menu|header)\w*\b[^\n]*?[=:]\s*\[(.*?)\]", re.DOTALL | re.IGNORECASE
)
_TEMPLATE = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|`([^`$]*)`""")


def script(source: Source, file: str) -> str:
    """A file less its comments."""
    return _COMMENT.sub(lambda found: "" if found[4] else found[0], source.peek(file))


def string_at(text: str, *names: str) -> str:
    """The first string that one of these names is set to."""
    for name in names:
        pattern = rf"""(?<![\w.]){name}["']?\s*(?::\s*string\s*)?[:=]\s*{_STRING}"""
        if found := re.search(pattern, text, re.IGNORECASE):
            return re.sub(r"\\(.)", r"\1", "".join(found.groups("")))
    return ""


def plain_data(code: str) -> Any:
    """The literal that some code starts with, or None if any of it would have to be run."""
    code = _TEMPLATE.sub(lambda found: found[1] or json.dumps(found[2]), code)
    try:
        return pyjson5.decode(code, some=True)
    except pyjson5.Json5Exception:
        return None


def menu_in(said: str, headers: list[str]) -> list[tuple[str, str]]:
    lists = _MENU.findall(said) + [
        found for header in headers for found in re.findall(r"=\s*\[(.*?)\]", header, re.DOTALL)
    ]
    for entries in lists:
        menu = []
        for entry in re.findall(r"\{[^{}]*\}", entries):
            label = string_at(entry, "label", "title", "name", "text")
            if label and (address := string_at(entry, "href", "path", "url", "link")):
                menu.append((label, address))
        if menu:
            return menu
    link = re.compile(r"""<\w+[^<>]*\shref=["'](/[^"']*)["'][^<>]*>\s*([^<>{}]*\w)\s*<""")
    return [(label, address) for header in headers for address, label in link.findall(header)]
