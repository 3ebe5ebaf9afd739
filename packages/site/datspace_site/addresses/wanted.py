"""Finds the addresses that the public site refers to."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from datspace_contract.hosting.redirects import Redirects
from datspace_site.addresses.rules import read_rules
from datspace_site.loading.reading import Reader
from datspace_site.output import File, bytes_of, file_from
from datspace_site.pages.builder import SiteBuilder
from datspace_site.spelling import composed

_TEXTS = (".html", ".htm", ".svg", ".css", ".js", ".mjs", ".json", ".webmanifest", ".xml", ".gltf")
_FILE_NAME = re.compile(r"\.\w{1,12}(?:[?#]|$)")
_VALUES = (r'"([^"\n]++)(?=")', r"'([^'\n]++)(?=')", r"""[(=]([^\s"'()<>]++)""")


def referred_to(
    builder: SiteBuilder, public: Mapping[str, Path], others: Mapping[str, Path]
) -> set[str]:
    """Those of `others` that a page, a rule, the theme or a file of `public` leads to.

    A file that is found may lead to more, as a demo's page does to its script.
    """
    # The rules' faults are reported when they are written.
    stated = read_rules(builder.site, builder.content.items, Reader(builder.root))
    rules = [each.rule for each in stated]
    redirects, hosts = Redirects(rules), {"", *builder.site.domains.values()}
    addresses = {rule.target for rule in rules}
    for drawn in builder.drawn.values():
        addresses.update(drawn.scan.loads, (address for _, address in drawn.scan.links.values()))
    for item in builder.content.items:
        # An extension's kind may name a file in any field. A section says which keys do.
        if item.entry.fields and not (item.work or item.details):
            fields = json.dumps(item.entry.fields, ensure_ascii=False).encode()
            addresses.update(_named_in(f"{item.entry.path}/", fields))
    for name, file in builder.files.items():
        if isinstance(file, bytes) and name.endswith((".css", ".js", ".json")):
            addresses.update(_named_in(name, file))
    found: set[str] = set()
    while addresses or public:
        for name, path in public.items():
            if name.lower().endswith(_TEXTS):
                addresses.update(_named_in(name, file_from(path)))
        names = {name for address in addresses for name in _names_of(address, hosts, redirects)}
        public = {name: others[name] for name in (names & others.keys()) - found}
        found.update(public)
        addresses = set()
    return found


def _names_of(address: str, hosts: set[str], redirects: Redirects) -> Iterator[str]:
    """The files that may answer at an address."""
    with suppress(ValueError):
        url = urlsplit(address)
        if url.netloc in hosts:
            rule = redirects.find(url.path)
            for path in map(composed, map(unquote, (url.path, rule.target if rule else url.path))):
                yield from (path, f"{path}.html", f"{path.rstrip('/')}/index.html")


@lru_cache(maxsize=1024)
def _named_in(name: str, file: File) -> set[str]:
    """Every value in it that could be a file's address, whole or as one of a `srcset`."""
    addresses, source = set(), bytes_of(file).decode(errors="replace")
    for text in {text for pattern in _VALUES for text in re.findall(pattern, source)}:
        for address in filter(_FILE_NAME.search, {text.strip(), *re.split(r"[\s,]+", text)}):
            with suppress(ValueError):
                addresses.add(urljoin(name, address))
    return addresses
