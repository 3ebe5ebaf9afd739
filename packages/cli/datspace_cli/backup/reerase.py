"""Deletes and revokes again what a restore of an older export brought back."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from datspace_ai.features.inbox.messages import (
    ERASE,
    ERASE_RECEIPTS,
    MAX_ERASURES,
    ErasedReceipts,
    backup_notes,
    together,
)
from datspace_cli.backup.export_file import Export, lines_of, newest_event, pages, plan_of
from datspace_cli.client.actions import act
from datspace_cli.client.client import Client
from datspace_cli.client.retry import request_with_retries
from datspace_cli.output import say_line
from datspace_contract.backup.export_file import Line
from datspace_contract.core.remote import plain
from datspace_contract.ledger.events import timestamp


@dataclass
class Newer:
    """What a later state of the network knows to be gone."""

    at: str
    messages: set[str] = field(default_factory=set)
    erased_messages: set[str] = field(default_factory=set)
    erased_receipts: set[str] = field(default_factory=set)
    revoked_tokens: set[str] = field(default_factory=set)
    # Its `message.received` events.
    arrivals: list[Line] = field(default_factory=list)

    @classmethod
    def in_file(cls, path: Path) -> "Newer":
        newer, lines = cls(Export.open(path).at), lines_of(path)
        next(lines)
        newer._read(lines)
        return newer

    @classmethod
    def in_network(cls, network: Client) -> "Newer":
        newer = cls(timestamp())
        newer._read(pages(network, plan_of(network), without={"payloads"}))
        return newer

    def lacks_on_purpose(self, messages: list[Line], network: Client) -> list[str]:
        """Release 0.3 and a network without D1 keep no record of a deleted message. But one that
        arrived while the two histories were the same, and is missing here, was deleted."""
        shared = bisect_left(self.arrivals, True, key=lambda event: not _has(network, event))
        until = min(self.arrivals[shared - 1]["at"], self.at) if shared else ""
        return [
            message["id"]
            for message in messages
            if message["id"] in self.erased_messages
            or (message["id"] not in self.messages and message["at"] <= until)
        ]

    def _read(self, lines: Iterable[Line]) -> None:
        gathered = {
            "messages": (self.messages, "id"),
            "erased_messages": (self.erased_messages, "id"),
            "erasures": (self.erased_receipts, "invocation_id"),
            "revocations": (self.revoked_tokens, "token_id"),
        }
        for page in lines:
            if page["part"] in gathered:
                ids, name = gathered[page["part"]]
                ids.update(row[name] for row in page["rows"])
            elif page["part"] == "events":
                self.arrivals += [e for e in page["rows"] if e["type"] == "message.received"]


def _has(network: Client, event: Line) -> bool:
    found = newest_event(network, before=event["seq"] + 1)
    return found is not None and found.hash == event["hash"]


def reerase(network: Client, newer: Newer, messages: list[Line]) -> dict[str, Any]:
    """`messages` are the network's. Gives the ids of what it changed, and the backups that hold
    what it erased."""
    has_receipts = "tokens" in request_with_retries(network, "GET", "/admin/restore")["parts"]
    tokens = request_with_retries(network, "GET", "/admin/tokens")["tokens"] if has_receipts else []
    revoked = [t["id"] for t in tokens if t["id"] in newer.revoked_tokens and not t["revoked"]]
    for id in revoked:
        request_with_retries(network, "POST", f"/admin/tokens/{quote(id, '')}/revoke")
    deleted = newer.lacks_on_purpose(messages, network)
    replies: list[ErasedReceipts] = [act(network, ERASE, id=id) for id in deleted]
    # A failed try can be older than the export, and the message that followed it newer.
    receipts = sorted(newer.erased_receipts) if has_receipts else []
    for start in range(0, len(receipts), MAX_ERASURES):
        some = {"receipts": receipts[start : start + MAX_ERASURES]}
        replies.append(act(network, ERASE_RECEIPTS, **some))
    erased = together(replies)
    for line in backup_notes(erased.backups):
        say_line(line)
    return {**plain(erased), "revoked": revoked}
