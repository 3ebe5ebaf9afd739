"""A project's `theme/` folder, whose `templates/` and `static/` shadow this package's."""

from pathlib import Path

from datspace_site.litter import is_hidden

# As in `{% extends "default:base.html" %}` and `@import "default:base.css"`.
DEFAULT = "default"


def theme_folder(root: Path, part: str) -> Path:
    return root / "theme" / part


def files_in(folder: Path) -> dict[str, Path]:
    """Each file by its name within the folder, less hidden ones and editors' backups."""
    named = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return {
        name: path
        for name, path in named.items()
        if path.is_file() and not is_hidden(name.split("/"))
    }
