"""Finds links in the written pages that lead nowhere on this network."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape
from urllib.parse import unquote, urljoin, urlsplit

from datspace_site.frame import Frame, file_of
from datspace_site.hosting import redirects

# Text is escaped, so a bare `<` opens a tag and a bare quote belongs to an attribute.
_LINK = re.compile(r'<(a|img)\b[^>]*? (?:href|src)="([^"]*)"')
_ID = re.compile(r'<[^>]*? id="([^"]*)"')
_WORKER_ROUTES = re.compile(
    r"/(llms(-full)?\.txt|(openapi|live|ledger)\.json|mcp(/server-card)?"
    r"|(api|ledger|\.well-known)/.+)"
)
# On these a fragment is a frequency, a set of answers or a patch, and not a place in the page.
_INSTRUMENTS = ("/", "/io", "/fm", "/studio")


def broken_links(frame: Frame) -> Iterator[str]:
    """Each broken link, with the content file that its page was made from."""
    site, bundle = frame.site, frame.bundle
    html = {p.path: (frame.out / file_of(p.path)[1:]).read_text("utf-8") for p in frame.pages}
    files = {f"/{file.relative_to(frame.out).as_posix()}" for file in frame.out.rglob("*.*")}
    files |= {source for source, _, _ in redirects(frame)}
    sources = {f"/s/{work.slug}": f"content/stations/{work.slug}.md" for work in bundle.works}
    sources |= {f"/{page.slug}": f"content/pages/{page.slug}.md" for page in bundle.pages}
    # The studio's host may belong to another application, with paths of its own.
    hosts = {domain: band for band, domain in site.domains.items() if band != "studio"}

    @cache
    def ids(path: str) -> set[str]:
        return {"", "top", *map(unescape, _ID.findall(html[path]))}

    def fault(tag: str, address: str) -> str | None:
        url = urlsplit(address)
        if url.scheme or url.netloc:
            if tag == "img":
                return "is a picture on another host, which pages may not load"
            if url.netloc not in hosts:
                return None
        path = unquote(url.path) or "/"
        if url.netloc and path == "/":
            path = f"/{hosts[url.netloc]}"
        path = path if path in html else path.rstrip("/")
        if path not in html:
            return None if path in files or _WORKER_ROUTES.fullmatch(path) else "leads nowhere"
        is_there = path in _INSTRUMENTS or unquote(url.fragment) in ids(path)
        return None if is_there else f"names no heading on {path}"

    for path, text in html.items():
        for tag, link in dict.fromkeys(_LINK.findall(text)):
            try:
                why = fault(tag, urljoin(path, unescape(link)))
            except ValueError:
                why = "is not an address"
            if why:
                yield f"{sources.get(path, path)}: the link {unescape(link)} {why}"
