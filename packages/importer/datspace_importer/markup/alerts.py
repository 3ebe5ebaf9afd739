"""Notices and callouts, which become GitHub's alerts.

Shortcodes and components are first written as `:::note` directives, so that the text inside them is
converted like any other before it is quoted.
"""

import re
from collections.abc import Mapping

from datspace_importer.reading.body import Body

NAMES = ("alert", "admonition", "aside", "callout", "hint", "note", "notice", "tip", "warning")
CLOSING = "\n:::\n"
KINDS = {
    **{kind: kind.upper() for kind in ("note", "tip", "important", "warning", "caution")},
    **{"info": "NOTE", "danger": "CAUTION", "error": "CAUTION"},
}
_MARK = re.compile(
    r"^([ \t]*):{3,} ?(?:([a-z]+)(?:\[(.*)\])?)?[ \t]*$", re.MULTILINE | re.IGNORECASE
)


def opening(name: str, said: Mapping[str, str]) -> str:
    choices = (word.lower() for word in (said.get("type", ""), said.get("0", ""), name))
    kind = next((word for word in choices if word in KINDS), "note")
    title = " ".join((said.get("title") or said.get("1", "")).split())
    return f"\n:::{kind}[{title}]\n"


def convert_alerts(body: Body) -> None:
    """Quotes each `:::note` that is inside no other. A directive of another kind is left."""
    edits, opened = [], []
    for mark in body.outside_code(_MARK):
        if mark[2]:
            opened.append(mark)
        elif opened:
            start = opened.pop()
            if not opened and start[2].lower() in KINDS:
                edits.append((start.start(), mark.end(), _quoted(start, mark)))
    body.edit(edits)


def _quoted(start: re.Match[str], end: re.Match[str]) -> str:
    lines = [f"[!{KINDS[start[2].lower()]}]"]
    if start[3]:
        lines += [f"**{start[3]}**", ""]
    lines += start.string[start.end() : end.start()].strip().split("\n")
    indent = start[1]
    return "".join(f"{indent}> {line.removeprefix(indent)}".rstrip() + "\n" for line in lines)
