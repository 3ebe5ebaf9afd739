"""The paths that a network has whatever is imported into it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from datspace_contract.content.section import Section
from datspace_contract.registry.routes import SEARCH_PATH, first_segment
from datspace_importer.papers.sections import FOLDERS
from datspace_importer.reading.lists import (
    CV,
    FEED,
    HOME,
    POSTS,
    TAGS,
    WORKS,
    page_numbers,
    tag_page,
)
from datspace_importer.reading.model import Document
from datspace_importer.reading.paths import key_of
from datspace_site.addresses.served import is_route
from datspace_site.loading.extensions import SITE_SEGMENTS, load_registry
from datspace_site.pages.lists import PAGE_SIZE

LISTS = {"work": WORKS, "post": POSTS} | {kind: f"/{name}/" for kind, name in FOLDERS.items()}
# The network makes its own file for each of these purposes.
OUR_FILES = (
    *("/index.html", "/404.html", "/sitemap.xml", "/resume.json", "/llms.txt"),
    *("/llms-full.txt", "/_headers", "/_redirects", FEED),
)


class NetworkPaths:
    def __init__(self, root: Path, sections: Mapping[str, Section], *, has_resume: bool) -> None:
        self.has_resume = has_resume
        registry, _ = load_registry(root, sections)
        self._routes = registry.routes
        self._segments = SITE_SEGMENTS | registry.routes.first_segments | {"posts", "tags"}
        self._segments |= {first_segment(kind.path) for kind in registry.kinds.values()}

    def reserves(self, kind: str, slug: str) -> bool:
        if kind != "page":
            return slug in ("index", "page")
        # With no resume.json, the owner's own page is the better CV.
        return self.has_resume if slug == "cv" else slug in self._segments

    def answers(self, path: str) -> bool:
        is_page = path.lstrip("/") in SITE_SEGMENTS - {"assets", "media"}
        return is_page or path in OUR_FILES or bool(self._routes.at(path))

    def may_serve(self, path: str) -> bool:
        return not (self.answers(key_of(path)) or is_route(self._routes, path))

    def pages(self, published: Sequence[Document]) -> set[str]:
        """The lists that the network has once it holds these."""
        sizes = Counter(tag_page(tag) for document in published for tag in document.tags)
        pages = {HOME, WORKS, CV, FEED, SEARCH_PATH} | ({TAGS} if sizes else set())
        sizes.update(LISTS[document.kind] for document in published if document.kind in LISTS)
        for path, size in sizes.items():
            later = (f"{path.rstrip('/')}/page/{n}" for n in page_numbers(size, PAGE_SIZE))
            pages.update([path, *later])
        return pages
