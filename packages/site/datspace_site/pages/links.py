"""Finds links in the written pages that lead nowhere on this network."""

from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote, urlsplit

from datspace_contract.hosting.redirects import Redirects
from datspace_site.addresses.moved import arrives
from datspace_site.addresses.served import Served
from datspace_site.pages.builder import SiteBuilder
from datspace_site.pages.hosting import own_redirects
from datspace_site.pages.scan import is_plain

# On these a fragment is a frequency, a set of answers or a patch, and not a place in the page.
_INSTRUMENTS = ("/", "/io", "/fm", "/studio")


def broken_links(builder: SiteBuilder, served: Served, redirects: Redirects) -> Iterator[str]:
    """Each broken link, with the file that it is in."""
    scans = {path: drawn.scan for path, drawn in builder.drawn.items()}
    redirected = {source for source, _, _ in own_redirects(builder)}
    # The studio's host may belong to another application, with paths of its own.
    hosts = {domain: band for band, domain in builder.site.domains.items() if band != "studio"}
    ours = ("/", *(f"https://{domain}" for domain in hosts))

    def fault(tag: str, address: str) -> str | None:
        if address in scans or address in builder.files:
            return None
        if tag == "a" and is_plain(address) and not address.startswith(ours):
            return None
        try:
            url = urlsplit(address)
        except ValueError:
            return "is not an address"
        if url.scheme or url.netloc:
            if tag == "img":
                if url.scheme == "https" and url.netloc.lower() in builder.site.picture_hosts:
                    return None
                return "is a picture on another host, which pages may not load"
            if url.netloc not in hosts:
                return None
        path = unquote(url.path) or "/"
        if url.netloc and path == "/":
            path = f"/{hosts[url.netloc]}"
        path = path if path in scans else path.rstrip("/")
        if path not in scans:
            is_sound = path in redirected or arrives(url.path, redirects, served)
            return None if is_sound else "leads nowhere"
        is_there = path in _INSTRUMENTS or unquote(url.fragment) in scans[path].ids
        return None if is_there else f"names no heading on {path}"

    every = set().union(*(scan.links.values() for scan in scans.values()))
    faults = {link: why for link in every if (why := fault(*link))}
    if not faults:
        return
    in_theme = cache(builder.templates.place_of)
    in_menu = {item.url for item in builder.site.menu or []}
    for page in builder.pages:
        for (_, link), resolved in scans[page.path].links.items():
            if why := faults.get(resolved):
                source = "content/site.toml" if link in in_menu else page.source or page.path
                where = in_theme(f'"{link}"') or in_theme(f"'{link}'") or source
                yield f"{where}: the link {link} {why}"
