"""What answers at an address of the built site."""

from functools import cache
from urllib.parse import quote

from datspace_contract.hosting.redirects import TABLE_PATH, page_key
from datspace_contract.protocols.discovery import FULL_TEXT_PATH
from datspace_contract.registry.routes import CONTACT_PATH, RouteTable
from datspace_site.feeds.atom import feed_paths
from datspace_site.pages.builder import SiteBuilder


def is_route(routes: RouteTable, path: str) -> bool:
    """Whether the ai Worker answers this path itself, so that no file or rule is asked."""
    return bool(routes.at(path) or routes.fallback(path))


def make_way_for_routes(builder: SiteBuilder) -> None:
    """A file is served before the Worker is asked, so it would hide an extension's route."""
    for route in builder.network.routes.routes:
        if route.path != CONTACT_PATH:  # That route gives way to a page.
            builder.files.pop(route.path, None)
            builder.files.pop(f"{route.path}.html", None)


class Served:
    """Names are compared here: a file system may take /A.png for /a.png, and Cloudflare not."""

    def __init__(self, builder: SiteBuilder) -> None:
        self.routes = builder.network.routes
        self.keys: set[str] = set()
        self._files: set[str] = set()
        self._folders: set[str] = set()
        for name in (*builder.files, FULL_TEXT_PATH, *feed_paths(builder.site), TABLE_PATH):
            self.add(name)

    def add(self, name: str) -> None:
        self._files.add(name)
        self.keys.add(_key_of(name))
        self._folders.update(_folders_of(name))

    def has_file(self, path: str) -> bool:
        """Cloudflare leads `/a/` and `/a.html` to the page at `/a`."""
        return page_key(path) in self.keys

    def answers(self, path: str) -> bool:
        """Whether a visitor finds something at this percent-encoded path."""
        return self.has_file(path) or self.routes.answers(path.rstrip("/"))

    def is_taken(self, path: str) -> bool:
        return self.has_file(path) or is_route(self.routes, path.rstrip("/") or "/")

    def has_room_for(self, name: str) -> bool:
        """Whether a file of this name would neither hide anything nor be hidden."""
        is_blocked = name in self._folders or not self._files.isdisjoint(_folders_of(name))
        return not is_blocked and not self.is_taken(quote(name))


# These two are kept from one build of `datspace dev` to the next.
@cache
def _key_of(name: str) -> str:
    return page_key(quote(name))


@cache
def _folders_of(name: str) -> list[str]:
    parts = name.split("/")
    return ["/".join(parts[:end]) for end in range(2, len(parts))]
