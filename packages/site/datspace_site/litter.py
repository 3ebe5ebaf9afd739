"""The files that editors, systems and tools leave among an owner's own."""

import re
from collections.abc import Iterable

_LITTER = re.compile(
    r"\.(git|hg|svn|gitignore|gitattributes|gitkeep|keep|nojekyll|DS_Store)|Thumbs\.db|desktop\.ini"
    # macOS's second file, and the locks, autosaves and backups of Emacs, Office and Vim.
    r"|(\._|\.#|~\$).*|#.*#|.*(~|\.swp)"
)
# By these capitals, as agents.md may be a post about agents.
_FOR_CODING_AGENTS = re.compile(r"(AGENTS|CLAUDE|GEMINI)(\.local|\.override)?\.md")


def is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


def is_passed_over(name: str) -> bool:
    """Whether no build reads or publishes it: litter, or instructions for a coding agent."""
    return is_litter(name) or bool(_FOR_CODING_AGENTS.fullmatch(name))


def is_hidden(parts: Iterable[str]) -> bool:
    """Whether a path's file, or one of its folders, is passed over or starts with `.` or `#`."""
    return any(part.startswith((".", "#")) or is_passed_over(part) for part in parts)
