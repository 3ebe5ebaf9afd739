"""Reads the entries of every kind, and checks what no single file can show."""

from pathlib import Path
from urllib.parse import unquote

from datspace_contract.content.entry import MAX_ENTRIES, MAX_TEXT_BYTES, Kind
from datspace_contract.content.page import PAGE
from datspace_contract.content.site import Site
from datspace_contract.registry.extension import Registry
from datspace_site.loading.cache import LoadCache
from datspace_site.loading.extensions import SITE_SEGMENTS
from datspace_site.loading.files import entry_files, warn_of_strays
from datspace_site.loading.front_matter import EntryFile, read_entry_file
from datspace_site.loading.reading import ContentError, Reader
from datspace_site.output import stamp_of
from datspace_site.spelling import composed


def read_entries(
    reader: Reader, content: Path, registry: Registry, site: Site, cache: LoadCache
) -> list[EntryFile]:
    """Kind by kind, drafts included. Raises ContentError at once for content past the limits."""
    kinds = [kind for kind in registry.kinds.values() if kind.has_folder]
    warn_of_strays(reader, content, (kind.folder for kind in kinds))
    found = {kind: entry_files(reader, content / kind.folder) for kind in kinds}
    _refuse_too_much([path for paths, _ in found.values() for path in paths])
    files, beside = [], []
    for kind, (paths, others) in found.items():
        files += _of_kind(reader, kind, paths, kind.folder in site.sections, cache)
        beside += others
    reserved = SITE_SEGMENTS | registry.routes.first_segments
    for file in files:
        if file.kind is PAGE and file.slug in reserved:
            reader.report(file.path, f"slug: /{file.slug} is a path of the network; choose another")
    _warn_of_unused(reader, beside, files)
    _refuse_shared_feed_ids(reader, files)
    return files


def _refuse_too_much(paths: list[Path]) -> None:
    if len(paths) > MAX_ENTRIES:
        raise ContentError([f"content: has {len(paths):,} entries; the limit is {MAX_ENTRIES:,}"])
    size = sum(path.stat().st_size for path in paths if path.exists())
    if size > MAX_TEXT_BYTES:
        problem = f"content: has {size:,} bytes of Markdown; the limit is {MAX_TEXT_BYTES:,}"
        raise ContentError([problem])


def _of_kind(
    reader: Reader, kind: Kind, paths: list[Path], is_section: bool, cache: LoadCache
) -> list[EntryFile]:
    """Newest first, and then by name."""
    by_slug: dict[str, EntryFile] = {}
    files = cache.each(
        reader,
        f"Reading {kind.folder}",
        {path: (kind, stamp_of(path)) for path in paths},
        lambda reader, path: read_entry_file(reader, path, kind, is_section=is_section),
    )
    for path, file in zip(paths, files, strict=True):
        if file and file.slug in by_slug:
            other = by_slug[file.slug].path.relative_to(reader.root).as_posix()
            reader.report(path, f"slug: {file.slug} is taken by {other}")
        elif file:
            by_slug[file.slug] = file
    return sorted(by_slug.values(), key=lambda file: file.moment, reverse=True)


def _refuse_shared_feed_ids(reader: Reader, files: list[EntryFile]) -> None:
    first: dict[str, Path] = {}
    for file in files:
        if (id := file.front.feed_id) and first.setdefault(id, file.path) != file.path:
            other = first[id].relative_to(reader.root).as_posix()
            reader.report(file.path, f"feed_id: {other} has the same; remove it from the copy")


def _warn_of_unused(reader: Reader, paths: list[Path], files: list[EntryFile]) -> None:
    """A file outside an entry's own folder is published only if an entry refers to it."""
    if not paths:
        return
    text = "\n".join(f"{file.front.cover}\n{file.fields}\n{file.document.body}" for file in files)
    text = composed(unquote(text))
    for path in paths:
        if composed(unquote(path.name)) not in text:
            reader.warn(path, "is not published, as no entry refers to it")
