"""Finds the export's files, in a folder or a zip. Nothing is unpacked to disk."""

import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path, PureWindowsPath

from datspace_importer.errors import CannotImport, Unreadable
from datspace_site.litter import is_litter

MAX_TABLE_BYTES = 1_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_MEMBERS = 10_000
# The other methods unpack without a limit, whatever is asked for.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def files_in(folder: Path) -> dict[str, Path]:
    """A folder's files by lower-case name. Unzipping often puts them one folder down."""
    there = [path for path in folder.glob("*") if not is_litter(path.name)]
    if len(there) == 1 and there[0].is_dir():
        there = list(there[0].glob("*"))
    return {path.name.lower(): path for path in there if path.is_file() and not path.is_symlink()}


def read_files(path: Path, names: Collection[str]) -> tuple[dict[str, bytes], int]:
    """Those of the named files that the export has, and the number of others, left unopened."""
    try:
        found, count = _from_folder(path, names) if path.is_dir() else _from_zip(path, names)
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
        raise Unreadable(str(path), "it is damaged or locked. Download it again.") from None
    for name, data in found.items():
        if len(data) > MAX_TABLE_BYTES:
            raise Unreadable(name, f"it is over {MAX_TABLE_BYTES:,} bytes")
    return found, count - len(found)


def _from_folder(folder: Path, names: Collection[str]) -> tuple[dict[str, bytes], int]:
    files, found = files_in(folder), {}
    for name in names:
        if path := files.get(name.lower()):
            with path.open("rb") as opened:
                found[name] = opened.read(MAX_TABLE_BYTES + 1)
    return found, len(files)


def _from_zip(path: Path, names: Collection[str]) -> tuple[dict[str, bytes], int]:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        if len(members) > MAX_MEMBERS or sum(m.file_size for m in members) > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES:,} bytes or {MAX_MEMBERS:,} files"
            raise CannotImport(f"{path} is refused: it unpacks to over {limit}.")
        # This kind of path knows both slashes, and drives.
        places = {member: PureWindowsPath(member.filename) for member in members}
        if any(place.anchor or ".." in place.parts for place in places.values()):
            raise CannotImport(f"{path} is refused: it names a path outside itself.")
        files = [m for m in members if not (m.is_dir() or any(map(is_litter, places[m].parts)))]
        top = min((len(places[member].parts) for member in files), default=0)
        by_name = {places[m].name.lower(): m for m in files if len(places[m].parts) == top}
        found = {}
        for name in names:
            if member := by_name.get(name.lower()):
                if member.compress_type not in _METHODS:
                    raise Unreadable(str(path), "its compression is unusual. Unpack it first.")
                with archive.open(member) as opened:
                    found[name] = opened.read(MAX_TABLE_BYTES + 1)
        return found, len(files)
