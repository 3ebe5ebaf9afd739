"""What the backups keep in R2, and under which keys."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from datspace_ai.ports import Blobs
from datspace_contract.backup.export_file import ExportWriter, Position
from datspace_contract.registry.lines import minute

PREFIX, SUFFIX = "backups/", ".jsonl"
# A backup's id is the time of its cut, in a form that every file system takes.
_ID = "%Y-%m-%dT%H%M%SZ"
# Its name is its id, a dot and its network's id. Some stored ones have only the first.
_NAME = re.compile(rf"{PREFIX}(\d{{4}}-\d\d-\d\dT\d{{6}}Z(\.[0-9a-f]+)?){re.escape(SUFFIX)}")


def id_at(seconds: float) -> str:
    return datetime.fromtimestamp(int(seconds), UTC).strftime(_ID)


def seconds_of(name: str) -> float:
    """Raises ValueError for what is no id or name."""
    return datetime.fromisoformat(name.partition(".")[0].replace("-", "")).timestamp()


def name_in(key: str) -> str | None:
    """None for any other object in the bucket."""
    with suppress(ValueError):
        if (found := _NAME.fullmatch(key)) and seconds_of(found[1]):
            return found[1]
    return None


def key_of(name: str) -> str:
    return f"{PREFIX}{name}{SUFFIX}"


@dataclass(frozen=True)
class Keys:
    """One network's, as several may share the bucket."""

    # The folder of its work.
    work: str
    network: str = ""

    @classmethod
    def of(cls, network: str) -> "Keys":
        return cls(f"{PREFIX}work/{network}/", network)

    def backup(self, id: str) -> str:
        return key_of(f"{id}.{self.network}")

    def tail(self, turn: int) -> str:
        """Two take turns, so the one which the stored progress names is never written over."""
        return f"{self.work}tail-{turn % 2}"

    @property
    def progress(self) -> str:
        """Only the job writes this and the tails."""
        return f"{self.work}progress.json"

    @property
    def asked(self) -> str:
        """Only requests write this: a new random text each time that the owner asks."""
        return f"{self.work}asked"


@dataclass
class Run:
    """A backup that is being written. Its bytes so far are the uploaded pieces, then the tail."""

    id: str
    upload: str
    position: Position
    writer: ExportWriter
    # The hash of the last row that was read, if its part is a chain.
    last_hash: str = ""
    tags: list[str] = field(default_factory=list)
    turn: int = 0


@dataclass(frozen=True)
class FailedTry:
    at: str
    message: str
    fix: str

    def __str__(self) -> str:
        return f"The try at {minute(self.at)} failed. {self.message} The network will try again."


@dataclass
class Progress:
    run: Run | None = None
    # The text of `Keys.asked` when the last run began.
    answered: str | None = None
    # The last try, if it failed.
    failure: FailedTry | None = None

    @classmethod
    async def load(cls, blobs: Blobs, keys: Keys) -> "Progress":
        text = await blobs.get(keys.progress) or "{}"
        try:
            return TypeAdapter(cls).validate_json(text, extra="forbid")
        except ValidationError:  # To begin again is better than never to back up.
            return cls()

    async def save(self, blobs: Blobs, keys: Keys) -> None:
        await blobs.put(keys.progress, to_json(self).decode())
