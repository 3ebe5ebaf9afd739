"""The old site's folder. It is only read, and remembers which of its files were accounted for."""

import datetime
import json
import os
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pathspec import GitIgnoreSpec

from datspace_importer.errors import CannotImport, Unreadable
from datspace_importer.reading.paths import prefix_of, suffix
from datspace_importer.reading.stated import tracked
from datspace_importer.reading.time_limit import time_limit
from datspace_site.litter import is_litter
from datspace_site.loading.bounded import MAX_FILE_BYTES, load_json, load_toml, load_yaml

MAX_FILES = 100_000
IGNORED = "an ignore file, or an .htaccess, holds it back"
# What tools install or build, which is no part of a site's source.
_TOOL_FOLDERS = {"node_modules", "__pycache__"}
_IGNORE_FILES = (".gitignore", ".eleventyignore", ".htaccess")
_LOCKED = re.compile(r"^\s*AuthType|\A[^<]*(deny from all|all denied)", re.I | re.MULTILINE)


@dataclass(frozen=True, order=True)
class Note:
    """Something that was left out or changed. Line 0 stands for the whole file."""

    file: str
    line: int
    message: str
    # `question`, if the owner must decide. `key`, `switch` or `setting`, if `key` was not used.
    kind: str = ""
    key: str = ""

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.message}"


