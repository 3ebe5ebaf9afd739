"""Settings that a site keeps in JavaScript. The literals are read, and nothing is run."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from datspace_importer.reading import stated, values
from datspace_importer.reading.dates import shown_in, zone_named
from datspace_importer.reading.model import OldSite
from datspace_importer.reading.source import Source
from datspace_importer.reading.time_limit import time_limit

_SETTINGS_FILE = re.compile(
    r"(\.eleventy|(astro[\w-]*|eleventy|quartz|next|site|theme)\.config"
    r"|(src/)?((_?data|config|lib)/)?(config|consts|constants|settings|site[\w.-]*|metadata))"
    r"\.[cm]?[jt]s",
    re.IGNORECASE,
)
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|[\w$.]+|[=!]=+|=>|\S)""",
    re.DOTALL,
)
_DEEPEST = 30
# The readers take these from the text.
_READ = ("site", "base", "srcDir", "publicDir", "build.format", "redirects", "dir", "basePath")


def add_script_settings(source: Source, old: OldSite) -> None:
    """Tracks the settings, of which those that the reader took are used, and adds to `params`."""
    if old.generator in ("Hugo", "Jekyll", "Pelican"):
        return
    taken = {old.name, old.description, old.language, old.author, old.email, old.url.rstrip("/")}
    taken.update(text.rstrip("/") for item in old.menu for text in item)
    for file in filter(_SETTINGS_FILE.fullmatch, source.files):
        with time_limit(file, source.files[file].stat().st_size):
            said = _table(filter(None, _TOKEN.findall(source.peek(file))), 0)
        if not any(stated.leaves(said := source.track(file, said))):
            continue
        source.used.add(file)
        for leaf in stated.leaves(said):
            leaf.is_used = leaf.rstrip("/") in taken
        if posixpath.basename(file).startswith(("astro.", "next.", "eleventy.", ".eleventy")):
            for table in (said, *said.values()):
                stated.use([values.get(table, key) for key in _READ])
            continue
        # Such as `SITE` in AstroPaper, and `siteMetadata`.
        own = [values.table(v) for k, v in said.items() if re.search("site|meta|config", k, re.I)]
        own += [values.table(table, "site") for table in own]
        for table in (*own, said):
            old.params = table | old.params
    if old.generator == "Markdown":
        _describe(old)
    # YAML's times are in UTC, and a theme that names a zone shows them in that.
    if name := values.text(old.params, "timezone"):
        zone = zone_named(source, name)
        for document in old.documents:
            own_name = values.text(document.front, "timezone")
            if document.date and "T" in document.date:
                shown = zone_named(source, own_name) if own_name else zone
                document.date = shown_in(shown, document.date)


def _describe(old: OldSite) -> None:
    """Eleventy has no such settings of its own, and sites keep them in a data file."""
    old.name = old.name or values.text(old.params, "title")
    old.description = old.description or values.text(old.params, "description")
    old.language = old.language or values.text(old.params, "language", "lang")
    old.author = old.author or values.text(old.params, "author.name", "author")
    old.url = old.url or values.text(old.params, "url")


def _table(tokens: Iterator[str], depth: int) -> dict[str, Any]:
    """What is given to each name, up to the closing brace. Code between is passed over."""
    table: dict[str, Any] = {}
    name = last = ""
    for token in tokens:
        if token == "}" and depth:
            break
        if last == ":" and name and not depth and token == "{":
            _table(tokens, 1)  # A type, which its value follows.
        elif last in (":", "=") and name and (value := _value(token, tokens, depth)) is not None:
            table[name], name = value, ""
        elif token == "{" and depth < _DEEPEST:
            inner = _table(tokens, depth + 1)
            table |= {name: inner} if name and depth else inner
        elif token in (",", ";", "export", "const", "let"):
            name = ""
        elif token in (":", "=") and not name and re.fullmatch(r"""[\w$]+|["'].*""", last):
            name = last.strip("\"'")
            # Its value may be code, which has only a name to report.
            table.setdefault(name, ["code"] if depth else None)
        last = token
    return table


def _value(token: str, tokens: Iterator[str], depth: int) -> Any:
    if token[0] in "\"'`" and len(token) > 1 and "${" not in token:
        return re.sub(r"\\(.)", r"\1", token[1:-1])
    if token in ("true", "false") or token[0].isdigit():
        return token
    if token == "{" and depth < _DEEPEST:
        return _table(tokens, depth + 1)
    if token == "[" and depth < _DEEPEST:
        items = []
        for inner in tokens:
            if inner == "]":
                break
            items.append(_value(inner, tokens, depth + 1))
        return [item for item in items if item is not None] or None
    return None
