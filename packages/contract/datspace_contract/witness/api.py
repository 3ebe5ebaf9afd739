"""What a network keeps as a witness of other logs."""

from dataclasses import dataclass
from typing import Protocol

from datspace_contract.core.remote import Done, Refused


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


class WitnessApi(Protocol):
    def witness_seed(self, is_renewed: bool = False) -> str:
        """The witness's private key, in hex. No export has it, so a restore makes another."""

    def witness(self, new: Cosigned, request: str, copy: Cosigned | None = None) -> Done | Refused:
        """Checks and stores in one step. `copy` is the Ledger's, which counts if it is ahead."""

    def witnessed(self, origin: str | None = None) -> Witnessed: ...
