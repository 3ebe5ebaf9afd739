"""Passages, with where each word is in them.

Python sees each word of the content once, to note its passage. All other work is done for each
distinct word, or for each word of a document, which are far fewer.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from datspace_contract.search import tables
from datspace_contract.search.passages import clipped, passages_of
from datspace_contract.search.words import is_unspaced, pairs_in, words_in
from datspace_site.search.stems import stems_of

# How many times a word counts in a title, the tags and a summary.
_HEAD_WEIGHTS = (2, 2, 1)
_LONGEST_HEAD = 1000

# For each word, the passage of each occurrence.
Occurrences = dict[str, list[int]]


class Document(NamedTuple):
    row: int
    title: str
    summary: str
    tags: Sequence[str]
    text: str
    date: str | None = None


class Passages:
    def __init__(self) -> None:
        self.passages: list[str] = []
        # Those that are tags or keywords, and those whose words count more than once.
        self.labels: set[int] = set()
        self.weights: dict[int, int] = {}
        # Where each run of characters between spaces is.
        self.chunks: Occurrences = defaultdict(list)

    def add(self, passage: str, *, is_label: bool = False, weight: int = 1) -> None:
        place, chunks = len(self.passages), self.chunks
        for chunk in passage.split() * weight:
            chunks[chunk].append(place)
        self.passages.append(clipped(passage, _LONGEST_HEAD))
        if is_label:
            self.labels.add(place)
        if weight > 1:
            self.weights[place] = weight

    @cached_property
    def words(self) -> Occurrences:
        words: Occurrences = defaultdict(list)
        for chunk, places in self.chunks.items():
            if chunk.isascii() and chunk.isalnum():
                words[chunk.lower()] += places
                continue
            for word in words_in(chunk):
                # In a script with no spaces, one character can be a word too.
                for key in {*word, *pairs_in(word)} if is_unspaced(word) else [word]:
                    words[key] += places
        return dict(words)

    @cached_property
    def stems(self) -> dict[str, str]:
        return stems_of(self.words)


class Text(Passages):
    """The passages of all the documents, newest first."""

    def __init__(self, documents: Iterable[Document]) -> None:
        super().__init__()
        self.rows: list[int] = []
        self.document_at: list[int] = []
        # With one more than there are documents, for the end of the last.
        self.starts = [0]
        self.lengths: list[int] = []
        for document in sorted(documents, key=lambda each: each.date or "", reverse=True):
            self._add_document(document)

    def _add_document(self, document: Document) -> None:
        head = [document.title, tables.TAG_SEPARATOR.join(document.tags), document.summary]
        head, body = [" ".join(line.split()) for line in head], passages_of(document.text)
        length = sum(map(len, body))
        for part, (line, weight) in enumerate(zip(head, _HEAD_WEIGHTS, strict=True)):
            self.add(line, is_label=part == tables.TAGS, weight=weight)
            length += (len(line) + 1) * weight
        for passage in body:
            self.add(passage)
        self.document_at += [len(self.rows)] * (len(head) + len(body))
        self.rows.append(document.row)
        self.starts.append(len(self.passages))
        self.lengths.append(length)