class Source:
    """Files are named by their POSIX path from the folder. Only those in `files` can be read."""

    def __init__(
        self, root: Path, skipped: Path | None = None, *, files: dict[str, Path] | None = None
    ) -> None:
        """Given `files`, it has those alone. Otherwise it has all but those below `skipped`."""
        self.root = root.resolve()
        self.notes: set[Note] = set()
        # The notes of what was held back from readers, which the report starts with.
        self.held: set[Note] = set()
        self.withheld: set[str] = set()
        self._ignored: list[tuple[str, GitIgnoreSpec]] = []
        self.used: set[str] = set()
        # Each file's front matter or settings, with marks on the values that were used.
        self.stated: dict[str, Any] = {}
        # The zone of a time that names none.
        self.zone: datetime.tzinfo = datetime.UTC
        self.hidden: list[str] = []
        self.files: dict[str, Path] = files or {}
        if files is None:
            self._walk(skipped and skipped.resolve())

    def _walk(self, skipped: Path | None) -> None:
        def unreadable(error: OSError) -> None:
            self.note(self._name(Path(error.filename)), f"cannot be read ({error.strerror})")

        for top, folders, names in os.walk(self.root, onerror=unreadable):
            self.hidden += [
                self._name(Path(top, name))
                for name in sorted(folders + names)
                if not (_is_source(name) or is_litter(name) or name in (".git", *_IGNORE_FILES))
            ]
            folders[:] = [
                name
                for name in sorted(folders)
                if _is_source(name) and Path(top, name) != skipped
                if not Path(top, name, "pyvenv.cfg").exists()
            ]
            for path in (Path(top, name) for name in _IGNORE_FILES):
                if path.is_file() and not path.is_symlink():
                    name = self._name(path)
                    text = path.read_text("utf-8-sig", "replace")
                    if path.name == ".htaccess":
                        text = "*" if _LOCKED.search(text) else ""
                    self.ignore(name, text.splitlines(), posixpath.dirname(name))
            for path in (Path(top, name) for name in sorted(folders + names) if _is_source(name)):
                if not path.name.isprintable():
                    self.note(self._name(path), "was not imported: its name cannot be an address")
                elif path.is_symlink() and not self._leads_to_own_file(path):
                    self.note(self._name(path), "is a link that was not followed")
                elif path.is_file() and not os.access(path, os.R_OK):
                    self.note(self._name(path), "cannot be read")
                elif path.is_file():
                    self.files[self._name(path)] = path
            if len(self.files) > MAX_FILES:
                raise CannotImport(
                    f"{self.root} holds over {MAX_FILES:,} files. Name the site's own."
                )

    def _leads_to_own_file(self, link: Path) -> bool:
        target = Path(os.path.realpath(link))
        if not (target.is_relative_to(self.root) and target.is_file()):
            return False
        return all(map(_is_source, target.relative_to(self.root).parts))

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def note(self, file: str, message: str, line: int = 0) -> None:
        self.notes.add(Note(file, line, message))
        self.used.add(file)

    def ask(self, file: str, message: str) -> None:
        """Reports what needs the owner's decision."""
        self.notes.add(Note(file, 0, message, "question"))
        self.used.add(file)

    def track(self, file: str, said: Any) -> Any:
        """A file's values, of which the report names each that `values` is never asked for."""
        if file not in self.stated:
            self.stated[file] = tracked(said)
        return self.stated[file]

    def hold(self, file: str, message: str, line: int = 0) -> None:
        self.note(file, message, line)
        self.held.add(Note(file, line, message))

    def withhold(self, file: str, why: str) -> None:
        """Keeps a file from being copied, even for a page that links to it."""
        self.hold(file, f"was not imported: {why}")
        self.withheld.add(file)

    def ignore(self, file: str, patterns: list[str], folder: str) -> None:
        """Takes the patterns that a file gives for a folder, in git's form."""
        try:
            spec = GitIgnoreSpec.from_lines(re.sub(r"^(!?)\./", r"\1/", p) for p in patterns)
        except (ValueError, re.error) as error:
            raise Unreadable(file, error) from None
        self._ignored.append((prefix_of(folder), spec))

    def is_ignored(self, file: str) -> bool:
        with time_limit(file, 0):
            return any(
                file.startswith(folder) and spec.match_file(file[len(folder) :])
                for folder, spec in self._ignored
            )

    def leave(self, file: str, why: str) -> None:
        """Reports a whole file. What was noted of its lines has ceased to matter."""
        self.notes = {note for note in self.notes if note.file != file}
        self.stated.pop(file, None)
        self.note(file, why)

    def under(self, folder: str) -> dict[str, str]:
        """Each file below a folder, with its path from that folder."""
        prefix = prefix_of(folder)
        return {file: file[len(prefix) :] for file in self.files if file.startswith(prefix)}

    def first(self, *names: str) -> str | None:
        return next((name for name in names if name in self.files), None)

    def peek(self, file: str, most: int = MAX_FILE_BYTES) -> str:
        """A file's start, to tell what it is. This does not account for it."""
        with self.files[file].open(encoding="utf-8-sig", errors="replace") as opened:
            return opened.read(most)

    def text(self, file: str) -> str | None:
        """A file's text, or None, with a note, if it is too large or not UTF-8."""
        self.used.add(file)
        if self.files[file].stat().st_size > MAX_FILE_BYTES:
            self.note(file, f"was not imported: it is over {MAX_FILE_BYTES:,} bytes")
            return None
        try:
            return self.files[file].read_text("utf-8-sig")
        except UnicodeDecodeError:
            self.note(file, "was not imported: it is not UTF-8")
            return None

    def data(self, file: str) -> Any:
        """A data file's values, or None, with a note, if it is broken."""
        try:
            return self.track(file, parse(self.text(file) or "", suffix(file)))
        except ValueError as error:
            self.note(file, f"was not imported: it is not valid ({error})")
            return None

    def settings(self, file: str) -> Any:
        """A config's values. Every address depends on them, so a broken one stops the import."""
        text = self.text(file)
        try:
            if text is None:
                raise ValueError("it is too large, or not UTF-8")
            return self.track(file, parse(text, posixpath.splitext(file)[1]))
        except ValueError as error:
            raise Unreadable(file, error) from None


def _is_source(name: str) -> bool:
    is_hidden = name.startswith(".") and name not in (".well-known", ".eleventy.js")
    return not (is_hidden or is_litter(name) or name in _TOOL_FOLDERS)


def parse(text: str, ending: str) -> Any:
    """TOML, JSON or YAML as plain values. YAML's scalars stay text. Raises ValueError."""
    try:
        if ending == ".toml":
            return json.loads(json.dumps(load_toml(text), default=str))
        if ending == ".json":
            return load_json(text)
        return load_yaml(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"{error.problem}, on line {line}") from None
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from None
