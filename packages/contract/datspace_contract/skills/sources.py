"""The passages that can show a skill: those of the entries, and the lines of the CV.

A place is a passage's number in the search index. The CV's lines have the numbers below zero.
"""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from datspace_contract.content.page import PAGE
from datspace_contract.content.work import WORK
from datspace_contract.cv.profile import CV
from datspace_contract.cv.sections import JOB
from datspace_contract.search import tables
from datspace_contract.search.index import Index
from datspace_contract.search.wording import Span, Wording
from datspace_contract.skills.records import Record
from datspace_contract.skills.stance import is_claimed

_KEPT_SOURCES = 256
# A figure that is neither a year nor a version's.
_RESULT = r"(?<![\w.])(?!(?:19|20)\d\d\b)\d[\d,.]*(?: ?[%x]| ?[a-z]{1,2}\b| [a-z]{3})"
_BUILT = (WORK.name, "project")


class Rank(IntEnum):
    """How much a passage shows, best first."""

    JOB, WORK_OF_A_JOB, LABEL_OF_A_JOB, WORK_WITH_A_RESULT, WORK, POST, TAG = range(7)


class Source(NamedTuple):
    """An entry, or a record of the CV."""

    id: str
    kind: str
    title: str
    # An entry's. A record's dates are worded on the day of the call.
    date: str | None
    # Its number among the CV's records.
    record: int | None = None

    @property
    def key(self) -> str:
        return self.id if self.record is None else str(self.record)

    @property
    def only_mentions(self) -> bool:
        """A page shows nothing, and nor does the CV as one text."""
        return self.record is None and self.kind in (PAGE.name, CV.name)


class Hit(NamedTuple):
    """A passage that shows a skill."""

    place: int
    source: str
    rank: int
    # An entry's date. A record has its own.
    date: str | None
    # The records that it counts for: its own, and the jobs that name it.
    records: Sequence[int]
    # The word to quote around.
    clue: str
    is_named: bool = True
    via: str | None = None


class Line(NamedTuple):
    record: int
    text: str
    is_label: bool


class Sources:
    def __init__(
        self, index: Index, records: Sequence[Record], jobs_of: Mapping[str, list[int]]
    ) -> None:
        """`jobs_of` has the jobs that name each work, by the work's key."""
        self.index, self.records, self.jobs_of = index, records, jobs_of
        self.lines = lines_of(records)
        self._entry = lru_cache(_KEPT_SOURCES)(self._read_entry)

    def at(self, place: int) -> Source:
        if place >= 0:
            return self._entry(self.index.document_at(place))
        record = self.records[number := self.lines[place].record]
        return Source(CV.id_of(CV.name), record.kind, record.title, None, number)

    def text(self, place: int) -> str:
        return self.index.passage(place) if place >= 0 else self.lines[place].text

    def quote(self, place: int) -> str:
        return f"Tags: {self.text(place)}" if self._part(place) == tables.TAGS else self.text(place)

    def is_label(self, place: int) -> bool:
        return self._part(place) == tables.TAGS or (place < 0 and self.lines[place].is_label)

    def claims(self, place: int, wording: Wording, span: Span) -> bool:
        """Whether the passage says that the owner used what is at this span of it."""
        if self.is_label(place):
            return True
        # A long sentence, or a list, may have begun in the passage before.
        goes_on = self._part(place) > tables.TEXT or self.text(place).startswith("…")
        lead_in = f"{self.text(place - 1)} " if goes_on else ""
        text = wording.text
        return is_claimed(lead_in + text[: span.start], text[slice(*span)], text[span.end :])

    def hit(self, place: int, clue: str) -> Hit:
        source = self.at(place)
        jobs = self.jobs_of.get(source.key, [])
        own = [] if source.record is None else [source.record]
        rank = self._rank(place, source, jobs)
        return Hit(place, source.key, rank, source.date, own + jobs, clue)

    def _rank(self, place: int, source: Source, jobs: Sequence[int]) -> Rank:
        if jobs or (source.record is not None and source.kind == JOB):
            if self.is_label(place):
                return Rank.LABEL_OF_A_JOB
            return Rank.WORK_OF_A_JOB if jobs else Rank.JOB
        if self._part(place) == tables.TAGS:
            return Rank.TAG
        if source.kind in _BUILT and re.search(_RESULT, self.text(place)):
            return Rank.WORK_WITH_A_RESULT
        return Rank.WORK if source.kind in _BUILT or source.record is not None else Rank.POST

    def _part(self, place: int) -> int:
        """The passage's number within its entry; -1 for a line of the CV."""
        return place - self.index.starts[self.index.document_at(place)] if place >= 0 else -1

    def _read_entry(self, document: int) -> Source:
        query = "SELECT id, kind, title, substr(date, 1, 10) FROM entries WHERE row = ?"
        return Source(*self.index.db.execute(query, [self.index.rows[document]]).fetchone())


def lines_of(records: Sequence[Record]) -> list[Line]:
    return [
        Line(number, text, is_label)
        for number, record in enumerate(records)
        for texts, is_label in ((record.sentences, False), (record.labels, True))
        for text in texts
    ]
