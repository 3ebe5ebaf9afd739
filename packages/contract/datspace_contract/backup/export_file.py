"""The lines of an export file: a header, one line for each page, and a closing line.

The closing line holds a digest of the others. In version 1 that is their SHA-256. A backup is
written over many alarms, and hashlib's state cannot be stored, so version 2 has a `RunningDigest`.
"""

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Protocol

FORMAT = "datspace-export"
# The parts that are hash chains.
CHAINS = ("events", "rules", "trail")

Line = dict[str, Any]


class Digest(Protocol):
    def update(self, line: bytes, /) -> None: ...

    def hexdigest(self) -> str: ...


@dataclass
class RunningDigest:
    """The SHA-256 of the digest so far, in hex, followed by the next line."""

    so_far: str = ""

    def update(self, line: bytes) -> None:
        self.so_far = sha256(self.so_far.encode() + line).hexdigest()

    def hexdigest(self) -> str:
        return self.so_far


def digest_for(header: Line) -> Digest | None:
    """None for a format that is not known."""
    if header["format"] != FORMAT or header["version"] not in (1, 2):
        return None
    return sha256() if header["version"] == 1 else RunningDigest()


@dataclass
class ExportWriter:
    digest: Digest

    def header(self, fields: Line) -> bytes:
        version = 2 if isinstance(self.digest, RunningDigest) else 1
        return self.line({"format": FORMAT, "version": version, **fields})

    def line(self, line: Line) -> bytes:
        encoded = json.dumps(line, separators=(",", ":")).encode() + b"\n"
        self.digest.update(encoded)
        return encoded

    def closing_line(self) -> bytes:
        return json.dumps({"sha256": self.digest.hexdigest()}).encode() + b"\n"
