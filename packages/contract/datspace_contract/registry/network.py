"""One network: its site, entries, tools and routes. It is built once and passed in."""

import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import replace

from datspace_contract.content.bundle import Bundle
from datspace_contract.content.catalog import Catalog
from datspace_contract.insights import unanswered
from datspace_contract.registry.extension import Registry
from datspace_contract.registry.routes import SEARCH_PATH, SPARE_SEARCH_PATH, Route, RouteTable

_SEARCH_ALIASES = dict.fromkeys([SEARCH_PATH, f"{SEARCH_PATH}/"], SPARE_SEARCH_PATH)


class Network:
    def __init__(
        self, bundle: Bundle, registry: Registry, open_catalog: Callable[[], sqlite3.Connection]
    ) -> None:
        self.bundle, self.site, self.hosts = bundle, bundle.site, bundle.site.hosts
        self.registry = registry
        self.tools, self.kinds = registry.tools, registry.kinds
        self.catalog = Catalog(bundle, registry.kinds, open_catalog)
        told: dict[str, Route] = {}
        if self.site.unanswered:
            told |= self._describe(unanswered.TOOLS, unanswered.IN_A_DESCRIPTION)
        if own := [kind.name for kind in self.kinds.values() if kind.folder in self.site.sections]:
            told |= self._describe(["list_entries"], f"Other kinds here: {', '.join(own)}.")
        routes = (told.get(str(route), route) for route in registry.routes.routes)
        aliases = _SEARCH_ALIASES if bundle.search_path == SEARCH_PATH else {}
        self.routes = RouteTable(routes, registry.routes.deferred, aliases)
        self.scoped_tools = registry.scoped_tools
        self.every_tool = self.tools | self.scoped_tools
        # What a token's scope may hold.
        self.scopes = [*dict.fromkeys(t.scope or t.name for t in self.every_tool.values())]

    def _describe(self, names: Iterable[str], sentence: str) -> dict[str, Route]:
        """Adds to the tools themselves, so that what derives from them says it. Gives routes."""
        routes: dict[str, Route] = {}
        for name in names:
            tool = self.tools[name]
            told = replace(tool, description=f"{tool.description} {sentence}")
            self.tools = self.tools | {name: told}
            routes |= {str(route): route for route in told.routes()}
        return routes
