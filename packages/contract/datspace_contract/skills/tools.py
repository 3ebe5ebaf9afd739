"""The tool that gives the evidence for skills."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from datspace_contract.content.page import PAGE
from datspace_contract.core.model import Model, OneLine, Trimmed
from datspace_contract.cv.profile import CV
from datspace_contract.cv.sections import JOB
from datspace_contract.registry.tool import Source, Tool
from datspace_contract.search.evidence import Mentions
from datspace_contract.search.names import Name
from datspace_contract.search.passages import clipped
from datspace_contract.skills.cv_evidence import listed_in, years_in

if TYPE_CHECKING:
    from datspace_contract.content.catalog import Catalog

MOST_SKILLS = 30
# The skills of one call share the bytes of the reply, and the passages that may be read.
_BYTES, _BYTES_BESIDE_EVIDENCE, _READINGS = 5900, 240, 600
_INDENTATION = 80
_LONGEST_QUOTE, _LONGEST_TITLE, _SMALLEST_EVIDENCE = 160, 100, 140
_MOST_ELSEWHERE = 3


class SkillsQuery(Model):
    skills: Annotated[
        list[Annotated[str, Field(min_length=1, max_length=60), Trimmed, OneLine]],
        Field(min_length=1, max_length=MOST_SKILLS, description="Such as Python or Kubernetes."),
    ]


class Evidence(Model):
    id: str
    kind: str
    title: str
    quote: str
    date: str | None = None


class Finding(Model):
    skill: str
    found: bool
    listed: bool = Field(description="In the CV's skills; no evidence.")
    years: float | None = Field(default=None, description="In dated jobs, overlaps counted once.")
    lastUsed: str | None = None
    evidence: list[Evidence]
    note: str | None = None


class Findings(Model):
    skills: list[Finding]


def _check(source: Source, given: SkillsQuery) -> Findings:
    skills = list(dict.fromkeys(given.skills))
    return Findings(
        skills=[_finding(source.catalog, skill, source.today, len(skills)) for skill in skills]
    )


def _finding(catalog: "Catalog", skill: str, today: date, among: int) -> Finding:
    name = catalog.index.names.of(skill)
    room = _BYTES // among - _BYTES_BESIDE_EVIDENCE - len(skill.encode())
    quoted = [(record, quote) for record in catalog.cv_records if (quote := record.quote(name))]
    records = [record for record, _ in quoted]
    in_cv = [
        _evidence(name, CV.id_of(CV.name), record.kind, record.title, quote, record.when)
        for record, quote in quoted
    ]
    mentions = Mentions(catalog.index, name, _READINGS // among)
    in_entries, elsewhere = _in_entries(catalog, name, mentions, room // _SMALLEST_EVIDENCE)
    every = in_cv + in_entries
    shown = _fitted(every, room)

    this_month = today.isoformat()[:7]
    dates = [each.last_active(this_month) for each in records]
    dates += [each.date for each in in_entries]
    latest = max(filter(None, dates), default=None)
    is_listed = name.is_among(listed_in(catalog.bundle.profile))

    note = None
    if mentions.is_cut_short or len(shown) < len(every):
        note = "There may be more: ask for fewer skills, or use search."
    elif is_listed and not every:
        note = "Only listed: no job, work, post or certificate shows it."
    elif elsewhere and not every:
        note = f"No evidence. It is only mentioned, in {', '.join(elsewhere[:_MOST_ELSEWHERE])}."
    elif not every:
        note = "No evidence."
    return Finding(
        skill=skill,
        found=bool(every),
        listed=is_listed,
        years=years_in((each for each in records if each.kind == JOB), today) or None,
        lastUsed=latest and min(latest[:7], this_month),
        evidence=shown,
        note=note,
    )


def _in_entries(
    catalog: "Catalog", name: Name, mentions: Mentions, most: int
) -> tuple[list[Evidence], list[str]]:
    """More than `most` if there are more, and the ids of the pages that only mention it."""
    evidence, elsewhere = [], []
    for row, quote in mentions:
        (entry,) = catalog.listings("WHERE row = ?", row)
        if entry.kind in (CV.name, PAGE.name):
            elsewhere.append(entry.id)
            continue
        day = entry.date and entry.date[:10]
        evidence.append(_evidence(name, entry.id, entry.kind, entry.title, quote, day))
        if len(evidence) > max(most, 1):
            break
    return evidence, elsewhere


def _evidence(name: Name, id: str, kind: str, title: str, quote: str, when: str | None) -> Evidence:
    quote = clipped(quote, _LONGEST_QUOTE, name.clues)
    return Evidence(id=id, kind=kind, title=clipped(title, _LONGEST_TITLE), quote=quote, date=when)


def _fitted(evidence: Iterable[Evidence], room: int) -> list[Evidence]:
    """One of each kind in turn, so that many jobs do not hide the one certificate."""
    by_kind = defaultdict(list)
    for each in evidence:
        by_kind[each.kind].append(each)
    shown: list[Evidence] = []
    for each in filter(None, chain.from_iterable(zip_longest(*by_kind.values()))):
        room -= len(each.model_dump_json().encode()) + _INDENTATION
        if room < 0 and shown:
            break
        shown.append(each)
    return sorted(shown, key=lambda each: list(by_kind).index(each.kind))


CHECK_SKILLS = Tool(
    name="check_skills",
    description="Returns the jobs, works, posts and certificates that show each skill, quoted.",
    input=SkillsQuery,
    output=Findings,
    run=_check,
    path="/api/skills",
    command="skills",
    positional="skills",
    example={"skills": ["Python", "Kubernetes"]},
)
