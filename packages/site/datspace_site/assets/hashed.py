"""Publishes files under `/assets/` with a hash of their bytes in the name, to be cached for good.

Only what a page asks for is published, with all that it refers to. A change to a module or a
picture renames everything that leads to it.
"""

import posixpath
from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from datspace_site.assets.bundler import CODE, ENTRIES, bundle
from datspace_site.media.location import without_location
from datspace_site.output import File, bytes_of, file_from
from datspace_site.theme import files_in, theme_folder

STATIC = Path(__file__).parents[1] / "static"

_HASH_DIGITS = 10


class Assets:
    def __init__(self, root: Path, files: dict[str, File], generated: dict[str, bytes]) -> None:
        """Publishes into `files`. What is `generated` counts as part of `static/`, so that
        stylesheets can refer to it."""
        ours = {name: path.read_bytes() for name, path in files_in(STATIC).items()} | generated
        theme = {
            name: without_location(root, path).read_bytes()
            for name, path in files_in(theme_folder(root, "static")).items()
        }
        self._files, self.sources = files, ours | theme
        self._bundled = bundle(root, ours, theme)
        self._urls: dict[str, str] = {}

    def add(self, name: str, data: bytes) -> str:
        """Publishes a generated file as it is, and gives its address."""
        url = hashed(name, data)
        self._files[url] = data
        return url

    def url(self, name: str) -> str:
        """Publishes `static/<name>`, the theme's if it has one, and gives its address."""
        if name not in self._urls:
            if name in self._bundled.urls:
                self._urls[name] = self._bundled.urls[name]
                self._publish(self._urls[name])
            elif name not in self.sources:
                raise LookupError(f"there is no static file {name}")
            elif name.endswith(CODE):
                raise LookupError(f"{name} can only be imported; pages load {', '.join(ENTRIES)}")
            else:
                self._urls[name] = self.add(name, self.sources[name])
        return self._urls[name]

    def folder(self, name: str, files: Mapping[str, Path | bytes]) -> str:
        """Publishes files untouched, under their own names, in one hashed folder (`…/`)."""
        named = tuple((path, file_from(files[path])) for path in sorted(files))
        url = f"/assets/{name}.{_digest(named)}/"
        self._files.update((url + path, file) for path, file in named)
        return url

    def imports(self, name: str) -> list[str]:
        """The address of every module that loads before this one can run."""
        found = [self.url(name)]
        for url in found:
            found += [each for each in self._bundled.outputs[url].imports if each not in found]
        return found[1:]

    def _publish(self, url: str) -> None:
        if url not in self._files:
            output = self._bundled.outputs[url]
            self._files[url] = output.data
            for needed in output.needs:
                self._publish(needed)


def hashed(name: str, data: bytes) -> str:
    stem, suffix = posixpath.splitext(name)
    return f"/assets/{stem}.{sha256(data).hexdigest()[:_HASH_DIGITS]}{suffix}"


@lru_cache(maxsize=8)
def _digest(files: tuple[tuple[str, File], ...]) -> str:
    digest = sha256()
    for path, file in files:
        data = bytes_of(file)
        digest.update(f"{path}\0{len(data)}\0".encode())
        digest.update(data)
    return digest.hexdigest()[:_HASH_DIGITS]
