"""An export file: writing one, checking one, and loading one into a new network.

The file is JSON lines, so memory stays flat: a header, one line for each page as the network gave
it, and a closing line with a digest of all the lines before it.
"""

import json
import os
import shutil
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

from datspace_cli.audit.trust import current_trust, opened, recall, recall_all, remember, served_key
from datspace_cli.backup.references import References
from datspace_cli.backup.revived import confirm_revived
from datspace_cli.client.client import Client
from datspace_cli.client.retry import request_with_retries
from datspace_cli.failure import ApiError, Failure, Misuse, Unreachable
from datspace_cli.terminal import note, progress, say, say_json
from datspace_contract.backup.export_file import CHAINS, ExportWriter, Line, digest_for
from datspace_contract.core.model import MAX_SAFE_INTEGER
from datspace_contract.ledger.events import Event, timestamp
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
_NO_CUT = (
    "This network's release cannot be exported as of one moment. Calls that it answers meanwhile "
    "may be saved only in part, and steady calls with a token keep the export from ending."
)


def newest_event(network: Client, before: int | None = None) -> Event | None:
    reply = request_with_retries(
        network, "GET", "/ledger.json", params={"limit": 1, "before": before}
    )
    return next(iter(network.typed(Feed, reply).events), None)


def save(network: Client, path: Path) -> None:
    """Writes a file that only its owner can read. A failure leaves nothing at `path`."""
    # Taken before the cut, so that every event it signs is in the file.
    try:
        trust, is_consistent = current_trust(network, recall(network.api)), True
    except (Broken, Failure):
        trust, is_consistent = current_trust(network, None), False
        note("This ledger could not be held to the checkpoint kept for it. Run datspace verify.")
    header = {"at": timestamp(), "api": network.api, **(asdict(trust) if trust else {})}
    plan = plan_of(network)
    if "network" in plan:
        header["network"] = plan["network"]
    # It has no name, so a killed export leaves no hidden file of private messages.
    with tempfile.TemporaryFile(dir=path.parent) as download:
        writer = ExportWriter(sha256())
        download.write(writer.header(header))
        download.writelines(map(writer.line, pages(network, plan)))
        download.write(writer.closing_line())
        _copy(download, path)
    if is_consistent:
        # So that an older export cannot be restored under this key by mistake.
        remember(network.api, trust)


def fetch(network: Client, route: str, path: Path) -> None:
    """As `save`, for a file that the network has ready."""
    with tempfile.TemporaryFile(dir=path.parent) as download, progress("Downloading") as advance:
        for chunk, size in network.download(route):
            download.write(chunk)
            advance(download.tell(), size)
        _copy(download, path)


def require_free(path: Path, force: bool) -> None:
    if path.exists() and not (force and path.is_file()):
        raise Misuse(f"{path} exists. Name another file, or add --force.")
    if not path.parent.is_dir():
        raise Misuse(f"There is no folder {path.parent}.")


def say_saved(path: Path, as_json: bool) -> None:
    """Checks the file first."""
    try:
        saved = Export.open(path)
    except Failure as failure:
        raise Failure(f"The data was saved, but {failure}") from None
    saved.note_gaps()
    if as_json:
        head = asdict(saved.head)
        say_json({"file": str(path), "head": head, "counts": saved.counts, "gaps": saved.gaps})
    else:
        say(f"Saved {saved} to {path}\nThe head is event {saved.head.seq}, {saved.head.hash}")


def _copy(source: IO[bytes], path: Path) -> None:
    source.seek(0)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            shutil.copyfileobj(source, file)
            file.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def plan_of(network: Client) -> Line:
    return request_with_retries(network, "GET", "/admin/export")


def pages(network: Client, plan: Line, without: Container[str] = ()) -> Iterator[Line]:
    """All that the network stores, as of the moment of the plan."""
    if "cut" not in plan:
        note(_NO_CUT)
    for part in _listed(plan, "parts"):
        if part in without:
            continue
        if part in plan.get("tombstones", ()):
            # Cut anew, to account for the rows that were deleted while the others were read.
            end = plan_of(network)["cut"][part]
        elif "cut" in plan:
            end = plan["cut"][part]
        elif part == _LEDGER and (head := newest_event(network)):
            end = head.seq
        else:
            end = MAX_SAFE_INTEGER
        yield from _pages_of(network, part, end)


