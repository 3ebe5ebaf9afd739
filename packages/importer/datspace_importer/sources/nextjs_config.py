"""A Next.js site's name, address, menu and redirects."""

import re
from typing import Any

from datspace_importer.reading import values
from datspace_importer.reading.model import OldSite, Redirect
from datspace_importer.reading.source import Source
from datspace_importer.sources.javascript import menu_in, plain_data, script, string_at

CONFIGS = tuple(f"next.config.{ending}" for ending in ("js", "mjs", "ts", "cjs", "mts"))
# In the order in which they are believed.
_SETTINGS = (
    r"(src/)?((data|config|lib|app)/)?(site|blog)([.-]?(metadata|config))?\.[cm]?[jt]s",
    r"(src/)?app/layout\.[jt]sx?",
    r"(src/)?((data|config|lib|app)/)?(metadata|config|constants|sitemap|next-s\w+\.config)\.[jt]s",
)
_MENUS = re.compile(r"(?i)(.*/)?(header)?nav(bar|igation|links)?\.[jt]sx?|(.*/)?header\.[jt]sx")
_OBJECT = re.compile(r"""\{(?:"[^"\n]*"|'[^'\n]*'|[^{}"']|\{[^{}]*\})*+\}""")
_REST = re.compile(r":(\w+)[*+]$")


def read_settings(source: Source, file: str | None) -> OldSite:
    config = script(source, file) if file else ""
    files = [
        name
        for pattern in _SETTINGS
        for name in source.files
        if re.fullmatch(pattern, name.lower())
    ]
    said = "\n".join(script(source, name) for name in files)
    said = re.sub(r"<(?!html)[a-zA-Z][^<>]*>", "", said)
    url = string_at(said, "site_?url", "base_?url", "url")
    if stated := re.search(r"""metadataBase\s*:\s*new URL\(\s*["'](http[^"']+)""", said):
        url = stated[1]
    host = re.match(r"https?://[^/]+", url)
    site = OldSite(
        "Next.js",
        url=f"{host[0] if host else ''}{string_at(config, 'basePath')}/",
        name=string_at(said, "site_?title", "default", "title", "site_?name", "name"),
        description=string_at(said, "site_?description", "description"),
        language=string_at(config, "defaultLocale") or string_at(said, "language", "lang"),
        author=string_at(said, "author", "author_?name", "creator"),
        email=string_at(said, "email"),
        static={f"/{path}": name for name, path in source.under("public").items()},
        asset_folders=[".", "public"],
        output_folders=[string_at(config, "distDir") or "out"],
    )
    menus = "\n".join(script(source, name) for name in source.files if _MENUS.fullmatch(name))
    by_address = re.findall(r"""["']([/h][^"']*)["']\s*:\s*\{\s*name\s*:\s*["']([^"']+)""", menus)
    site.menu = menu_in(f"{said}\n{menus}", [menus]) or [(name, to) for to, name in by_address]
    if file:
        source.used.add(file)
        _add_redirects(source, site, file, config)
    if vercel := source.first("vercel.json"):
        for rule in values.items(source.settings(vercel), "redirects"):
            _add_redirect(source, site, vercel, {"permanent": True} | values.table(rule))
    return site


def _add_redirects(source: Source, site: OldSite, file: str, config: str) -> None:
    starts = re.finditer(r"""\{\s*["']?(?:source|destination|permanent)["']?\s*[:,]""", config)
    literals = [found[0] for start in starts if (found := _OBJECT.match(config, start.start()))]
    rules = [text for text in literals if re.search(r"\b(permanent|statusCode)\b", text)]
    for text in rules:
        if rule := plain_data(text):
            _add_redirect(source, site, file, rule)
        else:
            name = string_at(text, "source") or "an address"
            source.note(file, f"the rule for {name} was left out: it is code, which is never run")
    if not rules and re.search(r"\bredirects\b", config):
        source.note(file, "its redirects were left out: they are code, which is never run")
    if re.search(r"\brewrites\b", config):
        source.note(file, "its rewrites were left out")


def _add_redirect(source: Source, site: OldSite, file: str, rule: dict[str, Any]) -> None:
    old, new = values.text(rule, "source"), values.text(rule, "destination")
    if rest := _REST.search(old):
        old, new = old[: rest.start()] + "*", re.sub(rf":{rest[1]}\b[*+]?", ":splat", new)
    if values.get(rule, "has", "missing") or re.search(r"[({?+]|\*.", old):
        source.note(file, f"the rule for {old} was left out: it has conditions or a pattern")
        return
    base = "" if rule.get("basePath") is False else site.base
    status = values.text(rule, "statusCode") or ("308" if rule.get("permanent") else "307")
    new = base + new if new.startswith("/") else new
    site.redirects.append(Redirect(base + old, new, status, file))
