"""Where a CV shows a skill, and for how long."""

from collections.abc import Iterable
from datetime import date
from typing import Any, NamedTuple

from datspace_contract.cv.dates import iso_date
from datspace_contract.cv.profile import Profile
from datspace_contract.search.names import Name
from datspace_contract.search.passages import passages_of

JOB = "job"
_MID_YEAR = 6

# For each section: what to call a record, the keys of its title, of its sentences, and of its
# labels. An employer's name and description are not read, since they tell of the employer.
_SECTIONS = {
    "work": (JOB, "position name", "summary highlights", "position"),
    "certificates": ("certificate", "name issuer", "", "name"),
    "projects": ("project", "name", "description highlights", "keywords"),
    "publications": ("publication", "name publisher", "summary", "name"),
    "volunteer": ("volunteering", "position organization", "summary highlights", "position"),
    "education": ("education", "studyType institution", "", "area courses"),
}


class Record(NamedTuple):
    kind: str
    title: str
    sentences: list[str]
    labels: list[str]
    # ISO dates. One that does not say when it ended has its start for both.
    start: str | None
    end: str | None
    is_current: bool

    def quote(self, name: Name) -> str | None:
        in_sentences = filter(name.is_in, self.sentences)
        in_labels = (label for label in self.labels if name.is_among([label]))
        return next(in_sentences, None) or next(in_labels, None)

    def last_active(self, this_month: str) -> str | None:
        """None for one that has no date, or is yet to begin."""
        if self.start and self.start[:7] > this_month:
            return None
        return this_month if self.is_current else self.end

    @property
    def when(self) -> str | None:
        if self.is_current:
            return f"{self.start} to now"
        if self.start and self.end and self.start != self.end:
            return f"{self.start} to {self.end}"
        return self.end or self.start


def records_of(profile: Profile) -> list[Record]:
    data, records = profile.plain(), []
    for section, (kind, title, sentences, labels) in _SECTIONS.items():
        for record in data.get(section, []):
            began = next(iter(_texts(record, "startDate date releaseDate")), "")
            start, ended = iso_date(began), record.get("endDate")
            is_current = bool(kind == JOB and start and not ended)
            records.append(
                Record(
                    kind,
                    ", ".join(_texts(record, title)),
                    [each for text in _texts(record, sentences) for each in passages_of(text)],
                    _texts(record, labels),
                    start,
                    iso_date(ended) if ended else start,
                    is_current,
                )
            )
    return records


def listed_in(profile: Profile) -> list[str]:
    """The skills and languages that the CV claims."""
    skills = [label for skill in profile.skills for label in (skill.name, *skill.keywords)]
    return skills + [each.get("language", "") for each in profile.languages or []]


def years_in(jobs: Iterable[Record], today: date) -> float:
    """Each month up to today counts once. A year with no month stands for its middle."""
    now = today.year * 12 + today.month
    months: set[int] = set()
    for job in jobs:
        if job.start and job.end:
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


def _texts(record: dict[str, Any], keys: str) -> list[str]:
    texts = []
    for key in keys.split():
        value = record.get(key) or []
        texts += value if isinstance(value, list) else [value]
    return texts
