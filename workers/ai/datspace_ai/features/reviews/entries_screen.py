"""The console's Entries: all that is published, each with the way to its file and its reviews."""

from typing import Annotated
from urllib.parse import urlencode

from pydantic import Field

from datspace_ai.web.views import View
from datspace_contract.content.catalog import Catalog
from datspace_contract.content.edit_links import SETTINGS, EditLinks
from datspace_contract.content.entry import MAX_ENTRIES
from datspace_contract.core.model import Model, Whole
from datspace_contract.registry.routes import Route

_TO_A_PAGE = 50


class EntriesQuery(Model):
    q: Annotated[str, Field(max_length=200)] = ""
    start: Annotated[int, Field(ge=0, le=MAX_ENTRIES, strict=True), Whole] = 0


async def entries_screen(query: EntriesQuery, catalog: Catalog) -> View:
    """The Entries screen. `q` is a part of a title or an id."""
    links, sought, end = EditLinks(catalog), query.q.strip().casefold(), query.start + _TO_A_PAGE
    rows = catalog.db.execute("SELECT id, title, path, has_page FROM entries ORDER BY row")
    found = [row for row in rows if sought in f"{row[0]} {row[1]}".casefold()]
    entries = [
        {"id": id, "title": title, "page": has_page and path}
        | {"file": links.file(id), "edit": links.link(id)}
        for id, title, path, has_page in found[query.start : end]
    ]
    values = {
        "entries": entries,
        "q": query.q,
        "more": urlencode({"q": query.q, "start": end}) if found[end:] else "",
        "has_links": bool(links.prefix),
        "edit_settings": links.link(SETTINGS),
    }
    return View("reviews/entries.html", "Entries", values)


ROUTE = Route(
    "GET", "/console/entries", entries_screen, EntriesQuery, access="session", menu="Entries"
)
