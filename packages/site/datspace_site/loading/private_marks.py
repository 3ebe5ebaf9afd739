"""Marks of privacy that the build does not obey, and so must not pass over."""

import datetime
import re
from difflib import get_close_matches
from typing import Any

# Keys by which other tools hold an entry back: unless they say no, if they say no, or by a word.
_HIDING = {"draft", "isdraft", "unlisted", "unpublished", "hidden", "hide", "private", "secret"}
_HIDING |= {"password", "protected", "confidential", "noindex", "wip", "headless"}
_SHOWING = {"publish", "published", "ispublished", "public", "visible", "listed", "share"}
_STATING = {"status", "state", "visibility", "access"}
_NO = ("false", "no", "off", "0")
_STARTING = {"publishdate", "pubdate", "pubdatetime"}
# A mark at the top of the text: below the closing line, or in a second block of front matter.
_MISPLACED = re.compile(
    r"(?:(?:---|\+\+\+)\s*\n)?(?:[\w-]+ ?[:=].*\n){0,30}?"
    r"((?:draft|unlisted) ?[:=] *true|published ?[:=] *false)[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)


def misplaced_mark(body: str) -> str | None:
    found = _MISPLACED.match(body)
    return found[1] if found else None


def may_hold_back(key: str, value: Any) -> bool:
    """Whether a key that is not known reads as "do not publish", or is a slip for one of ours."""
    name, said = re.sub("[^a-z]", "", key.lower()), str(value).strip().lower()
    if name == "build" and isinstance(value, dict):  # Hugo's.
        return any(str(value.get(part)).lower() in ("never", *_NO) for part in ("render", "list"))
    if not isinstance(value, str | int):
        return False
    if name in _STARTING:
        return bool(re.match(r"\d{4}-\d\d", said)) and said[:10] > str(datetime.date.today())
    if name in _STATING:
        return said in _HIDING
    if name in _SHOWING or get_close_matches(name, ["published"], cutoff=0.8):
        return said in _NO
    if name in _HIDING:
        return said not in _NO
    is_slip = bool(get_close_matches(name, ["draft", "unlisted"], cutoff=0.75))
    return is_slip and said in ("true", "yes", "on", "1")
