"""OnAir: the studio's patch in numbered revisions, and its broadcast."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from datspace_contract.core.remote import Refused

AIR_PATH = "/studio/air"
MAX_CHANGES_A_SECOND = 5
KEPT_REVISIONS = 1000
IDLE_HOURS = 12
# A change lands on the first bar that starts this long after it, or later. Players schedule
# 300 ms ahead, and the rest is for the way to them.
LEAD_MS = 700
# Starts the name of an author that is one of the owner's tabs.
TAB_PREFIX = "tab_"


@dataclass(frozen=True)
class Revision:
    revision: int
    at: str
    by: str
    said: list[str]


@dataclass(frozen=True)
class StudioState:
    """What the owner sees. `bar` and `landsAt` are absent for a revision that was never aired."""

    revision: int
    patch: dict[str, Any]
    live: bool
    listeners: int
    # Who went on air, while the studio is live.
    host: str | None = None
    # When the last broadcast began or, if it is over, when it ended.
    since: str | None = None
    bar: int | None = None
    landsAt: str | None = None
    # Newest first.
    history: list[Revision] = field(default_factory=list)


class OnAirApi(Protocol):
    """`by` names an author. Of the owner's tabs, only the one that is on air may change anything.

    A change is on disk before its answer, or any listener's copy of it, leaves.
    """

    def state(self) -> str:
        """All that a listener may know, as JSON text."""

    def desk(self, revision: int | None = None) -> StudioState | Refused:
        """The newest revision or that one, with the history that leads to it."""

    def edit(
        self, by: str, edits: list[dict[str, Any]], base: int | None = None
    ) -> StudioState | Refused:
        """Makes one revision of them all, unless `base` is given and is not the newest."""

    def revert(self, by: str, revision: int, say: str = "") -> StudioState | Refused:
        """Makes a new revision with an old one's patch."""

    def go_on_air(
        self, by: str, edits: list[dict[str, Any]], take_over: bool = False, base: int | None = None
    ) -> StudioState | Refused:
        """Airs the newest patch, after these edits. A tab takes over a live studio only if told.

        `base` is as for `edit`.
        """

    def go_off_air(self, by: str) -> StudioState | Refused: ...
