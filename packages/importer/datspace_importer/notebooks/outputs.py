"""Writes a notebook's cells as Markdown, and its pictures as files."""

import base64
import binascii
import posixpath
import re
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nh3
from selectolax.lexbor import LexborHTMLParser

from datspace_importer.markup import snippets
from datspace_importer.markup.other_formats import markdown_of
from datspace_importer.notebooks.cells import Cell, joined
from datspace_importer.reading import values
from datspace_importer.reading.source import Source
from datspace_site.markdown.dialects import TooMuch
from datspace_site.markdown.raw_html import check_depth

MAX_OUTPUT_LINES, MAX_OUTPUT_LETTERS, MAX_HTML_LETTERS = 200, 20_000, 100_000
# Of all outputs together, so that the entry stays a file that the build reads.
MAX_LETTERS = 500_000

_PICTURES = {
    **{"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp"},
    "image/svg+xml": ".svg",
}
_TERMINAL = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_EMBEDDED = re.compile(r"attachment:([^\s)\"']+)|data:(image/[a-z]+);base64,([\w+/=]+)")
_UNSEEN = "script, style, svg, button, [hidden], [style*='display:none'], [style*='display: none']"
# What Python prints for an object that draws itself.
_OBJECT = re.compile(r"<(IPython\.|Figure size|[\w.]+ (object )?at 0x)[^\n]*>")


class Writer:
    """Writes one notebook. Its pictures go in `scratch`, and become files of the source."""

    def __init__(self, source: Source, file: str, language: str, scratch: Path) -> None:
        self.source, self.file, self.scratch = source, file, scratch
        self.language = re.sub(r"[^\w+#-]", "", language.lower())
        self._room = MAX_LETTERS
        self._number = 0

    def cell(self, cell: Cell, number: int) -> str:
        self._number = number
        if cell.type == "markdown":
            return self._with_pictures(cell.text, cell.attachments).strip("\n")
        if cell.type != "code":
            return self._note("is raw text, and was left out") if cell.text.strip() else ""
        parts = [snippets.fenced(cell.text, self.language)] if cell.text.strip() else []
        for stream, outputs in groupby(cell.outputs, lambda output: values.text(output, "name")):
            if stream:
                printed = "".join(joined(values.get(output, "text")) for output in outputs)
                parts.append(self._counted(self._text(printed)))
            else:
                parts += [self._counted(self._output(output)) for output in outputs]
        return "\n\n".join(filter(None, parts))

    def _note(self, message: str) -> str:
        self.source.note(self.file, f"cell {self._number} {message}")
        return ""

    def _counted(self, markdown: str) -> str:
        if len(markdown) > self._room:
            return self._note(f"lost an output: together they are over {MAX_LETTERS:,} letters")
        self._room -= len(markdown)
        return markdown

    def _output(self, output: Any) -> str:
        if values.text(output, "output_type") == "error":
            # The traceback quotes code that may be hidden, and paths of the author's machine.
            return self._text(f"{values.text(output, 'ename')}: {joined(output.get('evalue'))}")
        data = {kind: joined(said) for kind, said in values.table(output, "data").items()}
        for kind in _PICTURES:
            if kind in data:
                address = self._picture(kind, data[kind])
                return address and f"![Output of cell {self._number}]({address})"
        if markdown := data.get("text/markdown") or self._html(data.get("text/html", "")):
            return self._with_pictures(markdown, {})
        if latex := data.get("text/latex", "").strip():
            return latex
        plain = data.get("text/plain", "")
        if any(not kind.startswith("text/") or kind == "text/html" for kind in data):
            self._note("has an output that needs a script or is too large; only its text was kept")
        return "" if _OBJECT.fullmatch(plain) else self._text(plain)

    def _text(self, text: str) -> str:
        # A progress bar writes its line again and again.
        lines = [line.rstrip("\r").rpartition("\r")[2] for line in text.rstrip().split("\n")]
        whole = _TERMINAL.sub("", "\n".join(lines))
        kept = "\n".join(whole.split("\n")[:MAX_OUTPUT_LINES])[:MAX_OUTPUT_LETTERS]
        if kept != whole:
            self._note(f"has an output that was cut at {len(kept):,} of {len(whole):,} letters")
            kept += "\n…"
        return snippets.fenced(kept, "text") if kept.strip() else ""

    def _html(self, html: str) -> str:
        html = self._with_pictures(html, {})
        try:
            check_depth(html)
        except TooMuch:
            return ""
        if len(html) > MAX_HTML_LETTERS:
            return ""
        tree = LexborHTMLParser(html)
        for node in reversed(tree.css(_UNSEEN)):
            node.decompose()
        frames = [node.attributes.get("src") or "" for node in tree.css("iframe")]
        links = [snippets.link(url, url) for url in frames if url.startswith("https://")]
        schemes = {"http", "https", "mailto", snippets.FILE_SCHEME[:-1]}
        safe = nh3.clean(tree.html or "", url_schemes=schemes, link_rel=None)
        if "rowspan=" in safe:  # Markdown has no such table.
            return re.sub(r"\s*\n\s*", "\n", safe).strip()
        return "\n\n".join([markdown_of(safe, is_literal=True), *links]).strip()

    def _with_pictures(self, text: str, attachments: dict[str, Any]) -> str:
        def address(found: re.Match[str]) -> str:
            bundle = {found[2]: found[3]}
            if found[1]:
                bundle = values.table(attachments.get(unquote(found[1])))
            kind = next((kind for kind in _PICTURES if kind in bundle), None)
            return self._picture(kind, joined(bundle[kind])) if kind else found[0]

        return _EMBEDDED.sub(address, text)

    def _picture(self, kind: str, said: str) -> str:
        try:
            data = said.encode() if "<svg" in said else base64.b64decode(said)
        except (binascii.Error, ValueError):
            return self._note("has a picture that cannot be read")
        name = f"output-{sha256(data).hexdigest()[:12]}{_PICTURES[kind]}"
        file = posixpath.join(f"{self.file}.outputs", name)
        self.source.files[file] = self.scratch / name
        self.source.files[file].write_bytes(data)
        self.source.used.add(file)
        return snippets.file_address(file)
