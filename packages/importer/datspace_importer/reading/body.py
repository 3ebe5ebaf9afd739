"""A document's text, which remembers the line that each part came from while it is rewritten."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from itertools import accumulate

from markdown_it import MarkdownIt

from datspace_importer.reading.source import Source
from datspace_importer.reading.time_limit import time_limit
from datspace_site.markdown import find_formulas
from datspace_site.markdown.dialects import TooMuch

Edit = tuple[int, int, str]
_BLOCKS = MarkdownIt("commonmark").disable("inline")
_INLINE_CODE = re.compile(
    r"(?<![`\\])(`+)(?!`)(?:(?!\n[ \t]*\n).)+?(?<!`)\1(?!`)|<(pre|code)\b.*?</\2>", re.DOTALL
)
_FENCED = re.compile(r"^[ \t]*(`{3,}|~{3,})[^`\n]*\n.*?^[ \t]*\1", re.DOTALL | re.MULTILINE)
# Two dollars must not shelter a comment that stands between them.
_NEVER_TEX = re.compile(r"\{\s*/\*|\{::|<!--|%%.*%%|<script")
_LONGEST_QUOTE = 80


class Body:
    def __init__(self, source: Source, file: str, text: str, first_line: int = 1) -> None:
        self.source, self.file = source, file
        # MDX has no indented code, and in the `markdown` package an indent continues a list.
        self.indent_is_code = True
        # Whether it holds words that the old site may have hidden.
        self.is_doubtful = False
        self._set(text, list(range(first_line, first_line + text.count("\n") + 1)))

    def _set(self, text: str, origins: list[int]) -> None:
        self.text, self._origins = text, origins
        self._starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._code: bytearray | None = None
        self._formulas: list[tuple[int, int]] | None = None

    def _row(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def note(self, offset: int, message: str) -> None:
        self.source.note(self.file, message, self._origins[self._row(offset)])

    def hold(self, offset: int, why: str) -> None:
        self.is_doubtful = True
        self.source.hold(self.file, f"became a draft: {why}", self._origins[self._row(offset)])

    def doubt(self, found: re.Match[str]) -> None:
        self.hold(found.start(), f"{quoted(found[0])} may have hidden words that were kept")

    def time_limit(self) -> AbstractContextManager[None]:
        return time_limit(self.file, len(self.text))

    def left_out(self, found: re.Match[str], why: str = "was not converted") -> str:
        """Reports a match, and gives the nothing that takes its place."""
        self.note(found.start(), f"{quoted(found[0])} {why}")
        return ""

    def is_code(self, offset: int) -> bool:
        if self._code is None:
            self._code = self._find_code()
        return bool(self._code[offset])

    def formulas(self) -> list[tuple[int, int]]:
        """Where each starts and ends, with its delimiters."""
        if self._formulas is None:
            spans = []
            with suppress(TooMuch):  # The build's refusal is reported later.
                spans = find_formulas(self._without_code(), str)
            self._formulas = [span for span in spans if not _NEVER_TEX.search(self.text, *span)]
        return self._formulas

    def _without_code(self) -> str:
        """The text, in which a sign that is code can open no formula. It is as long as before."""
        return re.sub(
            r"[$\\<]", lambda sign: " " if self.is_code(sign.start()) else sign[0], self.text
        )

    def is_formula(self, offset: int) -> bool:
        place = bisect_right(self.formulas(), (offset, len(self.text) + 1))
        return place > 0 and offset < self.formulas()[place - 1][1]

    def html_blocks(self) -> list[tuple[int, int]]:
        return self._blocks("html_block") if "<" in self.text else []

    def _blocks(self, *types: str) -> list[tuple[int, int]]:
        return [
            (self._starts[token.map[0]], self._starts[token.map[1]] - 1)
            for token in _BLOCKS.parse(self.text)
            if token.map and token.type in types
        ]

    def is_comment(self, offset: int) -> bool:
        start = self.text.rfind("<!--", 0, offset)
        return start >= 0 and self.text.find("-->", start) > offset and not self.is_code(start)

    def _find_code(self) -> bytearray:
        code = bytearray(len(self.text) + 1)
        blocks = [found.span() for found in _FENCED.finditer(self.text)]
        if self.indent_is_code:
            blocks = self._blocks("fence", "code_block")
        position = 0
        for start, end in [*blocks, (len(self.text), len(self.text))]:
            spans = [found.span() for found in _INLINE_CODE.finditer(self.text, position, start)]
            for first, last in [*spans, (start, end)]:
                code[first:last] = b"\1" * (last - first)
            position = end
        return code

    def edit(self, edits: Iterable[Edit]) -> None:
        """Replaces spans, which are in order and do not overlap."""
        parts, origins, position = [], self._origins[:1], 0
        for start, end, new in [*edits, (len(self.text), len(self.text), "")]:
            parts += [self.text[position:start], new]
            first, last = self._row(start), self._row(end)
            origins += self._origins[self._row(position) + 1 : first + 1]
            rows = range(first + 1, first + 1 + new.count("\n"))
            origins += [self._origins[min(row, last)] for row in rows]
            if end == self._starts[last] and (not new or new.endswith("\n")):
                origins[-1] = self._origins[last]
            position = end
        if len(parts) > 2:
            self._set("".join(parts), origins)

    def outside_code(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Each match that starts outside code and formulas."""
        position = 0
        while position < len(self.text) and (found := pattern.search(self.text, position)):
            position = found.start() + 1
            if not (self.is_code(found.start()) or self.is_formula(found.start())):
                position = max(position, found.end())
                yield found

    def sub(self, pattern: re.Pattern[str], convert: Callable[[re.Match[str]], str]) -> None:
        converted = [(found, convert(found)) for found in self.outside_code(pattern)]
        self.edit((*found.span(), new) for found, new in converted if new != found[0])

    def replace_all(self, text: str) -> None:
        """Takes a text that was converted from another format. Later notes have no line."""
        self._set(text, [0] * (text.count("\n") + 1))


def quoted(markup: str) -> str:
    short = " ".join(markup.split())
    return short if len(short) <= _LONGEST_QUOTE else f"{short[:_LONGEST_QUOTE]}…"
