"""Finds what an address in a content file leads to, and where that is published."""

import os
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import SplitResult, quote, unquote, urljoin, urlsplit

from datspace_contract.content.site import Site
from datspace_site import cache
from datspace_site.assets.palette import palette_of
from datspace_site.drawings.mermaid import draw
from datspace_site.labels.language import labels_of
from datspace_site.litter import is_hidden
from datspace_site.loading.files import is_markdown
from datspace_site.markdown.diagrams import Diagram
from datspace_site.markdown.pictures import Picture, picture_of
from datspace_site.media.location import without_location
from datspace_site.spelling import composed, on_disk

_INDEXES = ("index.md", "index.markdown")
# The files of these folders have addresses of their own.
_SERVED_AT = {"media": "/media/", "static": "/"}


class Elsewhere(ValueError):
    """A picture is on a host that pages may not load from."""


class Missing(ValueError):
    """No file of the content is the picture."""


@dataclass(frozen=True)
class Target:
    address: str | None  # None for an entry that is not published.
    files: dict[str, Path] = field(default_factory=dict)


class Targets:
    def __init__(self, root: Path, site: Site, places: Mapping[Path, str]) -> None:
        self._root, self._hosts = root.absolute(), site.picture_hosts
        self._palette, self.labels = palette_of(site.colours), labels_of(root, site.language)
        self._content = _tidy(root / "content")
        self._places = {
            composed(os.path.normpath(source.absolute())): path for source, path in places.items()
        }
        # How many answers have depended on other files.
        self.looks = 0

    def link(self, address: str, source: Path, page_path: str) -> Target:
        """What names no file is left as it is, for the browser to take from the page's address."""
        url = urlsplit(address)
        if url.scheme or url.netloc or not url.path:
            return Target(address)
        named = file_named(self._root, url.path, source)
        if (path := composed(unquote(url.path))) != unquote(url.path):
            address = _with_path(url, path)
        if not named:
            return Target(address)
        self.looks += 1
        named = on_disk(named)
        for entry in (named, *(f"{named}{os.sep}{index}" for index in _INDEXES)):
            if place := self._places.get(composed(entry)):
                return Target(_with_path(url, place))
        if not os.access(named, os.F_OK):
            return Target(address)
        file = Path(named)
        if self._may_publish(file):
            is_served = file.relative_to(self._content).parts[0] in _SERVED_AT
            if is_markdown(file) and not is_served:
                return Target(None)
            path, files = self._publish(file, source, page_path)
            return Target(_with_path(url, path), files)
        if any(self._may_publish(file / name) for name in _INDEXES):
            return Target(None)
        return Target(address)

    def picture(self, address: str, source: Path, page_path: str) -> Picture:
        """Raises ValueError, with a cause that follows the picture's name in a sentence."""
        url = urlsplit(address)
        if url.scheme or url.netloc:
            if url.netloc.lower() not in self._hosts:
                raise Elsewhere(
                    "is on another host; save it beside this file, "
                    f'or add "{url.netloc}" to picture_hosts in site.toml'
                )
            return Picture(url._replace(scheme="https").geturl())
        self.looks += 1
        on_site = posixpath.normpath(unquote(urljoin(page_path, url.path)))
        candidates = [
            Path(file_named(self._root, url.path, source)),
            self._content / "static" / on_site.lstrip("/"),
        ]
        if on_site.startswith("/media/"):
            candidates.append(self._content / on_site.lstrip("/"))
        if on_site.startswith(f"{page_path}/") and source.name in _INDEXES:
            candidates.append(_tidy(source).parent / on_site.removeprefix(f"{page_path}/"))
        file = next(
            filter(self._may_publish, (Path(on_disk(str(each))) for each in candidates)), None
        )
        if file is None or is_markdown(file):
            raise Missing("is not a file in a folder of content/")
        path, files = self._publish(file, source, page_path)
        picture = picture_of(self._root, file, quote(path))
        src = _with_path(url, unquote(picture.src))
        return replace(picture, src=src, files=picture.files | files)

    def diagram(self, code: str, source: Path, page_path: str) -> Diagram:
        """Raises ValueError with the cause."""
        _ = self.labels.gettext
        drawing = draw(self._root, code, self._palette.ink, self._palette.paper)
        alt = drawing.description or _("A diagram. Its source follows.")
        return Diagram(drawing, alt, _("Source of the diagram"))

    def _may_publish(self, file: Path) -> bool:
        """Not the settings and the CV at the top of content/, nor what a link leads out to."""
        if not file.is_relative_to(self._content) or not os.path.isfile(file):  # noqa: PTH113
            return False  # Unlike Path.is_file, that takes a name too long for the disk.
        parts = file.relative_to(self._content).parts
        if len(parts) < 2 or is_hidden(parts):
            return False
        return file.resolve().is_relative_to((self._content / parts[0]).resolve())

    def _publish(self, file: Path, source: Path, page_path: str) -> tuple[str, dict[str, Path]]:
        top, *rest = file.relative_to(self._content).parts
        folder = _tidy(source).parent
        if top in _SERVED_AT:
            path = _SERVED_AT[top] + composed("/".join(rest))
            if top == "static":  # It is published whole.
                return path, {}
        elif source.name in _INDEXES and file.is_relative_to(folder):
            path = f"{page_path}/{composed(file.relative_to(folder).as_posix())}"
        else:
            path = f"/assets/files/{cache.digest_of(self._root, file)[:16]}/{composed(file.name)}"
        return path, {path: without_location(self._root, file)}


def file_named(root: Path, path: str, source: Path) -> str:
    """The file that an address's path names, or "". Path would be most of a link's time."""
    path = unquote(path)
    if path.startswith("/content/"):  # GitHub takes a path from the repository's root.
        return os.path.normpath(f"{root}{path}")
    return "" if path.startswith("/") else os.path.normpath(f"{source.absolute()}/../{path}")


def _tidy(path: Path) -> Path:
    """Absolute and without `..`, and with no look at the disk."""
    return Path(os.path.normpath(path.absolute()))


def _with_path(url: SplitResult, path: str) -> str:
    return url._replace(path=quote(path)).geturl()
