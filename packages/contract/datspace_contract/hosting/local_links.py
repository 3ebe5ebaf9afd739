"""Keeps a visitor on a local network, whose pages were built with the deployed one's addresses.

`static/frame.js` and `static/snippets.js` do the same in a browser that runs scripts.
"""

import re
from html import escape
from urllib.parse import urlsplit

from datspace_contract.hosting.hosts import UNKNOWN_ORIGIN, Hosts

_LINK = re.compile(r'(<a\b[^>]*? href=")(https://[\w.-]+)([/?#][^"]*)?"')
_SNIPPET = re.compile(r'<figure class="snippet.*?</figure>', re.DOTALL)


def local_address(address: str, hosts: Hosts) -> str:
    """The path that shows on any host what an address on one of the domains shows."""
    url = urlsplit(address)
    if url.netloc not in hosts.domains.values():
        return address
    # Two slashes would begin another host.
    path = "/" + url.path.lstrip("/")
    if path == "/" and (band := hosts.band_at(url.netloc)) != "io":
        path = f"/{band}"
    return url._replace(scheme="", netloc="", path=path).geturl()


def local_page(html: str, hosts: Hosts, origin: str) -> str:
    """With its links, and its lines to copy, naming `origin` in place of the domains."""
    # Browsers resolve *.localhost, but the programs that are given this address may not.
    origin = escape(re.sub(r"//[^.]+\.localhost\b", "//localhost", origin))
    deployed = f"https://{hosts.agents_domain}" if hosts.domains else UNKNOWN_ORIGIN

    def link(found: re.Match[str]) -> str:
        opening, site, rest = found.groups("")
        host = site.removeprefix("https://")
        if host not in hosts.domains.values():
            return found[0]
        return f'{opening}{local_address(site + rest, hosts)}" data-band="{hosts.band_at(host)}"'

    return _LINK.sub(link, _SNIPPET.sub(lambda found: found[0].replace(deployed, origin), html))
