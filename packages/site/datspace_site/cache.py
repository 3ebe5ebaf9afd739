"""Files under `.datspace/cache/`, which may be deleted at any time."""

import pickle
from collections.abc import Callable
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any, TypeVar

from datspace_site.atomic import replacing
from datspace_site.output import stamp_of

T = TypeVar("T")

_MAKERS = ("assets", "drawings", "markdown", "media")


def folder(root: Path, name: str) -> Path:
    return root / ".datspace" / "cache" / name


def key_of(*parts: object) -> str:
    """A change to the code that makes what is kept changes every key."""
    return sha256(_code() + repr(parts).encode()).hexdigest()[:32]


def write(path: Path, data: bytes) -> Path:
    """Whole or not at all, as two builds may run at once."""
    # Not truncated again, which makes ext4 write the file out as it is closed.
    with replacing(path) as draft, draft.open("ab") as file:
        file.write(data)
    return path


def store(path: Path, key: str, value: object) -> None:
    write(path, key.encode() + pickle.dumps(value))


def recall(path: Path, key: str) -> Any:
    """What was stored under this key, or None."""
    try:
        data = path.read_bytes()
        return pickle.loads(data[len(key) :]) if data.startswith(key.encode()) else None
    except (OSError, EOFError, pickle.UnpicklingError):
        return None


def kept(path: Path, key: str, make: Callable[[], T]) -> T:
    """What was stored under this key, or else what `make` gives, which is stored."""
    value: T | None = recall(path, key)
    if value is None:
        store(path, key, value := make())
    return value


def digest_of(root: Path, file: Path) -> str:
    """A hash of the file's bytes, which are read only if it was touched."""

    def read() -> str:
        with file.open("rb") as opened:
            return file_digest(opened, sha256).hexdigest()

    return kept(folder(root, "digests") / key_of(file), key_of(stamp_of(file)), read)


@cache
def _code() -> bytes:
    here = Path(__file__).parent
    files = sorted(f for name in _MAKERS for f in here.glob(f"{name}/*.py"))
    return sha256(b"".join(file.read_bytes() for file in files)).digest()
