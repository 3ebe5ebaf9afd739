"""Bundles and minifies scripts and stylesheets, in one run of esbuild that is kept for next time.

esbuild is given one folder: our files with the theme's laid over them. So a theme's file takes
the place of ours in every import, and reaches the one that it shadows as `default:<name>`.
"""

import json
import posixpath
import re
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatch
from hashlib import sha256
from pathlib import Path
from typing import Any

from datspace_site import cache
from datspace_site.loading.reading import ContentError
from datspace_site.theme import DEFAULT

CODE = (".js", ".mjs", ".css")
# What a page may load, besides each file that a theme adds. Other modules are only imported.
ENTRIES = (
    "*.css",
    "*page.js",
    "frame.js",
    "io/scores.js",
    "io/studies.js",
    "studio/tap.js",
    "verifier/python-worker.js",
)

_OUT, _METAFILE = "../assets", "../metafile.json"
# esbuild only warns of these, though a browser would drop the rule or find nothing.
_FATAL = ("css-syntax-error", "js-comment-in-css", "invalid-@import", "import-is-undefined")
_FLAGS = (
    *("--bundle", "--splitting", "--format=esm", "--minify", "--charset=utf8", "--sourcemap"),
    *("--entry-names=[dir]/[name].[hash]", "--asset-names=[dir]/[name].[hash]"),
    *("--chunk-names=shared/[hash]", "--public-path=/assets", "--external:/media/*"),
    *("--outbase=.", f"--outdir={_OUT}", f"--metafile={_METAFILE}"),
    *("--log-level=error", "--color=false", *(f"--log-override:{name}=error" for name in _FATAL)),
)
_ERROR = re.compile(r"\[ERROR\] (?P<why>.+)\n\n +(?P<name>.+?):(?P<line>\d+):\d+:$", re.MULTILINE)


@dataclass(frozen=True)
class Output:
    """`needs` are the addresses that it refers to; `imports` those that load before it runs."""

    data: bytes
    needs: list[str]
    imports: list[str]


@dataclass(frozen=True)
class Bundled:
    urls: dict[str, str]  # By the source's name.
    outputs: dict[str, Output]  # By address.


def bundle(root: Path, ours: Mapping[str, bytes], theme: Mapping[str, bytes]) -> Bundled:
    """`root` holds `node_modules/`. Raises ContentError, by file and line, for broken code."""
    sources = {**ours, **theme} | {_shadowed(name): ours[name] for name in theme if name in ours}
    arguments = _arguments(ours, theme)
    version = (root / "node_modules" / "esbuild" / "package.json").read_bytes()
    digests = {name: sha256(data).digest() for name, data in sources.items()}
    path, key = cache.folder(root, "bundle"), cache.key_of(version, arguments, digests)
    return cache.kept(path, key, lambda: _run(root, sources, arguments, theme))


def _shadowed(name: str) -> str:
    """Beside the file that shadows it, so that its own relative imports still hold."""
    folder, file = posixpath.split(name)
    return posixpath.join(folder, f"{DEFAULT}~{file}")


def _arguments(ours: Mapping[str, bytes], theme: Mapping[str, bytes]) -> list[str]:
    entries = [name for name in ours if any(fnmatch(name, pattern) for pattern in ENTRIES)]
    entries += [name for name in theme if name.endswith(CODE) and name not in ours]
    suffixes = {posixpath.splitext(name)[1] for name in (*ours, *theme)} - {*CODE, ".json", ""}
    return [
        *_FLAGS,
        *(f"--loader:{suffix}=file" for suffix in sorted(suffixes)),
        *(f"--alias:{DEFAULT}:{name}=./{_shadowed(name)}" for name in theme if name in ours),
        *(f"./{name}" for name in entries),
    ]


def _run(
    root: Path, sources: Mapping[str, bytes], arguments: list[str], theme: Mapping[str, bytes]
) -> Bundled:
    # The program itself: npm's launcher for it would need Node on PATH.
    esbuild = next(root.resolve().glob("node_modules/@esbuild/*/bin/esbuild"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "static")
        for name, data in sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        done = subprocess.run([esbuild, *arguments], cwd=folder, capture_output=True)
        if done.returncode:
            raise ContentError(_problems(done.stderr.decode(errors="replace"), theme))
        return _read(folder)


def _problems(log: str, theme: Mapping[str, bytes]) -> list[str]:
    problems = []
    for error in _ERROR.finditer(log):
        owner = "theme" if error["name"] in theme else "datspace_site"
        name = error["name"].replace(f"{DEFAULT}~", "")
        problems.append(f"{owner}/static/{name}:{error['line']}: {error['why']}")
    return problems or [f"esbuild failed: {log.strip()}"]


def _read(folder: Path) -> Bundled:
    """The metafile's format: https://esbuild.github.io/api/#metafile"""
    described: dict[str, Any] = json.loads((folder / _METAFILE).read_bytes())["outputs"]
    urls, outputs = {}, {}
    for path, output in described.items():
        url = _url(path)
        links = [link for link in output["imports"] if not link.get("external")]
        needs = [_url(link["path"]) for link in links]
        imports = [_url(link["path"]) for link in links if link["kind"] == "import-statement"]
        if f"{path}.map" in described:
            needs.append(f"{url}.map")
        outputs[url] = Output((folder / path).read_bytes(), needs, imports)
        if "entryPoint" in output:
            urls[output["entryPoint"]] = url
        elif not path.endswith(CODE):
            urls |= dict.fromkeys(output["inputs"], url)
    return Bundled(urls, outputs)


def _url(path: str) -> str:
    return path.removeprefix("..")
