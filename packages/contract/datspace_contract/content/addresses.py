"""Finds the entry that an agent means: by its id, its path, or any address that we gave out."""

import re
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, unquote, urlsplit

from datspace_contract.content import catalog_file
from datspace_contract.content.entry import Entry
from datspace_contract.core.errors import Problem, echo
from datspace_contract.cv.profile import CV
from datspace_contract.hosting.hosts import HostKind, host_of

if TYPE_CHECKING:
    from datspace_contract.content.catalog import Catalog

# Where the CV is served besides its page.
_OF_THE_CV = ("/api/profile", "/resume.json")
_PART = re.compile(r"(.+)~([1-9][0-9]{0,5})", re.DOTALL)


def locate(catalog: "Catalog", address: str, origin: str) -> tuple[Entry, int]:
    """The entry, and the number of the part that was named. Raises a not_found."""
    name, part = _local(catalog, address.strip(), origin), 1
    if found := _PART.fullmatch(name):
        name, part = found[1], int(found[2])
    return _by_path(catalog, name) or _by_id(catalog, name), part


def _local(catalog: "Catalog", address: str, origin: str) -> str:
    """An id or a path, without host, query or fragment."""
    if not address.lower().startswith(("/", "http://", "https://")):
        return address
    try:
        url = urlsplit(address)
    except ValueError:
        return address
    host = url.hostname
    is_foreign = host and catalog.bundle.site.hosts.kind(host) is HostKind.FOREIGN
    if is_foreign and url.netloc.lower() != origin.partition("//")[2]:
        fix = f"Give an id from search or list_entries, or an address on {host_of(origin)}."
        raise Problem("not_found", f"{echo(url.netloc)} is not a host of this site.", fix)
    if url.path.startswith("/api/") and (ids := parse_qs(url.query).get("id")):
        return ids[0]
    return unquote(url.path)


def _by_path(catalog: "Catalog", name: str) -> Entry | None:
    if "/" not in name:
        return None
    path = "/" + name.strip("/").removesuffix(".md").removesuffix(".html")
    if path in _OF_THE_CV:
        return catalog.entry(CV.name)
    return catalog_file.entry_where(catalog.db, "path = ? OR resource = ?", path, f"{path}.md")


def _by_id(catalog: "Catalog", name: str) -> Entry:
    """A bare slug, as `hits` and list_stations give, is a work's before it is another's."""
    entry = catalog_file.entry_where(catalog.db, "id = ?", name)
    entry = entry or catalog_file.entry_where(
        catalog.db, "slug = ? AND NOT is_unlisted ORDER BY row", name
    )
    return entry or catalog.entry(name)
