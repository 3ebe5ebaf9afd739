"""What one page refers to, and the places in it that a link can name."""

import re
from dataclasses import dataclass
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

_ADDRESS_IN = {"a": "href", "img": "src"}
_LOADED_BY = ("href", "src", "srcset", "poster", "data", "content")
_LOADERS = "[href]:not(a), [src]:not(img), [srcset], [poster], [data], meta[content*='/']"
_PLAIN = re.compile(r"(https://[\w.-]+)?(/[\w-][\w.-]*)*/?", re.ASCII)

Link = tuple[str, str]  # A tag and an address.


@dataclass(frozen=True)
class Scan:
    # From each link as it is written, to the same from the root.
    links: dict[Link, Link]
    ids: set[str]
    # The addresses of all else that it loads, such as a video or a stylesheet.
    loads: set[str]


def scan(html: bytes, path: str) -> Scan:
    tree = LexborHTMLParser(html)
    ids, links = {node.id or "" for node in tree.css("[id]")} | {"", "top"}, {}
    for node in tree.css("a[href], img[src]"):
        tag = node.tag or ""
        address = node.attrs.get(_ADDRESS_IN[tag]) or ""
        # A link to a place on this page is sound whatever the other pages hold.
        if not (tag == "a" and address.startswith("#") and address[1:] in ids):
            links[tag, address] = tag, _joined(path, address)
    loads: set[str] = set()
    for node in tree.css(_LOADERS):
        for name, value in node.attributes.items():
            if value and name in _LOADED_BY:
                given = value.replace(",", " ").split() if name == "srcset" else [value]
                loads.update(_joined(path, address) for address in given)
    return Scan(links, ids, loads)


def is_plain(address: str) -> bool:
    """Whether it is whole or from the root, and needs no parsing, as is so of nearly all."""
    return bool(address and _PLAIN.fullmatch(address))


def _joined(path: str, address: str) -> str:
    # A query has no part in where a link leads.
    if "#" not in address and is_plain(bare := address.partition("?")[0]):
        return bare
    try:
        return urljoin(path, address)
    except ValueError:  # The link check reports it.
        return address
