"""The index, each kind's list and each tag's, in pages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from datspace_contract.content.dates import start_of
from datspace_contract.content.entry import Kind
from datspace_contract.content.work import WORK
from datspace_contract.hosting.feed import FEED_PATH
from datspace_contract.hosting.labels import Labels
from datspace_contract.protocols.discovery import entry_line
from datspace_site.cv.page import person
from datspace_site.loading.items import Item
from datspace_site.loading.reading import Reader
from datspace_site.loading.slugs import slugify
from datspace_site.pages.builder import SiteBuilder
from datspace_site.pages.masthead import home_title, index_title

PAGE_SIZE = 20
STYLE = "io/pages.css"
_INDEX, _TAGS = "/index/", "/tags/"
# Of each kind that has a list of its own.
_SHOWN_ON_INDEX = 5


@dataclass(frozen=True)
class Sheet:
    """One page of a list, counted from 1."""

    rows: list[Item]
    number: int
    count: int
    first_path: str

    @property
    def path(self) -> str:
        return self.path_of(self.number)

    def path_of(self, number: int) -> str:
        return self.first_path if number == 1 else f"{self.first_path.rstrip('/')}/page/{number}"

    def titled(self, title: str, labels: Labels) -> str:
        if self.number == 1:
            return title
        return labels.gettext("%(title)s, page %(number)s", title=title, number=self.number)


@dataclass(frozen=True)
class Section:
    """What the index shows of a kind other than works."""

    title: str
    rows: list[Item]
    total: int
    path: str | None


def list_path(kind: Kind) -> str | None:
    """The folder that its entries stand in. The index is the list of works."""
    folder = kind.path.rpartition("/")[0]
    return f"{folder}/" if folder and kind is not WORK else None


@cache
def tag_path(tag: str) -> str:
    return _TAGS + slugify(tag)


def by_kind(builder: SiteBuilder, items: list[Item]) -> dict[Kind, list[Item]]:
    kinds = builder.network.kinds
    groups: dict[Kind, list[Item]] = {kind: [] for kind in kinds.values()}
    for item in items:
        if item.entry.has_page:
            groups[kinds[item.entry.kind]].append(item)
    return groups


def newest_first(items: Iterable[Item]) -> list[Item]:
    """Those with no date come last, in the order that they had."""
    return sorted(items, key=lambda item: start_of(item.entry.date), reverse=True)


def write_index(builder: SiteBuilder) -> None:
    site, owner = builder.site, builder.bundle.profile.basics.name
    _ = builder.labels.gettext
    groups = by_kind(builder, builder.content.listed)
    works = sorted(newest_first(groups.pop(WORK)), key=lambda item: not item.is_featured)
    sections = []
    for kind, items in groups.items():
        if items:
            path = list_path(kind)
            rows = items[:_SHOWN_ON_INDEX] if path else items
            sections.append(Section(_(kind.title), rows, len(items), path))
    title = index_title(builder.content, builder.labels)
    about = _("Everything here by %(name)s.", name=owner)
    for sheet in _sheets(_INDEX, works):
        is_first = sheet.number == 1
        is_home = is_first and site.home == "index"
        for path in (sheet.path, "/") if is_home else (sheet.path,):
            builder.page(
                path,
                "index.html",
                title=home_title(builder.bundle)
                if is_home
                else sheet.titled(title, builder.labels),
                description=site.description if is_home else about,
                glyph=builder.own_glyph if is_home else "index",
                style=STYLE,
                markdown=_index_markdown(builder) if path == _INDEX else None,
                sheet=sheet,
                sections=sections if is_first else [],
                has_tags=_has_tags(builder),
                person=person(builder.bundle) if is_home else None,
            )


def write_lists(builder: SiteBuilder) -> None:
    _, owner = builder.labels.gettext, builder.bundle.profile.basics.name
    # A menu may name a list whose entries are all drafts, and a section's feed names its list.
    in_menu = {f"{link.url.rstrip('/')}/" for link in builder.site.menu or []}
    wanted = in_menu | {f"/{folder}/" for folder in builder.site.sections}
    # An empty list gives way to the owner's page of its name.
    wanted -= {f"{item.entry.path}/" for item in builder.content.items}
    lists: dict[str, tuple[str, list[Item]]] = {}
    for kind, items in by_kind(builder, builder.content.listed).items():
        if (path := list_path(kind)) and (items or path in wanted):
            lists.setdefault(path, (_(kind.title), []))[1].extend(items)
    for path, (title, items) in lists.items():
        about = _("%(title)s by %(name)s, newest first.", title=title, name=owner)
        _write_list(builder, path, title, newest_first(items), about)
    tags: dict[str, tuple[str, list[Item]]] = {}
    for item in newest_first(item for item in builder.content.listed if item.entry.has_page):
        for tag in item.entry.tags:
            tags.setdefault(tag_path(tag), (tag, []))[1].append(item)
    for path, (tag, items) in tags.items():
        about = _("Everything tagged %(tag)s, newest first.", tag=tag)
        _write_list(builder, path, tag, items, about)
    if tags or _TAGS in wanted:
        builder.page(
            _TAGS,
            "tags.html",
            title=_("Tags"),
            description=_("Every subject, and how many entries have it."),
            style=STYLE,
            tags=[(tag, path, len(items)) for path, (tag, items) in sorted(tags.items())],
        )


def warn_of_namesakes(builder: SiteBuilder, reader: Reader) -> None:
    """A page such as pages/posts.md keeps its address, one slash away from a list's."""
    paths = {page.path for page in builder.pages}
    for item in builder.content.items:
        if f"{item.entry.path}/" in paths:
            path = item.entry.path
            fix = "rename it, or delete it and its address leads to the list"
            reader.warn(item.source, f"keeps {path}, and a list is at {path}/; {fix}")


def _write_list(builder: SiteBuilder, path: str, title: str, items: list[Item], about: str) -> None:
    is_tag, has_tags = path.startswith(_TAGS), _has_tags(builder)
    folder = path.strip("/")
    for sheet in _sheets(path, items):
        builder.page(
            sheet.path,
            "list.html",
            title=sheet.titled(title, builder.labels),
            description=about,
            glyph=path.split("/")[1],
            style=STYLE,
            sheet=sheet,
            own_feed=f"/{folder}{FEED_PATH}" if folder in builder.site.sections else None,
            is_tag=is_tag,
            has_tags=has_tags,
        )


def _sheets(path: str, items: list[Item]) -> Iterator[Sheet]:
    starts = range(0, max(len(items), 1), PAGE_SIZE)
    for number, start in enumerate(starts, 1):
        yield Sheet(items[start : start + PAGE_SIZE], number, len(starts), path)


def _has_tags(builder: SiteBuilder) -> bool:
    return any(item.entry.tags and item.entry.has_page for item in builder.content.listed)


def _index_markdown(builder: SiteBuilder) -> str:
    entries = [item.entry for item in builder.content.listed if item.entry.has_page]
    lines = [f"# {builder.site.name}", "", builder.site.description, ""]
    lines += [entry_line(entry, f"{entry.path}.md") for entry in entries]
    return "\n".join(lines) + "\n"
