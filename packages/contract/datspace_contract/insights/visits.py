"""What the Ledger tells the owner of the calls that it has counted."""

from dataclasses import dataclass


@dataclass(frozen=True)
class VisitsQuery:
    # Today and those before it, in UTC.
    days: int
    tool: str | None = None
    surface: str | None = None


@dataclass(frozen=True)
class Count:
    name: str
    calls: int
    failed: int


@dataclass(frozen=True)
class Visits:
    """Each list has the most calls first, and leaves out what has none."""

    first: str
    last: str
    days: list[Count]
    tools: list[Count]
    surfaces: list[Count]
    # The first day on which failures were counted.
    failuresSince: str | None = None
    # True while older events are still being counted.
    counting: bool = False
