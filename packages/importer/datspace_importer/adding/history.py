"""What earlier imports brought, so that what the owner deleted since does not come back.

Each thing is stored as a hash, in a file that is committed with the content. A hash confirms a
guess, so those of private things that could be guessed go in a second file, which git ignores.
"""

from hashlib import sha256
from pathlib import Path

from datspace_site.atomic import replacing

_COMMITTED, _LOCAL = "content/.imported", ".datspace/imported.txt"


class History:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._hashes = {name: _read(root / name) for name in (_COMMITTED, _LOCAL)}
        self._before = self._hashes[_COMMITTED] | self._hashes[_LOCAL]

    def had(self, *thing: object) -> bool:
        """Whether an earlier command added it."""
        return _hash(thing) in self._before

    def has(self, *thing: object) -> bool:
        """Whether an earlier command, or an earlier source of this one, added it."""
        return any(_hash(thing) in hashes for hashes in self._hashes.values())

    def add(self, *thing: object, is_private: bool = False) -> None:
        self._hashes[_LOCAL if is_private else _COMMITTED].add(_hash(thing))

    def save(self) -> None:
        for name, hashes in self._hashes.items():
            with replacing(self._root / name) as draft:
                draft.write_text("".join(f"{each}\n" for each in sorted(hashes)), "utf-8")


def _read(path: Path) -> set[str]:
    return set(path.read_text("utf-8-sig", "replace").split() if path.is_file() else ())


def _hash(thing: object) -> str:
    return sha256(ascii(thing).encode()).hexdigest()[:16]
