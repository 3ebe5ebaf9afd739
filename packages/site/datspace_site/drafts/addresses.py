"""Knows the addresses and files that lead somewhere only once a draft is published."""

import os
import re
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from datspace_contract.content.site import Site
from datspace_contract.content.work import WORK
from datspace_contract.cv.profile import CV
from datspace_contract.hosting.redirects import Redirects, page_key
from datspace_contract.registry.routes import CONTACT_PATH
from datspace_site.addresses.rules import rules_in_files
from datspace_site.loading.files import is_index
from datspace_site.loading.front_matter import EntryFile
from datspace_site.loading.reading import Reader
from datspace_site.loading.slugs import slugify
from datspace_site.markdown.targets import file_named
from datspace_site.spelling import composed, on_disk

_START = re.compile(r"^(?:https?://[^/]*|\.)?/*")


class DraftAddresses:
    def __init__(
        self, root: Path, site: Site, drafts: list[EntryFile], published: list[EntryFile]
    ) -> None:
        self._root, self._hosts = root.absolute(), {"", *site.domains.values()}
        sources = [file.path for file in drafts]
        sources += [source.parent for source in sources if is_index(source)]
        self._files = {composed(os.path.normpath(source.absolute())) for source in sources}
        # The network answers at these two where no page does.
        self._public = _keys(published) | {"", CV.path, CONTACT_PATH}
        # A list that the menu names is made even if it is empty.
        lists = {"/tags", *(_path(file).rpartition("/")[0] for file in drafts)}
        self._public |= lists & {page_key(link.url) for link in site.menu or []}
        self._keys = _keys(drafts) - self._public
        self._folders = tuple(f"{_path(file)}/" for file in drafts if is_index(file.path))
        # The rules' faults are reported when they are written.
        self._rules = Redirects(stated.rule for stated in rules_in_files(site, Reader(root)))

    def has(self, address: str, source: Path, page_path: str) -> bool:
        """Whether this address, written in `source`, is one of them."""
        try:
            url = urlsplit(address)
        except ValueError:  # The check of links reports it.
            return False
        is_ours = url.scheme in ("", "http", "https") and url.netloc.lower() in self._hosts
        if not (is_ours and url.path):
            return False
        named = file_named(self._root, url.path, source)
        if named and composed(named) in self._files:
            return True
        if named and os.access(on_disk(named), os.F_OK):
            return False
        path = urljoin(page_path, url.path)
        if page_key(path) not in self._public and (rule := self._rules.find(path)):
            path = rule.target.partition("#")[0]
        key = page_key(path).removesuffix(".md")
        if key in self._public or not (key in self._keys or key.startswith(self._folders)):
            return False
        static = f"{self._root}/content/static{page_key(path)}"
        ends = ("", ".html", "/index.html")
        return not any(os.path.isfile(on_disk(static + end)) for end in ends)  # noqa: PTH113


def _path(file: EntryFile) -> str:
    return file.kind.path_of(file.slug)


def _keys(files: list[EntryFile]) -> set[str]:
    """Their pages, their old addresses, and the lists that they are in."""
    paths = set()
    for file in files:
        paths.add(_path(file))
        paths.update(_START.sub("/", alias) for alias in file.front.aliases)
        if not file.front.unlisted:
            lists = [f"/tags/{slugify(tag)}" for tag in file.front.tags]
            paths.update(lists, ["/tags"] if lists else [])
            if file.kind is not WORK:
                paths.add(_path(file).rpartition("/")[0])
    return set(map(page_key, paths))
