"""What earlier imports brought, so that what the owner took out since does not come back.

It is a file of hashes beside the project's other local data. Without it, an import only adds.
"""

from hashlib import sha256
from pathlib import Path

from datspace_site.atomic import replacing

_FILE = ".datspace/imported.txt"


class History:
    def __init__(self, root: Path) -> None:
        self._path = root / _FILE
        text = self._path.read_text("ascii", "replace") if self._path.is_file() else ""
        self._before = set(text.split())
        self._now: set[str] = set()

    def had(self, *thing: object) -> bool:
        """Whether an earlier command added it."""
        return _mark(thing) in self._before

    def has(self, *thing: object) -> bool:
        """Whether an earlier command, or an earlier source of this one, added it."""
        return self.had(*thing) or _mark(thing) in self._now

    def add(self, *thing: object) -> None:
        self._now.add(_mark(thing))

    def save(self) -> None:
        with replacing(self._path) as draft:
            draft.write_text("\n".join(sorted(self._before | self._now)), "ascii")


def _mark(thing: object) -> str:
    return sha256(ascii(thing).encode()).hexdigest()[:16]
