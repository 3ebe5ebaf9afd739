"""Finds the repositories in a folder, and tells them from a folder of Markdown."""

import os
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from datspace_importer.reading.paths import MARKDOWN, PICTURES
from datspace_importer.repositories.git import is_repository

# As in code/github.com/ada/tide.
_DEEPEST = 3
_FOLDERS_SAMPLED, _SHARE_OF_PAGES = 500, 0.8
_MEDIA = (*PICTURES, ".pdf", ".mp3", ".mp4")
_USUAL = ("readme", "license", "licence", "changelog", "contributing", "code_of_conduct")


@dataclass
class Findings:
    repositories: list[Path] = field(default_factory=list)
    # The files and folders that neither are nor hold one.
    others: list[Path] = field(default_factory=list)


def recognises(path: Path) -> bool:
    if is_repository(path):
        return not _is_writing(path)
    return bool(find_repositories(path).repositories)


def find_repositories(folder: Path, depth: int = 0) -> Findings:
    """It looks inside no repository, so a submodule is never a work of its own."""
    if is_repository(folder):
        return Findings([folder])
    found = Findings()
    if depth < _DEEPEST and not (depth and folder.is_symlink()) and os.access(folder, os.X_OK):
        for path in sorted(p for p in folder.glob("*") if _is_own(p.name) or is_repository(p)):
            inner = find_repositories(path, depth + 1)
            found.repositories += inner.repositories
            found.others += inner.others
    return found if found.repositories else Findings(others=[folder])


def _is_own(name: str) -> bool:
    return not name.startswith(".") and name != "node_modules"


def _is_writing(repository: Path) -> bool:
    """Whether it holds pages of Markdown beyond the usual ones, and next to nothing else."""
    names = []
    for _, folders, files in islice(os.walk(repository), _FOLDERS_SAMPLED):
        folders[:] = filter(_is_own, folders)
        names += [name.lower() for name in files if _is_own(name)]
    names = [name for name in names if not (name.startswith(_USUAL) or name.endswith(_MEDIA))]
    pages = sum(name.endswith(MARKDOWN) for name in names)
    return pages > 1 and pages > len(names) * _SHARE_OF_PAGES
