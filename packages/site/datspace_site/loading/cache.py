"""What one load leaves to the next, so that `datspace dev` reads only the files that changed.

A value is kept with all that it was made from, and with the problems and warnings that making it
gave. One that is reused is the same object, which is what makes comparing its pages quick.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from datspace_site.loading.files import MARKDOWN_SUFFIXES
from datspace_site.loading.reading import Reader
from datspace_site.output import Stamp, stamp_of
from datspace_site.parallel import mapped
from datspace_site.progress import counted

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


@dataclass(frozen=True)
class _Kept:
    inputs: object
    value: Any
    problems: list[str]
    warnings: list[str]


class LoadCache:
    def __init__(self) -> None:
        self._steps: dict[str, dict[Any, _Kept]] = defaultdict(dict)
        self._seen: dict[str, object] = {}

    def one(self, reader: Reader, step: str, inputs: object, make: Callable[[Reader], T]) -> T:
        return self.each(reader, step, {None: inputs}, lambda reader, _: make(reader))[0]

    def each(
        self,
        reader: Reader,
        step: str,
        inputs: Mapping[K, object],
        make: Callable[[Reader, K], T],
        *,
        in_parallel: bool = False,
    ) -> list[T]:
        """The value for each key, in order. `step` is also what a terminal shows meanwhile."""

        def run(key: K) -> tuple[T, list[str], list[str]]:
            own = Reader(reader.root)
            return make(own, key), own.problems, own.warnings

        last = self._steps[step]
        stale = [key for key in inputs if key not in last or last[key].inputs != inputs[key]]
        results = mapped(run, stale) if in_parallel else map(run, stale)
        for key, result in zip(stale, counted(results, len(stale), step), strict=True):
            last[key] = _Kept(inputs[key], *result)
        self._steps[step] = now = {key: last[key] for key in inputs}
        for kept in now.values():
            reader.problems += kept.problems
            reader.warnings += kept.warnings
        return [kept.value for kept in now.values()]

    def has_changed(self, name: str, value: object) -> bool:
        before, self._seen[name] = self._seen.get(name), value
        return before != value

    def forget(self, step: str, which: Callable[[Any], bool] = lambda value: True) -> None:
        self._steps[step] = {
            k: kept for k, kept in self._steps[step].items() if not which(kept.value)
        }


def stamps_in(folder: Path) -> dict[str, Stamp]:
    """Of every file below it. Markdown has only its name here: a link does not read its text."""
    return {
        f"{parent}/{name}": None
        if name.endswith(MARKDOWN_SUFFIXES)
        else stamp_of(Path(parent, name))
        for parent, _, names in os.walk(folder)
        for name in names
    }
