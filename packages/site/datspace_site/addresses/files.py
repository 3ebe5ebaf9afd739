"""Publishes the owner's files: all of `content/static/`, and of `content/media/` and the entries'
folders those that the site refers to or that `content/_publish` lists."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from datspace_site.addresses.secrets import secret_in
from datspace_site.addresses.served import Served
from datspace_site.addresses.wanted import referred_to
from datspace_site.litter import is_passed_over
from datspace_site.loading.files import LIST_FILE, is_index, is_markdown
from datspace_site.loading.reading import Reader
from datspace_site.media import location
from datspace_site.media.location import without_location
from datspace_site.output import Copy, stamp_of
from datspace_site.pages.builder import SiteBuilder
from datspace_site.spelling import composed

# Cloudflare's limits on a Worker's static assets, on the free plan.
MAX_FILES = 20_000
MAX_FILE_BYTES = location.MAX_FILE_BYTES

# The build writes these only for an owner who has none.
_OWNERS_FIRST = ("/robots.txt", "/favicon.ico")
_NOT_SERVED = {
    "/_headers": "the build writes the site's headers itself",
    "/_worker.js": "the site has its own Workers",
}
# What in a file of this name keeps other files private on another host.
_GUARDS = {
    ".assetsignore": rb"(?m)^[^#\s]",
    "_headers": rb"(?im)^\s*Basic-Auth:",
    ".htaccess": rb"(?im)^\s*(AuthType|Deny from|Require (?!all granted))",
}


def publish_files(builder: SiteBuilder, served: Served, reader: Reader) -> None:
    """Each is left out, with a warning, where it would take the place of a page or a route."""
    content = builder.root / "content"
    lines = _read_list(content / LIST_FILE, reader)
    in_bodies = {name: file for item in builder.content.items for name, file in item.files.items()}
    static = dict(_named(content / "static", "", content / "static", reader))
    listed = _chosen(builder, in_bodies | static, lines, reader)

    def may_publish(name: str, file: Path, source: Path) -> bool:
        """`source` is the file that a problem is reported under."""
        size, place = file.stat().st_size, _below(content, file)
        if size > MAX_FILE_BYTES:
            limit = f"Cloudflare's limit for one file is {MAX_FILE_BYTES:,}"
            reader.report(source, f"{name} has {size:,} bytes; {limit}")
        elif place not in lines and (secret := secret_in(Copy(file, stamp_of(file)))):
            unless = f"or, if it is meant to be public, add the line {place} to content/{LIST_FILE}"
            reader.report(source, f"{name} looks like {secret}; move it out of content/ {unless}")
        return size <= MAX_FILE_BYTES

    accepted: dict[str, Path] = {}
    for name, file in (*listed.items(), *static.items()):
        if file.name in _GUARDS and re.search(_GUARDS[file.name], file.read_bytes()):
            reader.report(file, "hides nothing here; remove the files that it hides, and then it")
        elif name in _NOT_SERVED:
            reader.warn(file, f"is not used; {_NOT_SERVED[name]}")
        elif name == "/_redirects":
            continue
        elif name in accepted or not (name in _OWNERS_FIRST or served.has_room_for(name)):
            reader.warn(file, f"is not served, as {name} is an address of the network")
        else:
            accepted[name] = file
    for name, file in accepted.items():
        if may_publish(name, file, file):
            builder.write(name, without_location(builder.root, file))
        served.add(name)
    for item in builder.content.items:
        for name, file in item.files.items():
            may_publish(name, file, item.source)
    if len(served.keys) > MAX_FILES:
        problem = f"makes {len(served.keys):,} files; Cloudflare's limit is {MAX_FILES:,}"
        reader.report(builder.root / "content", problem)


def _chosen(
    builder: SiteBuilder, public: dict[str, Path], lines: list[str], reader: Reader
) -> dict[str, Path]:
    """The further files that are listed or referred to. The rest are named in warnings."""
    content = builder.root / "content"
    offered = {name: file for name, file in _offered(builder, reader) if name not in builder.files}
    listed = {
        name: file
        for name, file in offered.items()
        if any(fnmatchcase(_below(content, file) + "/", f"{line}/*") for line in lines)
    }
    wanted = referred_to(builder, public | listed, offered) if offered else set()
    # Another entry's body may publish one under an address of its own.
    borrowed = {name.rpartition("/")[2] for name in public if name.startswith("/assets/files/")}
    for name, file in offered.items():
        if name in wanted:
            listed[name] = file
        elif name not in listed and composed(file.name) not in borrowed:
            why = f"no public page refers to it and content/{LIST_FILE} does not list it"
            reader.warn(file, f"is not published, as {why}")

    return listed


def _read_list(file: Path, reader: Reader) -> list[str]:
    """Its paths and patterns, each from `content/`."""
    is_there = file.is_file() and file.read_bytes().strip()
    lines = map(str.strip, (is_there and reader.parse(file, str.splitlines)) or ())
    paths = (composed(line).replace("\\", "/").removeprefix("./").strip("/") for line in lines)
    return [path.removeprefix("content/") for path in paths if path and not path.startswith("#")]


def _offered(builder: SiteBuilder, reader: Reader) -> Iterator[tuple[str, Path]]:
    """What may be published of `media/` and of the entries' folders, by address."""
    media = builder.root / "content" / "media"
    named = list(_named(media, "/media", media, reader))
    for item in builder.content.items:
        if is_index(item.source):
            beside = _named(item.source.parent, item.entry.path, item.source.parents[1], reader)
            named += [(name, file) for name, file in beside if not is_markdown(file)]
    return ((name, file) for name, file in named if "/." not in name)


def _named(folder: Path, address: str, top: Path, reader: Reader) -> Iterator[tuple[str, Path]]:
    """Each file below a folder, with its address. No link may lead out of `top`."""
    seen: set[str] = set()
    for path in sorted(folder.glob("*")):
        name = composed(path.name)
        if is_passed_over(name):
            continue
        if name in seen:
            reader.report(
                path, "has the name of another, but for how its accents are stored; rename one"
            )
        seen.add(name)
        if path.is_symlink() and not (path.is_file() and _is_within(path, top)):
            if not is_index(path):
                reader.warn(
                    path, "is not served, as it links to a folder or out of its own; copy it"
                )
        elif path.is_dir():
            yield from _named(path, f"{address}/{name}", top, reader)
        else:
            yield f"{address}/{name}", path


def _below(content: Path, file: Path) -> str:
    return composed(file.absolute().as_posix().removeprefix(f"{content.absolute().as_posix()}/"))


def _is_within(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())
