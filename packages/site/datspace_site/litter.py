"""The files that editors, systems and tools leave among an owner's own."""

import re
from collections.abc import Iterable

_LITTER = re.compile(
    r"\.(git|hg|svn|gitignore|gitattributes|gitkeep|keep|nojekyll|DS_Store)|Thumbs\.db|desktop\.ini"
    # macOS's second file, and the locks, autosaves and backups of Emacs, Office and Vim.
    r"|(\._|\.#|~\$).*|#.*#|.*(~|\.swp)"
)


def is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


def is_hidden(parts: Iterable[str]) -> bool:
    """Whether a path's file, or one of its folders, is litter or starts with `.` or `#`."""
    return any(part.startswith((".", "#")) or is_litter(part) for part in parts)
