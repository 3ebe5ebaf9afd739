"""The old site's built output: its addresses, and what each of them held."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit

from datspace_contract.hosting.redirects import page_key
from datspace_importer.comparing.pages import Page, read_page
from datspace_importer.errors import CannotImport
from datspace_importer.reading.paths import HTML, PICTURES, key_of, suffix
from datspace_site.addresses.files import MAX_FILE_BYTES

_USUAL_FOLDERS = ("public", "_site", "dist", "output", "out", "docs")
_HOST_FILES = ("/CNAME", "/_redirects", "/_headers", "/404.html", "/404/index.html")
_THEME_FILES = re.compile(
    r"\.(css|s[ac]ss|less|[cm]?js|map|wasm|woff2?|[ot]tf|eot|ico|webmanifest)$"
    r"|^/(theme|_astro|_next|pagefind)/|/(manifest\.json|browserconfig\.xml)$"
    # A picture that Hugo scaled.
    r"|_hu_?[0-9a-f]{8,}[^/]*$"
)


class OldOutput:
    """Addresses are not quoted, and begin with the path that the site lived below."""

    def __init__(self, folder: Path) -> None:
        files = dict(_files(folder))
        if not _is_built(files):
            inner = [name for name in _USUAL_FOLDERS if f"/{name}/index.html" in files]
            advice = f"Try {folder / inner[0]}." if inner else "Build the old site first."
            raise CannotImport(f"{folder} is not a built site with an index.html. {advice}")
        pages = {name: _page(path) for name, path in files.items() if _is_page(path)}
        self.base, self._hosts = _base_of(pages["/index.html"], files)
        self.files = {self._address(name): path for name, path in files.items()}
        self.pages = {self._address(name): page for name, page in pages.items()}
        self._by_key = {key_of(address): address for address in self.files}

    def _address(self, name: str) -> str:
        return self.base + re.sub(r"(?<=/)index\.html$", "", name)

    def is_own(self, link: str) -> bool:
        try:
            url = urlsplit(link)
        except ValueError:
            return False
        return url.netloc in self._hosts if url.netloc else not url.scheme

    def find(self, link: str, page: str) -> str | None:
        """The address that a link on a page led to, if the site had it."""
        if not self.is_own(link):
            return None
        return self._by_key.get(page_key(urljoin(quote(page), urlsplit(link).path)))

    def theme_files(self) -> set[str]:
        """Styles, scripts and fonts, and the pictures that no page's content shows or links to."""
        shown = {
            self.find(link, address)
            for address, page in self.pages.items()
            for link in (*page.pictures, *page.links)
        }
        return {
            address
            for address in self.files
            if _THEME_FILES.search(address.removeprefix(self.base))
            or (suffix(address) in PICTURES and address not in shown)
        }


def _files(folder: Path) -> Iterator[tuple[str, Path]]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if f[0] != "." or f == ".well-known")
        for path in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            name = os.fsencode(path.relative_to(folder).as_posix()).decode(errors="replace")
            if path.is_file() and not path.is_symlink() and f"/{name}" not in _HOST_FILES:
                yield f"/{name}", path


def _is_built(files: dict[str, Path]) -> bool:
    """A Jekyll site's source has an index.html too."""
    return "/index.html" in files and "/_config.yml" not in files


def _is_page(path: Path) -> bool:
    if path.suffix:
        return path.suffix.lower() in HTML
    with path.open("rb") as file:
        return b"<html" in file.read(1024).lower()


def _page(path: Path) -> Page:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise CannotImport(f"{path} is over 25 MiB, which is the limit for a page.")
    return read_page(path.read_bytes())


def _base_of(home: Page, files: dict[str, Path]) -> tuple[str, set[str]]:
    """The path and hosts of the site, from what the home page puts before the names of files."""
    keys = {key_of(name) for name in files} - {""}
    votes: list[tuple[str, str]] = []
    for address in set(home.addresses):
        with suppress(ValueError):
            url = urlsplit(address)
            path = urljoin("/", url.path)
            cuts = (n for n, sign in enumerate(path) if sign == "/" and page_key(path[n:]) in keys)
            if (cut := next(cuts, None)) is not None:
                votes.append((unquote(path[:cut]).rstrip("/"), url.netloc))
    counts = Counter(base for base, _ in votes)
    base = min(counts, key=lambda base: (-counts[base], len(base)), default="")
    return base, {host for each, host in votes if each == base}
