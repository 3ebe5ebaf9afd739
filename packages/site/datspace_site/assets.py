"""Publishes files under `/assets/` with a hash of their bytes in the name, to be cached for good.

Files in `static/` refer to each other by relative path: `import "./clock.js"`,
`new URL("./worker.js", import.meta.url)`, `url("./noise.png")`. Publishing one publishes all that
it refers to and rewrites those paths, so a change to a module renames everything that leads to it.
Indentation and lines that hold only a comment are emptied, inside template literals too; line
numbers stay those of the source.
"""

import os
import posixpath
import re
import shutil
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

STATIC = Path(__file__).parent / "static"

_REFERENCE = re.compile(r'(\bfrom |\bimport |\bimport\(|\bnew URL\(|\burl\()"(\.\.?/[^"]+)"')
_FOR_READERS = re.compile(rb"^ *(?://.*|/\*(?:(?!\*/).)*\*/$)?", re.MULTILINE)
_STATIC_IMPORTS = ("from ", "import ")
_HASH_DIGITS = 10


class Assets:
    def __init__(self, out: Path, static: Path = STATIC) -> None:
        self._out, self._static = out, static
        self._added: dict[str, bytes] = {}
        self._urls: dict[str, str] = {}
        self._imports: dict[str, list[str]] = {}

    def add(self, name: str, data: bytes | str) -> str:
        """Publishes a generated file as if it were `static/<name>`, and gives its address."""
        self._added[name] = data.encode() if isinstance(data, str) else data
        return self.url(name)

    def url(self, name: str, _importers: tuple[str, ...] = ()) -> str:
        """Publishes `static/<name>` and gives its address."""
        if name in _importers:
            raise ValueError(f"assets refer to each other: {' > '.join([*_importers, name])}")
        if name not in self._urls:
            data = self._added[name] if name in self._added else self._source(name)
            stem, suffix = posixpath.splitext(name)
            if suffix in (".js", ".css"):
                data = self._linked(name, data.decode(), _importers).encode()
            self._urls[name] = f"/assets/{stem}.{sha256(data).hexdigest()[:_HASH_DIGITS]}{suffix}"
            self._place(self._urls[name], data)
        return self._urls[name]

    def folder(self, name: str, files: Mapping[str, Path | bytes]) -> str:
        """Publishes files untouched, under their own names, in one hashed folder (`…/`)."""
        digest = sha256()
        for path, source in sorted(files.items()):
            data = source if isinstance(source, bytes) else source.read_bytes()
            digest.update(f"{path}\0{len(data)}\0".encode() + data)
        url = f"/assets/{name}.{digest.hexdigest()[:_HASH_DIGITS]}/"
        for path, source in files.items():
            self._place(url + path, source)
        return url

    def imports(self, name: str) -> list[str]:
        """The address of every module that loads before this one can run."""
        self.url(name)
        direct = self._imports.get(name, [])
        found = [url for module in direct for url in (self.url(module), *self.imports(module))]
        return list(dict.fromkeys(found))

    def _source(self, name: str) -> bytes:
        data = (self._static / name).read_bytes()
        return _FOR_READERS.sub(b"", data) if name.endswith((".js", ".css")) else data

    def _linked(self, name: str, text: str, importers: tuple[str, ...]) -> str:
        def rewrite(found: re.Match[str]) -> str:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2]))
            if found[1] in _STATIC_IMPORTS:
                self._imports.setdefault(name, []).append(target)
            return f'{found[1]}"{self.url(target, (*importers, name))}"'

        return _REFERENCE.sub(rewrite, text)

    def _place(self, url: str, source: Path | bytes) -> None:
        target = self._out / url.lstrip("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(source, bytes):
            target.write_bytes(source)
        elif not target.exists():
            try:
                os.link(source, target)
            except OSError:
                shutil.copyfile(source, target)
