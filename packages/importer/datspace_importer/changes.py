"""The files that an import writes and removes. All are known before any is touched."""

import filecmp
import shutil
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Changes:
    root: Path
    # By path from the root: a text, or a file to copy.
    written: dict[str, str | Path] = field(default_factory=dict)
    removed: set[str] = field(default_factory=set)
    # The owner's files among those.
    in_the_way: set[str] = field(default_factory=set)

    def put(self, name: str, content: str | Path, *, is_edit: bool = False) -> None:
        """Plans to write a file. `is_edit` says that it keeps what the owner has there."""
        path = self.root / name
        is_example = name in self.removed
        self.removed.discard(name)
        if path.is_file() and _is_same(path, content):
            self.written.pop(name, None)
            return
        self.written[name] = content
        if not (is_example or is_edit):
            self._clear(path)
        for folder in path.relative_to(self.root).parents[:-1]:
            if not (self.root / folder).is_dir():
                self._clear(self.root / folder)

    def holds(self, name: str) -> bool:
        """Whether a file will be there once the changes so far are made."""
        return name in self.written or (name not in self.removed and (self.root / name).is_file())

    def has_just(self, name: str, content: str | Path) -> bool:
        """Whether a file will have this very content."""
        return self.holds(name) and _is_same(self.written.get(name, self.root / name), content)

    def text_of(self, name: str) -> str:
        """What a file will hold once the changes so far are made. Empty if it will not be there."""
        content = self.written.get(name, "" if name in self.removed else self.root / name)
        if isinstance(content, Path):
            return content.read_text("utf-8-sig") if content.is_file() else ""
        return content

    def lines_of(self, name: str) -> list[str]:
        return self.text_of(name).rstrip("\n").splitlines()

    def add_lines(self, name: str, lines: list[str], heading: str) -> None:
        """Adds the lines that a file lacks, after the owner's. A new file starts with a comment."""
        kept = self.lines_of(name)
        there = set(kept)
        if new := [line for line in dict.fromkeys(lines) if line not in there]:
            self.put(name, "\n".join([*(kept or [f"# {heading}"]), *new, ""]), is_edit=True)

    def displace(self, name: str) -> None:
        """Removes a file that would clash with a new one of another name."""
        if name not in self.removed:
            self._clear(self.root / name)

    def _clear(self, path: Path) -> None:
        if path.exists() or path.is_symlink():
            name = path.relative_to(self.root).as_posix()
            self.in_the_way.add(name)
            if name not in self.written:
                self.removed.add(name)

    def apply(self) -> None:
        # Removed first, so that nothing is written through a link.
        for name in self.removed | self.in_the_way:
            path = self.root / name
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
        for name, content in self.written.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copyfile(content, path)
            else:
                path.write_text(content, "utf-8")


def _is_same(one: str | Path, other: str | Path) -> bool:
    if isinstance(one, Path) and isinstance(other, Path):
        return filecmp.cmp(one, other, shallow=False)
    texts = {
        c.read_text("utf-8-sig", "replace") if isinstance(c, Path) else c for c in (one, other)
    }
    return len(texts) == 1
