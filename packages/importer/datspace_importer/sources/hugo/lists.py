"""The addresses of the lists and feeds that Hugo made: the home page's, sections' and tags'."""

from collections import Counter

from datspace_contract.content.dates import start_of
from datspace_importer.reading import stated, values
from datspace_importer.reading.lists import (
    FEED,
    HOME,
    POSTS,
    SITEMAP,
    TAGS,
    WORKS,
    kind_of,
    page_numbers,
    tag_page,
)
from datspace_importer.reading.paths import is_within, rooted
from datspace_importer.sources.hugo.pages import Language
from datspace_importer.sources.hugo.permalinks import expand, path_of, pattern_for


def add_lists(language: Language) -> None:
    pages = [p for p in language.pages.values() if p.document.is_public and not p.is_list]
    _add_list(language, f"{language.prefix}/", HOME, len(pages), POSTS)
    if language.codes:
        language.site.lists |= {
            f"/{language.code}/": HOME,
            f"/{language.code}/sitemap.xml": SITEMAP,
        }
    sections = {p.document.section for p in pages} | {
        path
        for path, page in language.pages.items()
        if page.is_list and path not in language.closed
    }
    for section in sorted(sections - {""}):
        members = [p.document for p in pages if is_within(p.path, section)]
        kinds = {member.kind for member in members}
        kinds.add(kind_of(section.partition("/")[0], is_dated=False))
        target = WORKS if "work" in kinds else POSTS if "post" in kinds else HOME
        if section in language.pages:
            address = language.pages[section].document.address
        else:
            address = _list_address(language, "section", section, section)
        taxonomy, _, term = section.partition("/")
        if taxonomy in language.taxonomies:
            target = tag_page(term) if term else TAGS
        _add_list(language, address, target, len(members), target)
    for taxonomy in language.taxonomies:
        fronts = (stated.bare(page.document.front) for page in pages)
        terms = Counter(term for front in fronts for term in values.words(front, taxonomy))
        address = _list_address(language, "taxonomy", taxonomy, taxonomy)
        _add_list(language, address, TAGS, len(terms), TAGS)
        for term, count in terms.items():
            address = _list_address(language, "term", f"{taxonomy}/{term}", term)
            _add_list(language, address, tag_page(term), count, tag_page(term))


def _list_address(language: Language, kind: str, path: str, title: str) -> str:
    address = path_of(path, language.config)
    if pattern := pattern_for(language.config, kind, path):
        names = {"title": title, "slug": title, "filename": title}
        address = expand(pattern, language.config, names, path.split("/")[:1], start_of(None))
    return rooted(f"{language.prefix}/{address}/")


def _add_list(language: Language, address: str, target: str, count: int, later: str) -> None:
    lists, config = language.site.lists, language.config
    lists[address] = target
    feed = values.text(config, "outputFormats.rss.baseName") or "index"
    lists[f"{address}{feed}.xml"] = FEED
    for name, form in values.table(config, "outputFormats").items():
        if "atom" in f"{name} {values.text(form, 'mediaType')}".lower():
            lists[f"{address}{values.text(form, 'baseName') or 'index'}.xml"] = FEED
    word = values.text(config, "pagination.path", "paginatePath") or "page"
    size = values.number(config, "pagination.pagerSize", "paginate") or 10
    is_ugly = values.flag(config, "uglyURLs")
    if is_ugly and address != HOME:
        lists[f"{address.rstrip('/')}.html"] = target
    for number in (1, *page_numbers(count, size)):
        ending = ".html" if is_ugly else "/"
        lists[f"{address}{word}/{number}{ending}"] = target if number == 1 else later
