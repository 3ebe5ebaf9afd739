"""The Atom feed (RFC 4287): the newest dated entries, whole."""

import re
from urllib.parse import urljoin
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from selectolax.lexbor import LexborHTMLParser

from datspace_contract.content.dates import start_of
from datspace_contract.content.page import PAGE
from datspace_contract.hosting.feed import BLANK_ORIGIN, FEED_PATH, UNFILLED_FEED_PATH
from datspace_site.loading.items import Item
from datspace_site.markdown.maths.mathml import as_tex
from datspace_site.pages.builder import SiteBuilder
from datspace_site.pages.entries import shows_cover
from datspace_site.pages.lists import newest_first

FEED_SIZE = 30
_ATOM = "http://www.w3.org/2005/Atom"
_ADDRESSES = ("href", "src", "poster", "cite")
# XML 1.0 has no way to write these, not even as references.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CANDIDATE = re.compile(r"(^\s*|,\s+|(?<=\d[wx]),)(\S+?)(?=,?(\s|$))")


def write_feed(builder: SiteBuilder) -> None:
    site, origin = builder.site, builder.origin or BLANK_ORIGIN
    # A page such as /about is not news, even with a date.
    items = newest_first(
        item
        for item in builder.content.listed
        if item.entry.date and item.entry.has_page and item.entry.kind != PAGE.name
    )[:FEED_SIZE]
    changed = max(map(_changed, items), key=start_of, default="1970")
    feed = Element("feed", {"xmlns": _ATOM, "xml:lang": site.language})
    _add(feed, id=_id(builder, "feed"), title=site.name, subtitle=site.description)
    _add(feed, updated=_moment(changed), icon=f"{origin}/favicon.ico")
    _add(SubElement(feed, "author"), name=builder.bundle.profile.basics.name)
    SubElement(feed, "link", rel="self", type="application/atom+xml", href=origin + FEED_PATH)
    SubElement(feed, "link", rel="alternate", type="text/html", href=f"{origin}/")
    feed.extend([_entry(builder, item, origin + item.entry.path) for item in items])
    text = _NOT_XML.sub("", tostring(feed, encoding="unicode"))
    path = FEED_PATH if builder.origin else UNFILLED_FEED_PATH
    builder.write(path, f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n')


def _entry(builder: SiteBuilder, item: Item, url: str) -> Element:
    entry, element = item.entry, Element("entry")
    _add(element, id=_id(builder, entry.id), title=entry.title)
    _add(element, published=_moment(entry.date or ""), updated=_moment(_changed(item)))
    _add(element, summary=entry.summary)
    SubElement(element, "link", rel="alternate", type="text/html", href=url)
    for tag in entry.tags:
        SubElement(element, "category", term=tag)
    html = builder.templates.render(
        "feed_entry.html", {"item": item, "shows_cover": shows_cover(item)}
    )
    SubElement(element, "content", type="html").text = _with_whole_addresses(as_tex(html), url)
    return element


def _add(parent: Element, **texts: str) -> None:
    for name, text in texts.items():
        if text:
            SubElement(parent, name).text = text


def _id(builder: SiteBuilder, name: str) -> str:
    """Not from the address, so that a reader sees nothing as new after a move to a domain."""
    return uuid5(NAMESPACE_URL, f"{builder.bundle.profile.basics.name}\n{name}").urn


def _changed(item: Item) -> str:
    return max(filter(None, (item.entry.date, item.updated)), key=start_of)


def _moment(date: str) -> str:
    return start_of(date).isoformat()


def _with_whole_addresses(html: str, page: str) -> str:
    def whole(address: str) -> str:
        try:
            return urljoin(page, address)
        except ValueError:  # The link checker reports it, with its file.
            return address

    tree = LexborHTMLParser(f"<body>{html}")
    for name in _ADDRESSES:
        for node in tree.css(f"[{name}]"):
            node.attrs[name] = whole(node.attrs[name] or "")
    for node in tree.css("[srcset]"):
        candidates = node.attrs["srcset"] or ""
        node.attrs["srcset"] = _CANDIDATE.sub(lambda found: found[1] + whole(found[2]), candidates)
    body = tree.body.html if tree.body else None
    return (body or "").removeprefix("<body>").removesuffix("</body>").strip()
