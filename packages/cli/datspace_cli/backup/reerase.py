"""Deletes and revokes again what a restore of an older export brought back."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from datspace_ai.features.backup.export import PLAN
from datspace_ai.features.backup.restore import STATE
from datspace_ai.features.inbox import messages
from datspace_cli.backup.export_file import Export, lines_of, newest_event
from datspace_cli.backup.saving import pages
from datspace_cli.client.actions import act
from datspace_cli.client.client import Client
from datspace_cli.client.retry import request_with_retries
from datspace_contract.backup.export_file import Line
from datspace_contract.ledger.events import timestamp

# The field that holds the id, in each part that says what is there and what is gone.
_IDS = {
    "tokens": "id",
    "revocations": "token_id",
    "erased_messages": "id",
    "erasures": "invocation_id",
}


@dataclass
class Snapshot:
    """What a network held at one time, and what it knew to be gone."""

    at: str
    ids: dict[str, set[str]] = field(default_factory=lambda: {part: set() for part in _IDS})
    # When each arrived, by its id.
    messages: dict[str, str] = field(default_factory=dict)
    # Its `message.received` events.
    arrivals: list[Line] = field(default_factory=list)

    @classmethod
    def of_file(cls, path: Path) -> "Snapshot":
        return cls(Export.open(path).at)._read(islice(lines_of(path), 1, None))

    @classmethod
    def of_network(cls, network: Client, *, with_events: bool = True) -> "Snapshot":
        at, plan = timestamp(), act(network, PLAN)
        wanted = [*_IDS, "messages", *["events"] * with_events]
        plan = replace(plan, parts=[part for part in plan.parts if part in wanted])
        return cls(at)._read(pages(network, plan))

    def _read(self, lines: Iterable[Line]) -> "Snapshot":
        for page in lines:
            part, rows = page["part"], page["rows"]
            if part in _IDS:
                self.ids[part].update(row[_IDS[part]] for row in rows)
            elif part == "messages":
                self.messages |= {row["id"]: row["at"] for row in rows}
            elif part == "events":
                self.arrivals += [event for event in rows if event["type"] == "message.received"]
        return self


def _deleted_since(here: Snapshot, newer: Snapshot, network: Client) -> list[str]:
    """Newest first. Some files, such as those of a network without D1, have no record of a deleted
    message. But one that arrived while the two histories were the same, and is missing, was."""
    shared = bisect_left(newer.arrivals, True, key=lambda event: not _has(network, event))
    until = min(newer.arrivals[shared - 1]["at"], newer.at) if shared else ""
    return [
        id
        for id, at in reversed(here.messages.items())
        if id in newer.ids["erased_messages"] or (id not in newer.messages and at <= until)
    ]


def _has(network: Client, event: Line) -> bool:
    found = newest_event(network, before=event["seq"] + 1)
    return found is not None and found.hash == event["hash"]


@dataclass(frozen=True)
class Reerased(messages.ErasedMessages):
    revoked: list[str]


def reerase(network: Client, newer: Snapshot) -> Reerased:
    here = Snapshot.of_network(network, with_events=False)
    revoked = sorted(newer.ids["revocations"] & (here.ids["tokens"] - here.ids["revocations"]))
    for id in revoked:
        request_with_retries(network, "POST", f"/admin/tokens/{quote(id, '')}/revoke")
    replies: list[messages.ErasedReceipts] = [
        act(network, messages.ERASE, id=id) for id in _deleted_since(here, newer, network)
    ]
    # A failed try can be older than the export, and the message that followed it newer.
    receipts = sorted(newer.ids["erasures"]) if "erasures" in act(network, STATE).parts else []
    for start in range(0, len(receipts), messages.MAX_ERASURES):
        some = receipts[start : start + messages.MAX_ERASURES]
        replies.append(act(network, messages.ERASE_RECEIPTS, receipts=some))
    return Reerased(**vars(messages.together(replies)), revoked=revoked)
