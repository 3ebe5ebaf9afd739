"""The built site as a value: each file by its path from the root, until it is written."""

import shutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from datspace_site.parallel import Background
from datspace_site.progress import counted

_WORTH_A_PROCESS = 1000

Stamp = tuple[int, int, int, int] | None


def stamp_of(path: Path) -> Stamp:
    """Differs once the file has been written or replaced. None if it cannot be read."""
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


@dataclass(frozen=True)
class Copy:
    """A file that stays on the disk, so that a site's videos are never in memory."""

    path: Path
    stamp: Stamp


@dataclass(frozen=True)
class Deferred:
    """A file that `make(*arguments)` gives when it is written or served, and not before."""

    make: Callable[..., bytes]
    arguments: tuple[object, ...]


File = bytes | Copy | Deferred


def file_from(source: str | bytes | Path) -> File:
    if isinstance(source, Path):
        return Copy(source, stamp_of(source))
    return source.encode() if isinstance(source, str) else source


def bytes_of(file: File) -> bytes:
    if isinstance(file, Deferred):
        return file.make(*file.arguments)
    return file.path.read_bytes() if isinstance(file, Copy) else file


def write_files(files: Mapping[str, File], out: Path) -> None:
    for folder in {name.rpartition("/")[0] for name in files}:
        Path(f"{out}{folder}").mkdir(parents=True, exist_ok=True)

    def write(names: Iterable[str]) -> None:
        for name in names:
            if isinstance(file := files[name], Copy):
                shutil.copyfile(file.path, f"{out}{name}")
            else:
                Path(f"{out}{name}").write_bytes(bytes_of(file))

    if len(files) < _WORTH_A_PROCESS:
        write(files)
        return
    # Sorted, so that each core has half of those that are yet to be made.
    names = sorted(files, key=lambda name: isinstance(files[name], Deferred))
    with Background(lambda: write(names[::2])):
        write(counted(names[1::2], len(names) // 2, "Writing files"))
