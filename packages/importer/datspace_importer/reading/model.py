"""What a generator's module finds. Addresses are paths from the site's base, not yet quoted."""

import datetime
import math
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import unquote, urlsplit

from datspace_contract.content.dates import start_of
from datspace_contract.hosting.feed import FEED_PATH
from datspace_importer.reading.body import Body
from datspace_site.loading.slugs import slugify

Kind = Literal["work", "post", "page"]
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


@dataclass(eq=False)
class Document:
    file: str
    front: dict[str, Any]
    body: Body
    kind: Kind = "page"
    # What its slug is made from, and the folder that tells it from another of that name.
    name: str = ""
    section: str = ""
    # Where it was published, if anywhere, and the other addresses that led there.
    address: str = ""
    aliases: list[str] = field(default_factory=list)
    date: str | None = None
    is_draft: bool = False
    # The key that kept it out of the old site's lists.
    unlisted_by: str = ""
    tags: list[str] = field(default_factory=list)
    # The files that were published beside it, each with its path from there.
    beside: dict[str, str] = field(default_factory=dict)
    # Files that are served, by address, only if it is published.
    static: dict[str, str] = field(default_factory=dict)
    # Translations share an identity, and all but the site's own language name theirs.
    identity: str = ""
    language: str = ""

    @property
    def moment(self) -> datetime.datetime:
        return start_of(self.date)

    @property
    def is_public(self) -> bool:
        return not self.is_draft and self.moment <= datetime.datetime.now(datetime.UTC)

    def hold(self, why: str) -> None:
        """Makes it a draft, and reports that unless it was one."""
        if not self.is_draft:
            self.body.source.hold(self.file, f"became a draft: {why}")
        self.is_draft = True


@dataclass(frozen=True)
class Redirect:
    source: str
    target: str
    status: str = "301"
    # The file and line that asked for it, if one did.
    file: str = ""
    line: int = 0


@dataclass
class OldSite:
    generator: str
    # The whole address of its home page.
    url: str = ""
    name: str = ""
    description: str = ""
    language: str = ""
    author: str = ""
    email: str = ""
    # As JSON Resume has them.
    jobs: list[dict[str, str]] = field(default_factory=list)
    menu: list[tuple[str, str]] = field(default_factory=list)
    # The settings in which to look for colours and for the owner's accounts.
    params: dict[str, Any] = field(default_factory=dict)
    documents: list[Document] = field(default_factory=list)
    # Each file that was served as it is, by address.
    static: dict[str, str] = field(default_factory=dict)
    # The pages that the generator made up, such as lists and feeds, each with our nearest.
    lists: dict[str, str] = field(default_factory=dict)
    redirects: list[Redirect] = field(default_factory=list)
    # Folders in which a picture's path may start.
    asset_folders: list[str] = field(default_factory=list)
    # Folders that the generator writes. The first holds the built site.
    output_folders: list[str] = field(default_factory=list)

    @property
    def base(self) -> str:
        """`/blog` for a site that lived below that path, and otherwise empty."""
        return unquote(urlsplit(self.url).path).rstrip("/")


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


def rooted(address: str) -> str:
    """With one slash at the start and none doubled, and with `..` worked out."""
    path = posixpath.normpath("/" + address.lstrip("/"))
    return f"{path}/" if address.endswith("/") and path != "/" else path
