"""An Astro site's name, address, menu and redirects."""

import posixpath
import re

from datspace_importer.reading.model import OldSite, Redirect
from datspace_importer.reading.paths import suffix
from datspace_importer.reading.source import Source
from datspace_importer.sources.javascript import menu_in, script, string_at

SCRIPTS = (".ts", ".js", ".mjs", ".mts")
_SETTINGS_FILE = re.compile("config|const|site|settings|meta", re.IGNORECASE)


def read_settings(source: Source, file: str, config: str, top: str) -> OldSite:
    source.used.add(file)
    files = [
        name
        for name, path in (source.under(top) | {f: f for f in source.files if "/" not in f}).items()
        if suffix(name) in (*SCRIPTS, ".json", ".yaml") and _SETTINGS_FILE.search(path)
        if not re.search(r"content[./]config|types|pages/|components/|utils/", path)
        if "/" in name or re.match(r"(site|astro-\w+|theme)\.config", name)
    ]
    files.sort(key=lambda name: name.count("/"))
    said = "\n".join(script(source, name) for name in files)
    url = string_at(config, "site") or string_at(said, "site_?url", "website", "url")
    site = OldSite(
        "Astro",
        url=posixpath.join(
            re.sub(r"(?<=\w)/.*", "", url) + "/", string_at(config, "base").strip("/")
        ),
        name=string_at(said, "site_?title", "site_?name") or _site_title(said),
        description=string_at(said, "site_?description", "description", "desc", "subtitle"),
        language=string_at(config, "defaultLocale") or string_at(said, "lang", "locale"),
        author=string_at(said, "author", "author_?name", "full_?name"),
        email=string_at(said, "email"),
        asset_folders=[".", top, f"{top}/assets"],
        output_folders=["dist"],
    )
    site.menu = _menu(source, top, said)
    if found := re.search(r"\bredirects\s*:\s*\{((?:[^{}]|\{[^{}]*\})*)\}", config):
        rules = re.findall(
            r"""["'](/[^"']*)["']\s*:\s*(?:\{[^}]*?destination\s*:\s*)?["']([^"']+)""", found[1]
        )
        for old, new in rules:
            old, new = (re.sub(r"\[(\w+)\]", r":\1", address) for address in (old, new))
            old, new = re.sub(r"\[\.\.\.\w+\]", "*", old), re.sub(r"\[\.\.\.\w+\]", ":splat", new)
            site.redirects.append(Redirect(site.base + old, new, file=file))
    return site


def _site_title(said: str) -> str:
    block = re.search(r"\bsite\w*\b[^\n]*\{[^}]*", said, re.IGNORECASE)
    return string_at(block[0] if block else "", "title", "name") or string_at(said, "title")


def _menu(source: Source, top: str, said: str) -> list[tuple[str, str]]:
    """The menu, from a list in the settings or else from the links in the header's component."""
    headers = [
        source.peek(file)
        for file in source.under(f"{top}/components")
        if re.search(r"/(header|nav|navbar|navigation)\.astro$", file, re.IGNORECASE)
    ]
    return menu_in(said, headers)
