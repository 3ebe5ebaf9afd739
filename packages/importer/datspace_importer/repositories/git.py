"""Reads a repository's checked-out commit, and runs nothing that its config names.

A config can name programs for git to run, and may be a stranger's. So git is pointed at the
repository only to say where HEAD is. All else runs in an empty repository of our own that borrows
its objects. The working tree is never read, so what git does not track cannot be reached.
"""

import os
import posixpath
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from datspace_importer.errors import CannotImport

_SECONDS = 60
_LINK_MODE, _MOST_LINKS = "120000", 5
_NO_CONFIG = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class GitFailed(Exception):
    pass


@dataclass(frozen=True)
class Blob:
    id: str
    size: int
    is_link: bool


@dataclass(frozen=True)
class Commit:
    id: str
    # The author's own day, name and address.
    day: str
    name: str
    email: str


class Repository:
    """Raises GitFailed, as its members do."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder, self.scratch = folder, scratch
        theirs = f"--git-dir={folder / '.git' if (folder / '.git').exists() else folder}"
        said = _git(scratch, theirs, "rev-parse", "--show-object-format", "--git-common-dir")
        hashing, _, store = os.fsdecode(said).removesuffix("\n").partition("\n")
        # Its worktrees share this.
        self.store = Path(store).resolve()
        self._head = _git(scratch, theirs, "rev-parse", "--verify", "-q", "HEAD").decode().strip()
        if not self._head:
            raise GitFailed("it has no commits")
        self._ours = Path(tempfile.mkdtemp(dir=scratch))
        _git(self._ours, "init", "--bare", "--template=", f"--object-format={hashing}")
        self.is_shallow = (self.store / "shallow").is_file()
        if self.is_shallow:
            shutil.copyfile(self.store / "shallow", self._ours / "shallow")

    def _run(self, *words: str) -> bytes:
        borrowed = {"GIT_DIR": ".", "GIT_OBJECT_DIRECTORY": str(self.store / "objects")}
        return _git(self._ours, *words, **borrowed, **_NO_CONFIG)

    @cached_property
    def config(self) -> dict[str, str]:
        return _settings(self.scratch, f"--file={self.store / 'config'}", "--no-includes")

    @cached_property
    def commits(self) -> list[Commit]:
        """Newest first."""
        said = self._run("log", "-z", "--format=%H%n%as%n%an%n%ae", self._head)
        return [Commit(*record.split("\n", 3)) for record in _records(said)]

    @cached_property
    def files(self) -> dict[str, Blob]:
        """By path. A submodule's are not among them."""
        found = {}
        for record in _records(self._run("ls-tree", "-r", "-l", "-z", self._head)):
            facts, _, path = record.partition("\t")
            mode, kind, id, size = facts.split()
            # A partial clone has no size for what it has not fetched.
            if kind == "blob" and size.isdigit():
                found[path] = Blob(id, int(size), mode == _LINK_MODE)
        return found

    def find(self, path: str) -> str | None:
        """The tracked file at a path, after any symbolic links that stay among those."""
        for _ in range(_MOST_LINKS):
            if not (blob := self.files.get(path := posixpath.normpath(path))):
                break
            if not blob.is_link:
                return path
            path = posixpath.join(posixpath.dirname(path), os.fsdecode(self.read(path)))
        return None

    def read(self, path: str) -> bytes:
        return self._run("cat-file", "blob", self.files[path].id)

    def files_with(self, pattern: str, endings: set[str]) -> set[str]:
        """Those with one of the endings that have a line that matches, in any case."""
        paths = (f"*{ending}" for ending in endings)
        said = self._run("grep", "-lzIiE", "-e", pattern, self._head, "--", *paths)
        return {record.partition(":")[2] for record in _records(said)}


def is_repository(folder: Path) -> bool:
    is_bare = all(os.access(folder / name, os.F_OK) for name in ("HEAD", "objects", "refs"))
    return is_bare or os.access(folder / ".git", os.F_OK)


def users_settings(scratch: Path) -> dict[str, str]:
    """What the person at this machine has set for every repository."""
    try:
        return _settings(scratch, "--global", "--includes")
    except GitFailed:
        return {}


def _settings(folder: Path, *where: str) -> dict[str, str]:
    records = _records(_git(folder, "config", *where, "--list", "-z"))
    return {key: value for key, _, value in (record.partition("\n") for record in records)}


def _records(output: bytes) -> list[str]:
    return output.decode("utf-8", "replace").split("\0")[:-1]


def _git(folder: Path, *words: str, **variables: str) -> bytes:
    """Its output. Exit code 1 is git's way to say that it found nothing."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k in _NO_CONFIG}
    try:
        done = subprocess.run(
            ["git", "--no-pager", *words],
            cwd=folder,
            env=kept | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
        )
    except FileNotFoundError:
        raise CannotImport("Reading a repository needs git, which is not installed.") from None
    except subprocess.TimeoutExpired:
        raise GitFailed(f"git took over {_SECONDS} seconds") from None
    if done.returncode not in (0, 1):
        why = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        raise GitFailed(f"git cannot read it ({why.removeprefix('fatal: ')})")
    return done.stdout
