"""Writing an export file, as the command and the Worker's backups both do. Nothing here does I/O.

The file is JSON lines: a header, one line for each page of rows, and a closing line with a digest
of the others. A backup is written over many alarms, so all state here is plain data. That rules
out hashlib's, which is why the digest is `chained`. In stored files of version 1 it is the SHA-256.
"""

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

FORMAT, VERSION = "datspace-export", 2
# The parts that are hash chains.
CHAINS = ("events", "rules", "trail")

Line = dict[str, Any]


@dataclass(frozen=True)
class Plan:
    # In the order in which they are read.
    parts: list[str]
    # The place of each part's last row.
    cut: dict[str, int]
    # The parts that account for deleted rows. They are read to a second cut, after the others.
    tombstones: list[str]
    # The network's id, if its bucket keeps the record of withdrawals.
    network: str | None = None


@dataclass(frozen=True)
class Page:
    rows: list[dict[str, Any]]
    # The place of the last of them.
    next: int | None = None


@dataclass
class Position:
    """How far an export has read. It is done when `ends` is empty."""

    # The parts still to be read, in order, each with its cut. A tombstone's is None until its turn.
    ends: dict[str, int | None]
    # The place of the last row that was read of `part`.
    after: int = 0

    @classmethod
    def start(cls, plan: Plan) -> "Position":
        ends = {part: None if part in plan.tombstones else plan.cut[part] for part in plan.parts}
        return cls({part: end for part, end in ends.items() if end != 0})

    @property
    def part(self) -> str:
        return next(iter(self.ends))

    @property
    def end(self) -> int | None:
        """If it is None, call `cut_again` before the next page is read."""
        return self.ends[self.part]

    def cut_again(self, cut: dict[str, int]) -> None:
        self.ends |= {part: cut[part] for part, end in self.ends.items() if end is None}

    def advance(self, page: Page) -> Line | None:
        """Takes the page of `part` that follows `after`. Gives its line, if it has rows."""
        line = {"part": self.part, "rows": page.rows} if page.rows else None
        if page.next in (None, self.end):
            del self.ends[self.part]
            self.after = 0
        else:
            self.after = page.next or 0
        return line


def chained(digest: str, line: bytes) -> str:
    """The SHA-256 of the digest so far, in hex, followed by the next line."""
    return sha256(digest.encode() + line).hexdigest()


@dataclass
class ExportWriter:
    digest: str = ""

    def header(self, fields: Line) -> bytes:
        return self.line({"format": FORMAT, "version": VERSION, **fields})

    def line(self, line: Line) -> bytes:
        encoded = json.dumps(line, separators=(",", ":")).encode() + b"\n"
        self.digest = chained(self.digest, encoded)
        return encoded

    def closing_line(self) -> bytes:
        return json.dumps({"sha256": self.digest}).encode() + b"\n"
