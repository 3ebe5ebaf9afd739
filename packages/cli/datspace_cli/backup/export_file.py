"""Checks an export file, and loads it into a new network. It is read a line at a time."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from hashlib import sha256
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from datspace_ai.features.backup.restore import FINISH, LOAD, STATE
from datspace_cli.audit.trust import opened, recall_all, served_key
from datspace_cli.backup.index import Index
from datspace_cli.backup.revived import confirm_revived
from datspace_cli.client.actions import act
from datspace_cli.client.client import Client
from datspace_cli.client.retry import request_with_retries
from datspace_cli.failure import ApiError, Failure, Unreachable
from datspace_cli.terminal import note, progress
from datspace_contract.backup.export_file import CHAINS, FORMAT, VERSION, Line, chained
from datspace_contract.ledger.events import Event
from datspace_contract.ledger.proofs import Feed
from datspace_contract.verifier import Broken, merkle
from datspace_contract.verifier.audit import Trust
from datspace_contract.verifier.chain import Chain

HAS_EVENTS = "This network already has events. An export is restored only into a new one."
_LEDGER = "events"
# A network takes pages of 8 MiB, and the file's escapes make text up to three times as long.
_MAX_LINE_BYTES = 24 << 20
# Each value costs far more memory than its text. No real page has this many.
_MAX_LINE_VALUES = 2_000_000
_RUN_AGAIN = "run the same command again, with the same file; it goes on where it stopped."


def newest_event(network: Client, before: int | None = None) -> Event | None:
    reply = request_with_retries(
        network, "GET", "/ledger.json", params={"limit": 1, "before": before}
    )
    return next(iter(network.typed(Feed, reply).events), None)


@dataclass(frozen=True)
class Export:
    """A file that has been read to its end and found whole."""

    path: Path
    head: Chain
    counts: dict[str, int]
    # For each key with a kept checkpoint that these events do not reach or match, its size.
    forks: dict[str, int]
    # For each kind of row that names one which the file lacks, how many there are.
    gaps: dict[str, int]
    at: str
    # The id of the network that it came from, if that kept a record of withdrawals.
    source: str

    @classmethod
    def open(cls, path: Path) -> "Export":
        try:
            return cls._check(path)
        except Broken as broken:
            raise Failure(f"{path} cannot be restored: {broken}.") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, sqlite3.Error):
            raise Failure(f"{path} is damaged, or was not written by datspace export.") from None

    @classmethod
    def _check(cls, path: Path) -> "Export":
        lines = _lines_of(path)
        header = next(lines)
        signed = opened(Trust(header["key"], header["checkpoint"])) if "key" in header else None
        kept = [(trust.key, opened(trust)) for trust in recall_all()]
        wanted = {point.size for _, point in kept} | {signed.size if signed else 0}
        chains = {part: Chain() for part in CHAINS}
        counts, tree = Counter[str](), merkle.Frontier()
        roots = {0: tree.root()}
        with progress("Checking the export") as advance, closing(Index()) as index:
            for page in lines:
                part = page["part"]
                counts[part] += len(page["rows"])
                index.add(part, page["rows"])
                for row in page["rows"] if part in chains else ():
                    entry = chains[part].follow(row)
                    if part == _LEDGER:
                        tree.append(entry)
                        if tree.size in wanted:
                            roots[tree.size] = tree.root()
                advance(counts.total(), None)
            gaps = index.gaps()
        if signed and roots.get(signed.size) != signed.root:
            raise Broken("rewritten", "its events are not the ones that its checkpoint signs")
        forks = {key: point.size for key, point in kept if roots.get(point.size) != point.root}
        at, source = str(header["at"]), str(header.get("network", ""))
        return cls(path, chains[_LEDGER], dict(counts), forks, gaps, at, source)

    def refuse_fork(self, key: str | None) -> None:
        """A network that signed these events with `key` must not contradict what `key` signed."""
        if key in self.forks:
            raise Failure(
                f"{self.path} ({self.head.seq} events) is behind a checkpoint of {self.forks[key]} "
                "events that was signed with the same key, so restoring it would sign a fork. "
                "Use a newer export, or a new LEDGER_KEY."
            )

    def restore(self, network: Client, address: str | None = None) -> None:
        """Pages that are already there are passed over, so this can be run again.
        `address` is where the owner will find the network, if not where it is loaded."""
        state = act(network, STATE, network=self.source)
        if not state.open:
            raise Failure(HAS_EVENTS)
        if homeless := [part for part in self.counts if part not in state.parts]:
            fix = "Give it the bindings that the exported network had."
            raise Failure(f"This network has no store for {', '.join(homeless)}. {fix}")
        self.refuse_fork(served_key(network))
        self.note_gaps()
        if state.record:
            note("What was erased, revoked or banned since this export is on record, and stays so.")
        else:
            with closing(Index(self.pages())) as index:
                confirm_revived(index, self.at, address or network.api)
        # Said first, as a killed command says nothing.
        note(f"Restoring {self.path}. If this is interrupted, {_RUN_AGAIN}")
        try:
            self._load(network)
        except (ApiError, Unreachable, KeyboardInterrupt) as failure:
            if isinstance(failure, ApiError) and failure.status < 429:
                raise
            reason = str(failure) or "Interrupted."
            raise Failure(f"{reason}\nThe restore is not finished: {_RUN_AGAIN}") from None

    def pages(self) -> Iterator[Line]:
        return islice(_lines_of(self.path), 1, None)

    def note_gaps(self) -> None:
        if self.gaps:
            found = "; ".join(f"{count} {what}" for what, count in self.gaps.items())
            note(
                f"{self.path} is not whole. It has {found}. An export by release 0.3 of a network "
                "in use leaves such gaps, and a restore of it keeps them. All else in it restores."
            )

    def _load(self, network: Client) -> None:
        done = 0
        with progress("Restoring") as advance:
            for page in self.pages():
                path = LOAD.path.format(part=quote(page["part"], ""))
                request_with_retries(network, "POST", path, json={"rows": page["rows"]})
                done += len(page["rows"])
                advance(done, sum(self.counts.values()))
        act(network, FINISH, **asdict(self.head))

    def __str__(self) -> str:
        return ", ".join(f"{n} {part}" for part, n in self.counts.items()) or "an empty network"


def _lines_of(path: Path) -> Iterator[Line]:
    """The header, then the pages. Raises at the end unless the closing line vouches for them."""
    version, plain_digest, digest = None, sha256(), ""
    with path.open("rb") as file:
        for number, encoded in enumerate(iter(lambda: file.readline(_MAX_LINE_BYTES), b"")):
            values = sum(map(encoded.count, (b",", b"[", b"{")))
            if len(encoded) == _MAX_LINE_BYTES or values > _MAX_LINE_VALUES:
                limit = f"{_MAX_LINE_BYTES >> 20} MiB or {_MAX_LINE_VALUES:,} values"
                raise Broken("malformed", f"line {number + 1} is over the limit of {limit}")
            if encoded.startswith(b"\x1f\x8b"):
                raise Broken("malformed", "it is compressed. Unpack it with gunzip first")
            if number and not encoded.endswith(b"\n"):
                break
            line = json.loads(encoded)
            if not number and line["format"] == FORMAT:
                version = line["version"]
            if version not in (1, VERSION):
                raise Broken("malformed", "it is in a format that this datspace does not know")
            if "sha256" in line:
                rest = file.read(_MAX_LINE_BYTES).strip() or file.read(1)
                if line["sha256"] != (plain_digest.hexdigest() if version == 1 else digest) or rest:
                    raise Broken("edited", "it was changed after it was written")
                return
            plain_digest.update(encoded)
            digest = chained(digest, encoded)
            yield line
    raise Broken("truncated", "it is cut off before its closing line")
