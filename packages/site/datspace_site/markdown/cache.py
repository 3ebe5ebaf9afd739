"""Files under `.datspace/cache/`, which may be deleted at any time."""

import pickle
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

from datspace_site.atomic import replacing


def folder(root: Path, name: str) -> Path:
    return root / ".datspace" / "cache" / name


def key_of(*parts: object) -> str:
    """A change to the code here, or in `media`, changes every key."""
    return sha256(_code() + repr(parts).encode()).hexdigest()[:32]


def write(path: Path, data: bytes) -> Path:
    """Whole or not at all, as two builds may run at once."""
    with replacing(path) as draft:
        draft.write_bytes(data)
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


def digest_of(root: Path, file: Path) -> str:
    """A hash of the file's bytes, which are read only if it was touched."""
    stat = file.stat()
    key = key_of(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    memo = folder(root, "digests") / key_of(file)
    digest: str | None = recall(memo, key)
    if digest is None:
        with file.open("rb") as opened:
            digest = file_digest(opened, sha256).hexdigest()
        store(memo, key, digest)
    return digest


@cache
def _code() -> bytes:
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), *here.with_name("media").glob("*.py")])
    return sha256(b"".join(file.read_bytes() for file in files)).digest()