def _pages_of(network: Client, part: str, end: int) -> Iterator[Line]:
    after, path = 0, f"/admin/export/{quote(part, '')}"
    with progress(f"Saving {part}") as advance:
        while after < end:
            page = request_with_retries(
                network, "GET", path, params={"after": after, "through": end}
            )
            if not (rows := _listed(page, "rows")):
                return
            if not isinstance(page.get("next"), int) or page["next"] <= after:
                raise Unreachable(f"The pages of {part} do not advance.")
            yield {"part": part, "rows": rows}
            after = page["next"]
            advance(after, None if end == MAX_SAFE_INTEGER else end)


def _listed(reply: dict[str, Any], name: str) -> list[Any]:
    if not isinstance(found := reply.get(name), list):
        raise Unreachable(f"The network's reply holds no list of {name}.")
    return found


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
        lines = lines_of(path)
        header = next(lines)
        signed = opened(Trust(header["key"], header["checkpoint"])) if "key" in header else None
        kept = [(trust.key, opened(trust)) for trust in recall_all()]
        wanted = {point.size for _, point in kept} | {signed.size if signed else 0}
        chains = {part: Chain() for part in CHAINS}
        counts, tree = Counter[str](), merkle.Frontier()
        roots = {0: tree.root()}
        with progress("Checking the export") as advance, closing(References()) as references:
            for page in lines:
                part = page["part"]
                counts[part] += len(page["rows"])
                references.add(part, page["rows"])
                for row in page["rows"] if part in chains else ():
                    entry = chains[part].follow(row)
                    if part == _LEDGER:
                        tree.append(entry)
                        if tree.size in wanted:
                            roots[tree.size] = tree.root()
                advance(counts.total(), None)
            gaps = references.gaps()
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
        state = request_with_retries(
            network, "GET", "/admin/restore", params={"network": self.source}
        )
        if not state.get("open"):
            raise Failure(HAS_EVENTS)
        if homeless := [part for part in self.counts if part not in _listed(state, "parts")]:
            fix = "Give it the bindings that the exported network had."
            raise Failure(f"This network has no store for {', '.join(homeless)}. {fix}")
        self.refuse_fork(served_key(network))
        self.note_gaps()
        if state.get("record"):
            note("What was erased, revoked or banned since this export is on record, and stays so.")
        else:
            confirm_revived(lines_of(self.path), address or network.api)
        # Said first, as a killed command says nothing.
        note(f"Restoring {self.path}. If this is interrupted, {_RUN_AGAIN}")
        try:
            self._load(network)
        except (ApiError, Unreachable, KeyboardInterrupt) as failure:
            if isinstance(failure, ApiError) and failure.status < 429:
                raise
            reason = str(failure) or "Interrupted."
            raise Failure(f"{reason}\nThe restore is not finished: {_RUN_AGAIN}") from None

    def note_gaps(self) -> None:
        if self.gaps:
            found = "; ".join(f"{count} {what}" for what, count in self.gaps.items())
            note(
                f"{self.path} is not whole. It has {found}. An export by release 0.3 of a network "
                "in use leaves such gaps, and a restore of it keeps them. All else in it restores."
            )

    def _load(self, network: Client) -> None:
        done, lines = 0, lines_of(self.path)
        next(lines)
        with progress("Restoring") as advance:
            for page in lines:
                path = f"/admin/restore/{quote(page['part'], '')}"
                request_with_retries(network, "POST", path, json={"rows": page["rows"]})
                done += len(page["rows"])
                advance(done, sum(self.counts.values()))
        request_with_retries(network, "POST", "/admin/restore", json=asdict(self.head))

    def __str__(self) -> str:
        return ", ".join(f"{n} {part}" for part, n in self.counts.items()) or "an empty network"


def lines_of(path: Path) -> Iterator[Line]:
    """The header, then the pages. Raises at the end unless the closing line vouches for them."""
    digest = None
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
            if not (digest := digest or digest_for(line)):
                raise Broken("malformed", "it is in a format that this datspace does not know")
            if "sha256" in line:
                rest = file.read(_MAX_LINE_BYTES).strip() or file.read(1)
                if line["sha256"] != digest.hexdigest() or rest:
                    raise Broken("edited", "it was changed after it was written")
                return
            digest.update(encoded)
            yield line
    raise Broken("truncated", "it is cut off before its closing line")
