"""The Ledger: a hash chain of facts, and a Merkle tree over the same entries."""

from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from pydantic_core import from_json
from typing_extensions import TypedDict

from datspace_contract.core.remote import Done, Refused, Remote
from datspace_contract.insights.visits import Visits, VisitsQuery
from datspace_contract.witness.api import Cosigned


class EventRow(TypedDict):
    """An event as it is hashed and published. A dict, because they come by the thousand."""

    seq: int
    at: str
    type: str
    data: dict[str, Any]
    prevHash: str
    hash: str


@dataclass(frozen=True)
class EventQuery:
    limit: int
    # Required, so that a caller which expects a list is refused, and not given text.
    asJson: Literal[True]
    beforeSeq: int | None = None
    type: str | None = None


@dataclass(frozen=True)
class Deployed:
    event: EventRow
    published: list[EventRow]


@dataclass(frozen=True)
class Tree:
    """Hashes and entries are in base64, here and in the proofs."""

    size: int
    root: str
    # Where there are witnesses: this tree's checkpoint, as it was signed and cosigned.
    note: str | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Inclusion(Tree):
    entry: str
    proof: list[str]


@dataclass(frozen=True)
class Consistency:
    proof: list[str]


@dataclass(frozen=True)
class Size:
    events: int
    # Of the object's whole database.
    bytes: int
    archived: int = 0
    # Why the archive has stopped, if it has.
    fault: str | None = None


@dataclass(frozen=True)
class Standing:
    """Where the Ledger stands with one of its witnesses."""

    key: str
    url: str
    checkpoint: str | None = None
    problem: str | None = None


class LedgerApi(Protocol):
    def version(self) -> str:
        """The commit that the object runs."""

    def network_id(self) -> str:
        """Random, and in no export: a new, wiped or restored network has another."""

    def append_batch(
        self, writer: str, first: int, facts_json: str, failed: list[int] | None = None
    ) -> bool:
        """Appends a writer's facts number `first` onwards. Those already here are passed over, so
        a writer that never heard back can send them again. False asks it to try later.

        `failed` has the numbers of the calls that failed. They are counted, and in no event.
        """

    def append_receipts(self, facts_json: str, failed: list[int] | None = None) -> Done | Refused:
        """Appends those of these calls whose receipts have no event. No receipt ever gets two.
        `failed` has the places of those that failed."""

    def size(self) -> Size: ...

    def deploy(self, commit: str, hashes: dict[str, str]) -> Deployed | Refused:
        """Records a deploy unless it is the newest, and a publish for each slug that changed."""

    async def recent(self, query: EventQuery) -> str:
        """Up to 1,000 events as JSON text, newest first."""

    def follow(self) -> str:
        """The newest events as JSON text, newest first. The next append wakes the Watchers."""

    async def find_receipt(self, id: str) -> EventRow | None: ...

    def receipts_starting(self, start: str, limit: int) -> list[str]: ...

    def find_publish(self, slug: str, hash: str) -> EventRow | None:
        """The first event that published this hash under this slug."""

    async def checkpoint(self) -> Tree | Refused:
        """The tree is on disk before this answer leaves, so it is safe to sign."""

    async def inclusion(self, seq: int) -> Inclusion | Refused: ...

    async def consistency(self, old_size: int, size: int) -> Consistency | Refused: ...

    async def tile(self, level: int, index: int, width: int) -> str | Refused:
        """In base64."""

    def witnesses(self) -> list[Standing]: ...

    def cosigned_copy(self, origin: str) -> Cosigned | None:
        """With the next, a second copy of what this network has cosigned as a witness."""

    def keep_cosigned_copy(self, cosigned: Cosigned) -> None:
        """Unless a larger tree of that log is here."""

    def visits(self, query: VisitsQuery) -> Visits:
        """From kept counts, so it takes no longer as the events grow."""

    def restoring(self) -> bool: ...

    def finish_restore(self, seq: int, hash: str) -> Done | Refused:
        """Ends the hold, if the head is the export's, and appends what was held."""


async def recent_events(
    ledger: Remote[LedgerApi], limit: int, before: int | None = None, type: str | None = None
) -> list[EventRow]:
    page = await ledger.call(LedgerApi.recent, EventQuery(limit, True, before, type))
    events: list[EventRow] = from_json(page)
    return events
