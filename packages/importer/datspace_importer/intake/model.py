"""What the reader of a kind of source is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from datspace_importer.adding.history import History
from datspace_importer.reading.model import OldSite
from datspace_importer.reading.source import Source

# Puts a question with its choices to the owner, and gives the places of those that were chosen.
Choose = Callable[[str, list[str]], set[int]]
Found = tuple[Source, OldSite]


@dataclass(frozen=True)
class Intake:
    # The project's root.
    root: Path
    # A folder that lasts until the import is written.
    scratch: Path
    # None when there is nobody to ask.
    choose: Choose | None = None
    force: bool = False

    @cached_property
    def history(self) -> History:
        return History(self.root)


@dataclass(frozen=True)
class SourceKind:
    # As the list of what is taken names it.
    name: str
    recognises: Callable[[Path], bool]
    read: Callable[[Path, Intake], Found]
