"""Our kinds and lists, and which of them an old section or list is most like."""

import math
import posixpath
from collections.abc import Iterator
from typing import Literal

from datspace_contract.hosting.feed import FEED_PATH
from datspace_contract.registry.routes import SEARCH_PATH
from datspace_site.loading.slugs import slugify

Kind = Literal["work", "post", "page", "paper", "talk"]
HOME, WORKS, POSTS, FEED, CV = "/", "/index/", "/posts/", FEED_PATH, "/cv"
TAGS, SITEMAP = "/tags/", "/sitemap.xml"

_WORK_SECTIONS = {
    *("project", "projects", "work", "works", "portfolio", "showcase", "case-studies"),
    *("side-projects", "creations", "projekte", "projets", "proyectos", "projetos", "progetti"),
}
_POST_SECTIONS = {
    *("post", "posts", "blog", "blogs", "article", "articles", "writing", "writings", "note"),
    *("notes", "news", "essays", "journal", "til", "archive", "archives", "year-archive"),
}
_PAGE_SECTIONS = {"", "page", "pages", "about", "docs", "legal"}


def kind_of(section: str, *, is_dated: bool) -> Kind:
    name = slugify(section)
    if name in _WORK_SECTIONS:
        return "work"
    if name in _POST_SECTIONS or (is_dated and name not in _PAGE_SECTIONS):
        return "post"
    return "page"


def list_for(address: str) -> str:
    """Our page that is most like an old list, by its name."""
    for part in address.split("/"):
        name = slugify(posixpath.splitext(part)[0])
        if name in ("cv", "resume"):
            return CV
        if name == "search":
            return SEARCH_PATH
        if name in ("tags", "categories", "topics"):
            return TAGS
        if name in _WORK_SECTIONS | _POST_SECTIONS:
            return WORKS if name in _WORK_SECTIONS else POSTS
    return HOME


def tag_page(tag: str) -> str:
    return f"/tags/{slugify(tag)}"


def page_numbers(count: int, size: int) -> Iterator[int]:
    """The pages of a list after its first. A size of 0 puts everything on one."""
    if size > 0:
        yield from range(2, math.ceil(count / size) + 1)
