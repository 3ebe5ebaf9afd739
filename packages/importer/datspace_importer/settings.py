"""What the old site's settings become in site.toml, whose other lines and comments stay."""

import re
from typing import Any

import tomlkit

from datspace_contract.content.site import LANGUAGE_PATTERN, MenuItem
from datspace_importer.colours import find_colours
from datspace_importer.entries import plain_words
from datspace_importer.links import Dead, Links
from datspace_importer.reading.source import Source

SITE_FILE = "content/site.toml"


def wanted_settings(links: Links, owner: str) -> dict[str, Any]:
    old, source = links.old, links.source
    language = old.language.replace("_", "-").partition(".")[0]
    kinds = {entry.document.kind for entry in links.layout.public.values()}
    return {
        "name": plain_words(old.name) or owner,
        "description": plain_words(old.description),
        "language": language if re.fullmatch(LANGUAGE_PATTERN, language) else "",
        "markdown": "python" if old.generator == "Pelican" else "",
        # With no works, the dial would be empty.
        "home": "" if "work" in kinds else "profile",
        "colours": find_colours(source, old),
        "menu": _menu(links),
    }


def _menu(links: Links) -> list[dict[str, str]]:
    menu: dict[str, dict[str, str]] = {}
    for label, address in links.old.menu:
        try:
            item = MenuItem(label=plain_words(label), url=links.link(address, None))
            menu.setdefault(item.url, item.model_dump())
        except ValueError as error:
            why = error if isinstance(error, Dead) else "needs a label and a web address"
            links.source.note("the menu", f"{label or address} was left out: it {why}")
    return list(menu.values())


def edited(text: str, wanted: dict[str, Any], source: Source, *, force: bool) -> str:
    """site.toml with the wanted keys. One that the owner has set stays, unless `force`."""
    document = tomlkit.parse(text)
    added = tomlkit.document()
    for key, value in wanted.items():
        there = document.unwrap().get(key)
        if not value or value == there:
            continue
        if there is None:
            added[key] = value
        elif force:
            document[key] = value
        else:
            source.note(SITE_FILE, f"keeps your own {key}; --force takes the old site's")
    return _joined(tomlkit.dumps(document), added.unwrap())


def _joined(text: str, added: dict[str, Any]) -> str:
    """Adds keys. Plain ones go near the top, or they would fall under a commented `[domains]`."""
    tables: dict[str, Any] = {key: added.pop(key) for key in ("colours", "menu") if key in added}
    start = re.search(r"^(?:#.*\n)*(?:bands\b|\[)|\Z", text, re.MULTILINE)
    place = start.start() if start else len(text)
    head = text[:place] if text[:place].endswith("\n") or not added else f"{text[:place]}\n"
    text = head + tomlkit.dumps(added) + text[place:]
    return f"{text.rstrip()}\n\n{tomlkit.dumps(tables)}" if tables else text
