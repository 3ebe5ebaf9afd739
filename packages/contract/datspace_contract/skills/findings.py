"""The answer for one requirement: its grade, its years, and its best evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, zip_longest
from typing import Literal, get_args

from pydantic import Field

from datspace_contract.core.model import Model
from datspace_contract.cv.sections import JOB
from datspace_contract.search.passages import clipped
from datspace_contract.skills.evidence import Judged, find_evidence
from datspace_contract.skills.parts import Part
from datspace_contract.skills.records import years_in
from datspace_contract.skills.requirements import read_requirement
from datspace_contract.skills.sources import Hit, Sources

# Best first. Only the first two are a yes.
Match = Literal["named", "implied", "listed", "related", "none"]
MOST_RELATED, MOST_MENTIONS = 3, 3
_BYTES_BESIDE_EVIDENCE, _INDENTATION = 330, 80
_LONGEST_QUOTE, _LONGEST_TITLE = 160, 100
_IN_PART = "Only some of its parts have evidence on this site. Ask for one alone to see it."


class Evidence(Model):
    id: str
    kind: str
    title: str
    quote: str
    date: str | None = None
    via: str | None = None
    job: str | None = None


class Grade(Model):
    skill: str
    found: bool
    match: Match
    via: str | None = None
    years: float | None = Field(default=None, description="In dated jobs, overlaps counted once.")
    lastUsed: str | None = None


class Finding(Grade):
    listed: bool = Field(description="In the CV's skills; no evidence.")
    yearsAsked: int | None = None
    yearsBasis: str | None = None
    related: list[str] | None = None
    parts: list[Grade] | None = None
    evidence: list[Evidence]
    note: str | None = None


@dataclass(frozen=True)
class Screening:
    sources: Sources
    # The CV's list of skills.
    listed: Sequence[str]
    today: date

    def finding(self, skill: str, room: int, effort: int) -> Finding:
        """In about `room` bytes, and from at most `effort` readings of a passage."""
        asked = read_requirement(skill, self.sources.index.opening_name)
        parts = asked.parts or [Part(skill, (), ("",))]
        every = [find_evidence(self.sources, p, self.listed, effort // len(parts)) for p in parts]
        grades = [self._grade(part.text, judged) for part, judged in zip(parts, every, strict=True)]
        # The best part speaks for "A or B", and the worst for "A and B".
        order = sorted(range(len(parts)), key=lambda at: _strength(grades[at]))
        chief = asked.decisive(order)
        grade, judged = grades[chief], every[chief]

        basis = self._basis(judged.hits) if grade.years else None
        room -= _BYTES_BESIDE_EVIDENCE + len(f"{skill}{basis or ''}".encode())
        room -= 2 * _INDENTATION * len(parts) * (len(parts) > 1)
        # Evidence goes with a yes alone, as an agent may take any for one.
        best = [_one_for_each_source(each.hits) for each in every] if grade.found else []
        shown = [piece for hits in best for piece in self._fitted(hits, room // len(best))]
        has_more = len(shown) < sum(map(len, best)) or any(each.is_cut_short for each in every)
        # One sentence may show two of the parts.
        shown = list({(piece.id, piece.title, piece.quote): piece for piece in shown}.values())
        is_partial = not grade.found and any(each.found for each in grades)
        names = parts[chief].names
        return Finding(
            **dict(grade.model_copy(update={"skill": skill})),
            listed=judged.listed_as in (parts[chief].text, *names[:1]),
            yearsAsked=asked.years,
            yearsBasis=basis,
            related=None if grade.found else list(judged.related[:MOST_RELATED]) or None,
            parts=grades if len(grades) > 1 else None,
            evidence=shown,
            note=_IN_PART if is_partial else _note(grade, judged, has_more),
        )

    def _grade(self, skill: str, judged: Judged) -> Grade:
        if not (hits := judged.hits):
            if judged.listed_as:
                via = judged.listed_as if judged.listed_as.lower() != skill.lower() else None
                return Grade(skill=skill, found=False, match="listed", via=via)
            via = next(iter(judged.related), None)
            return Grade(skill=skill, found=False, match="related" if via else "none", via=via)
        records = [self.sources.records[at] for at in {at for hit in hits for at in hit.records}]
        this_month = self.today.isoformat()[:7]
        dates = [record.last_active(self.today) for record in records] + [h.date for h in hits]
        latest = max(filter(None, dates), default=None)
        is_named = any(hit.is_named for hit in hits)
        return Grade(
            skill=skill,
            found=True,
            match="named" if is_named else "implied",
            via=None if is_named else hits[0].via,
            years=years_in((each for each in records if each.kind == JOB), self.today) or None,
            lastUsed=latest and min(latest[:7], this_month),
        )

    def _basis(self, hits: Iterable[Hit]) -> str:
        """What the years rest on, so that one word in a long job is seen to be one word."""
        records = self.sources.records
        counts = Counter(at for hit in hits for at in hit.records)
        jobs = [at for at in counts if records[at].kind == JOB]
        jobs = [at for at in jobs if years_in([records[at]], self.today)]
        basis = "1 job is" if len(jobs) == 1 else f"{len(jobs)} jobs are"
        basis += " counted whole."
        if thin := [records[at] for at in jobs if counts[at] == 1]:
            basis += f" {years_in(thin, self.today):g} years rest on a single mention in a job."
        return basis

    def _fitted(self, hits: Sequence[Hit], room: int) -> list[Evidence]:
        """One of each rank in turn, so that many jobs do not hide the one certificate."""
        by_rank = defaultdict(list)
        for hit in hits:
            by_rank[hit.rank].append(hit)
        shown: dict[int, Evidence] = {}
        for hit in filter(None, chain.from_iterable(zip_longest(*by_rank.values()))):
            piece = self._evidence(hit)
            room -= len(piece.model_dump_json(exclude_none=True).encode()) + _INDENTATION
            if room < 0 and shown:
                break
            shown[hit.place] = piece
        return [shown[hit.place] for hit in hits if hit.place in shown]

    def _evidence(self, hit: Hit) -> Evidence:
        source = self.sources.at(hit.place)
        jobs = [self.sources.records[at].title for at in hit.records if at != source.record]
        record = None if source.record is None else self.sources.records[source.record]
        return Evidence(
            id=source.id,
            kind=source.kind,
            title=clipped(source.title, _LONGEST_TITLE),
            quote=clipped(self.sources.quote(hit.place), _LONGEST_QUOTE, [hit.clue]),
            date=record.when(self.today) if record else source.date,
            via=hit.via,
            job=clipped(jobs[0], _LONGEST_TITLE) if jobs else None,
        )


def _strength(grade: Grade) -> tuple[int, float]:
    return get_args(Match).index(grade.match), -(grade.years or 0)


def _one_for_each_source(hits: Sequence[Hit]) -> list[Hit]:
    firsts: dict[str, Hit] = {}
    for hit in hits:
        firsts.setdefault(hit.source, hit)
    return list(firsts.values())


def _note(grade: Grade, judged: Judged, has_more: bool) -> str | None:
    if has_more:
        return "There may be more: ask for fewer skills, or use search."
    if grade.found:
        return None
    if grade.match == "listed":
        return "Only listed: no job, work, post or certificate shows it."
    if judged.mentions:
        where = ", ".join(judged.mentions[:MOST_MENTIONS])
        return f"No evidence on this site. It is only mentioned, in {where}."
    return "No evidence on this site."
