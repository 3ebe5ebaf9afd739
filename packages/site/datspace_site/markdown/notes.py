"""Collects the warnings about one body, each with its line."""

import re
from urllib.parse import unquote

Note = tuple[int, str]
# Finding a warning's line reads the whole body, so past this many one line stands for the rest.
MAX_NOTES = 200

_DIAGRAM = re.compile(r"(?i:(?:```|~~~)[ {.]*mermaid).*\n((?s:.*?))(?:```|~~~|\Z)")
# With its comments, which the code that was drawn has lost.
_INDENTS = re.compile(r"[\s>]|(?:%%|#).*")


class Notes:
    def __init__(self, body: str, first_line: int = 1) -> None:
        self._body, self._first_line = body, first_line
        self._found: set[Note] = set()
        self._has_more = False

    def at(self, offset: int, message: str) -> None:
        if len(self._found) < MAX_NOTES:
            self._found.add((self._first_line + self._body.count("\n", 0, offset), message))
        else:
            self._has_more = True

    def about(self, written: str, message: str) -> None:
        """HTML keeps no lines, so this is the first one that holds `written` and not as code."""
        for form in () if self._has_more else (written, unquote(written), written.upper()):
            first = offset = self._body.find(form)
            while offset > 0 and self._body[offset - 1] == "`":
                offset = self._body.find(form, offset + 1)
            if first >= 0:
                return self.at(max(offset, first), message)
        return self.at(0, message)

    def about_diagram(self, code: str, message: str) -> None:
        """At the first line of its source, which a list or a quote may have indented."""
        wanted = _INDENTS.sub("", code)
        fences = () if self._has_more else _DIAGRAM.finditer(self._body)
        self.at(next((f.start(1) for f in fences if _INDENTS.sub("", f[1]) == wanted), 0), message)

    def in_order(self) -> list[Note]:
        more = (self._first_line, f"there are more than {MAX_NOTES} warnings; mend these first")
        return sorted([*self._found, more] if self._has_more else self._found)
