"""A Jekyll site's menu, from where common themes keep it."""

import re
from typing import Any

from datspace_importer.markup.snippets import file_address
from datspace_importer.reading import values
from datspace_importer.reading.model import OldSite
from datspace_importer.reading.paths import rooted
from datspace_importer.reading.source import Source


def menu_of(source: Source, site: OldSite) -> list[tuple[str, str]]:
    config = site.params
    names = [f"_data/{n}.{s}" for n in ("navigation", "menu", "nav") for s in ("yml", "yaml")]
    said = values.get(config, "navigation", "navbar-links", "nav", "menu", "nav_links")
    if not said and (file := source.first(*names)):
        said = source.settings(file)
        said = values.get(said, "main", "header") or said
    if isinstance(said, dict):
        return [(k, _from_root(values.line(v))) for k, v in said.items() if isinstance(v, str)]
    if entries := values.items(said):
        return [_menu_item(entry) for entry in entries]
    by_file = {d.file: d for d in site.documents if d.kind == "page"}
    listed = values.words(config, "header_pages", "minima.nav_pages")
    pages = [by_file[file] for file in listed if file in by_file]
    if not pages:
        pages = [d for d in by_file.values() if values.flag(d.front, "nav") or d.section == "tabs"]
        pages.sort(key=lambda page: values.number(page.front, "nav_order", "order"))
    if not pages and "minima" in values.text(config, "theme", "remote_theme"):
        pages = [page for page in by_file.values() if values.text(page.front, "title")]
    return [(values.text(p.front, "title") or p.name.title(), file_address(p.file)) for p in pages]


def _menu_item(entry: Any) -> tuple[str, str]:
    label = values.text(entry, "title", "name", "label", "text")
    return label, _from_root(values.text(entry, "url", "link", "href"))


def _from_root(address: str) -> str:
    return address if not address or re.match(r"\w+:|//", address) else rooted(address)
