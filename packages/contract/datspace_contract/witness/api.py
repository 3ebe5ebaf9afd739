"""What a network keeps as a witness of other logs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cosigned:
    """The note has the log's signature and the witness's. The root is in base64."""

    origin: str
    size: int
    root: str
    note: str


@dataclass(frozen=True)
class Contradiction:
    """A signed checkpoint that was refused, and the cosigned one that it does not extend."""

    origin: str
    at: str
    cosigned: str
    request: str
    # False if its proof merely failed, as anyone can make one do.
    isProved: bool


@dataclass(frozen=True)
class Witnessed:
    logs: list[Cosigned]
    contradictions: list[Contradiction]
