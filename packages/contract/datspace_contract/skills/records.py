"""A CV's jobs and other records, and how long they lasted."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple

from datspace_contract.cv.profile import Profile
from datspace_contract.cv.sections import DATE_KEYS, JOB, SECTIONS, line_of, texts_of
from datspace_contract.search.passages import passages_of

_MID_YEAR = 6


class Record(NamedTuple):
    kind: str
    title: str
    sentences: list[str]
    labels: list[str]
    # ISO dates. One that does not say when it ended has its start for both.
    start: str | None
    end: str | None
    is_current: bool

    def is_ahead(self, today: date) -> bool:
        return (self.start or "") > today.isoformat()

    def last_active(self, today: date) -> str | None:
        """None for one that has no date, or is yet to begin."""
        if self.is_ahead(today):
            return None
        return today.isoformat() if self.is_current else self.end

    def when(self, today: date) -> str | None:
        if self.is_current:
            return f"from {self.start}" if self.is_ahead(today) else f"{self.start} to now"
        if self.start and self.end and self.start != self.end:
            return f"{self.start} to {self.end}"
        return self.end or self.start


def records_of(profile: Profile, iso_dates: Mapping[str, str]) -> list[Record]:
    data, records = profile.plain(), []
    ranked = sorted((each.evidence, name) for name, each in SECTIONS.items() if each.evidence)
    for (_, kind, title, sentences, labels), section in ranked:
        for record in data.get(section, []):
            start, ended = iso_dates.get(line_of(record, DATE_KEYS)), record.get("endDate")
            is_current = bool(kind == JOB and start and not ended)
            records.append(
                Record(
                    kind,
                    line_of(record, title),
                    [each for text in texts_of(record, sentences) for each in passages_of(text)],
                    texts_of(record, labels),
                    start,
                    iso_dates.get(ended) if ended else start,
                    is_current,
                )
            )
    return records


def listed_in(profile: Profile) -> list[str]:
    """The skills and languages that the CV claims."""
    skills = [label for skill in profile.skills for label in (skill.name, *skill.keywords)]
    return skills + [each.language or "" for each in profile.languages or []]


def years_in(jobs: Iterable[Record], today: date) -> float:
    """Each month up to today counts once. A year with no month stands for its middle."""
    now = today.year * 12 + today.month
    months: set[int] = set()
    for job in jobs:
        if job.start and job.end and not job.is_ahead(today):
            first = _month(job.start, _MID_YEAR + 1)
            last = now if job.is_current else _month(job.end, _MID_YEAR)
            if job.start[:4] == job.end[:4] and last < first and not job.is_current:
                # The middle of the year will not do for a job that began and ended in it.
                first, last = _month(job.start, 1), _month(job.end, 12)
                last = min(last, first + _MID_YEAR - 1)
            months.update(range(first, min(last, now) + 1))
    return round(len(months) / 12, 1)


def _month(iso: str, otherwise: int) -> int:
    """Counted from the year 0."""
    return int(iso[:4]) * 12 + int(iso[5:7] or otherwise)
