"""Chooses the search page's address: /search, unless the owner has something there."""

from collections.abc import Sequence
from pathlib import Path

from datspace_contract.content.site import Site
from datspace_contract.hosting.redirects import Redirects, page_key
from datspace_contract.registry.extension import Registry
from datspace_contract.registry.routes import SEARCH_PATH, SPARE_SEARCH_PATH
from datspace_site.addresses.rules import read_rules
from datspace_site.loading.items import Item
from datspace_site.loading.reading import Reader

_FILES = ("search", "search.html", "search/index.html")


def search_path(root: Path, site: Site, items: Sequence[Item], registry: Registry) -> str:
    paths, routes = {item.entry.path for item in items}, registry.routes
    is_taken = (
        SEARCH_PATH in paths
        # The list of a kind's entries.
        or any(kind.path == f"{SEARCH_PATH}/{{slug}}" for kind in registry.kinds.values())
        or any(
            routes.at(path) or routes.fallback(path) for path in (SEARCH_PATH, f"{SEARCH_PATH}/")
        )
        or any((root / "content" / "static" / name).is_file() for name in _FILES)
        or _is_redirected(root, site, items, paths)
    )
    return SPARE_SEARCH_PATH if is_taken else SEARCH_PATH


def _is_redirected(root: Path, site: Site, items: Sequence[Item], paths: set[str]) -> bool:
    """A rule for any address, such as `/:slug`, counts only if it leads this one to an entry."""
    aliased = [item for item in items if any("search" in alias for alias in item.aliases)]
    # What is wrong with a rule is told when the rules are written.
    rules = Redirects(stated.rule for stated in read_rules(site, aliased, Reader(root)))
    rule = rules.find(SEARCH_PATH)
    if rule is None or page_key(rule.target) in (SEARCH_PATH, SPARE_SEARCH_PATH):
        return False
    return rule.source.startswith(SEARCH_PATH) or page_key(rule.target) in paths
