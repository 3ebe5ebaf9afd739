"""Watches the files that a build reads."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import watchfiles

# An editor's save is several events. They count as one once this long has passed without another.
_QUIET_MS = 15
_TICK_MS = 200


def edits(folders: Sequence[Path], files: Sequence[Path]) -> Iterator[set[Path]]:
    """What has changed since this call or the last answer. With no change, nothing each 200 ms."""
    watch = _watch(folders, files)
    return chain([next(watch)], watch)


def _watch(folders: Sequence[Path], files: Sequence[Path]) -> Iterator[set[Path]]:
    seen = _look(folders, files)
    changed: set[Path] = set()
    while True:
        watched = [folder for folder in folders if folder.is_dir()]
        for found in watchfiles.watch(
            *watched, step=_QUIET_MS, rust_timeout=_TICK_MS, yield_on_timeout=True
        ):
            before, seen = seen, _look(folders, files)
            moved = {path for path in seen if seen[path] != before[path]}
            changed |= moved | {Path(name) for _, name in found}
            if not moved.isdisjoint(folders):
                # A folder such as theme/ came, went or was replaced. The new watch reports it, so
                # that no edit falls between the two.
                break
            yield changed
            changed = set()


def _look(folders: Sequence[Path], files: Sequence[Path]) -> dict[Path, object]:
    """A watch is lost with its inode, which a save by rename replaces. So these are polled."""
    marks: dict[Path, object] = {}
    for path in (*folders, *files):
        try:
            stat = path.stat()
            marks[path] = (stat.st_ino, stat.st_ctime_ns) if path in files else stat.st_ino
        except OSError:
            marks[path] = None
    return marks
