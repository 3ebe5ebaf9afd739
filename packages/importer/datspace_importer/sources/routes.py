"""What Astro and Next.js share: files whose paths are addresses, with parameters in brackets."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable

from datspace_contract.registry.routes import SEARCH_PATH
from datspace_importer.holding import read_marks
from datspace_importer.markup.mdx import convert_components, imports_in
from datspace_importer.markup.other_formats import from_html
from datspace_importer.markup.tidy import replace_embeds
from datspace_importer.reading.body import Body
from datspace_importer.reading.lists import HOME, POSTS, TAGS, list_for, page_numbers, tag_page
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import rooted
from datspace_importer.sources.javascript import string_at
from datspace_site.loading.slugs import slugify

PARAMETER = re.compile(r"\[+(?:\.\.\.)?(\w+)\]+")
_TERMS = ("tag", "tags", "category", "categories")
# The smallest that themes use, so that no page of a list is missed.
_PAGE_SIZE = 4


def has_slug(route: str) -> bool:
    """Whether a route makes a page for each entry."""
    names = PARAMETER.findall(route)
    return bool(names) and not set(names) & {"page", *_TERMS}


def is_list(route: str) -> bool:
    return list_for(route) in (POSTS, TAGS, SEARCH_PATH)


def filled(route: str, document: Document, name: str) -> str:
    moment = document.moment
    known = {"year": f"{moment:%Y}", "month": f"{moment:%m}", "day": f"{moment:%d}"}
    known |= {"lang": "", "locale": ""}
    return rooted(PARAMETER.sub(lambda found: known.get(found[1], name), route))


def page_of(body: Body, code: str, route: str, address: str) -> Document:
    """A page of a template's plain text. `code` has its imports and its title."""
    front = {"title": string_at(code, "title").partition(" | ")[0]}
    body.indent_is_code = False
    replace_embeds(body)
    convert_components(body, imports_in(code))
    from_html(body)
    document = Document(body.file, front, body, name=posixpath.basename(route), address=address)
    read_marks(document)
    return document


def add_lists(site: OldSite, route: str, address_of: Callable[[str], str]) -> None:
    """The addresses of a route that lists tags, or pages of entries."""
    names = PARAMETER.findall(route)
    shown = [d for d in site.documents if d.kind != "page" and not d.is_draft]
    lists = {route: (list_for(route), len(shown))} if names == ["page"] else {}
    if term := next((name for name in names if name in _TERMS), None):
        blank = re.sub(rf"\[(\.\.\.)?{term}\]", "{}", route)
        for tag, count in Counter(tag for d in shown for tag in d.tags).items():
            for spelling in (tag, tag.lower(), slugify(tag)):
                lists[blank.replace("{}", spelling)] = tag_page(tag), count
    for pattern, (target, count) in lists.items():
        first = "" if "[...page]" in pattern else "1"
        for number in [first, *map(str, page_numbers(count, _PAGE_SIZE))]:
            address = address_of(rooted(PARAMETER.sub(number, pattern)))
            site.lists[address] = POSTS if number and target == HOME else target
