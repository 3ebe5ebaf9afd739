"""Renders the bodies of a project's entries, and keeps the results for the next build."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

from datspace_contract.content.site import Site
from datspace_site import cache
from datspace_site.markdown import anchors, blocks, document, text
from datspace_site.markdown.dialects import DIALECTS, TooMuch, commonmark
from datspace_site.markdown.maths import formulas, mathml
from datspace_site.markdown.notes import Note, Notes
from datspace_site.markdown.references import Answer, Question, References
from datspace_site.markdown.source import cut, find_comments, readdress, without_unseen
from datspace_site.markdown.targets import Targets

_FOOTNOTE = re.compile(r"(\[\^[^\[\]\s]+\])(:?)")


@dataclass(frozen=True)
class Rendered:
    html: str = ""
    markdown: str = ""  # The source less its comments, with files named by paths from the root.
    text: str = ""
    lead: str = ""  # The first paragraph's text.
    files: dict[str, Path] = field(default_factory=dict)  # To publish, by address.
    warnings: list[Note] = field(default_factory=list)
    problems: list[Note] = field(default_factory=list)


class Renderer:
    def __init__(self, root: Path, site: Site, places: Mapping[Path, str]) -> None:
        """`places` gives the path of the page for the source of each entry that is published."""
        self._dialect = DIALECTS[site.markdown]
        self.targets = Targets(root, site, places)
        self._kept = cache.folder(root, "markdown")
        translations = self.targets.labels.translations
        self._wording = cache.key_of(translations) if translations else ""

    def render(
        self,
        body: str,
        source: Path,
        page_path: str,
        first_line: int = 1,
        heading: str | None = None,
    ) -> Rendered:
        """A kept result serves while its body is the same and its addresses lead where they did.

        `heading` stood above the body in its file.
        """
        notes = Notes(body, first_line)
        references = References(self.targets, source, page_path, notes)
        memo = self._kept / cache.key_of(str(source))
        key = cache.key_of(
            body, page_path, first_line, heading, self._dialect.__name__, self._wording
        )
        kept: tuple[dict[Question, Answer], Rendered] | None = cache.recall(memo, key)
        if kept:
            answers, rendered = kept
            if all(references.ask(question) == answer for question, answer in answers.items()):
                return rendered
        try:
            rendered = self._render(body, references, notes, heading)
        except TooMuch as error:
            return Rendered(problems=[(first_line, str(error))])
        cache.store(memo, key, (references.answers, rendered))
        return rendered

    def as_written(self, markdown: str, body: str, source: Path, page_path: str) -> str:
        """`markdown`, with each published address turned back into the one that `body` has."""
        notes = Notes(body, 1)
        references = References(self.targets, source, page_path, notes)
        self._render(body, references, notes)
        back = {unquote(new): quote(old, "/#?&=") for old, new in references.moved.items()}
        back.pop("#", None)  # Every link to a draft has this one.
        return readdress(markdown, self._around_formulas, back)

    def _around_formulas(self, markdown: str) -> str:
        return self._dialect(formulas.hide(markdown, self._dialect)[0])

    def _render(
        self, body: str, references: References, notes: Notes, heading: str | None = None
    ) -> Rendered:
        comments = find_comments(body, self._dialect, notes)
        shown = document.without_inner_comments(
            cut(body, comments, keep_breaks=True), self._dialect
        )
        tree = document.parse(shown, self._dialect, notes)
        if self._wording:
            blocks.translate(tree, self.targets.labels)
        anchors.name_places(tree, heading)
        references.resolve(tree)
        html, plain = mathml.typeset(document.html_of(tree), notes)
        words, lead = text.take_words(tree, plain)
        if self._dialect is commonmark:
            _report_unused_footnotes(shown, words, notes)
        markdown = document.without_inner_comments(cut(body, comments), self._dialect)
        markdown = without_unseen(markdown, self._dialect)
        if references.moved:
            markdown = readdress(markdown, self._around_formulas, references.moved)
        return Rendered(html, markdown, words, lead, references.files, notes.in_order())


def _report_unused_footnotes(markdown: str, words: str, notes: Notes) -> None:
    """cmark-gfm drops them. What only looks like one, in code, is still among the words."""
    mentions = _FOOTNOTE.findall(markdown)
    counts = Counter(label.casefold() for label, _ in mentions)
    in_code = {label for label, _ in _FOOTNOTE.findall(words)}
    for label, colon in mentions:
        if colon and counts[label.casefold()] == 1 and label not in in_code:
            notes.about(label, f"nothing refers to the footnote {label}, so it is left out")
