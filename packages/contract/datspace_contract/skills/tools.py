"""The tool that gives the evidence for skills."""

from typing import Annotated

from pydantic import Field

from datspace_contract.core.model import Model, OneLine, Trimmed
from datspace_contract.registry.tool import Source, Tool
from datspace_contract.skills.findings import Finding, Screening
from datspace_contract.skills.records import listed_in

MOST_SKILLS, LONGEST_SKILL = 30, 100
# The skills of one call share the bytes of the reply, and the passages that may be read.
_BYTES, _READINGS = 5700, 300
_WHAT_A_MISS_MEANS = (
    "No evidence on this site does not mean that the owner lacks a skill. "
    "Call with no skills for all that the site shows, and judge from that."
)


class SkillsQuery(Model):
    skills: (
        Annotated[
            list[Annotated[str, Field(min_length=1, max_length=LONGEST_SKILL), Trimmed, OneLine]],
            Field(min_length=1, max_length=MOST_SKILLS),
        ]
        | None
    ) = Field(default=None, description="As an ad words them. Leave out for the inventory.")


class Findings(Model):
    skills: list[Finding]
    # The skills of each grade, best shown first; and the entries' tags.
    inventory: dict[str, list[str]] | None = None
    note: str | None = None


def _check(source: Source, given: SkillsQuery) -> Findings:
    catalog = source.catalog
    if not given.skills:
        return Findings(skills=[], inventory=catalog.prepared("inventory"))
    skills = list(dict.fromkeys(given.skills))
    screening = Screening(catalog.sources, listed_in(catalog.bundle.profile), source.today)
    shares = _BYTES // len(skills), _READINGS // len(skills)
    findings = [screening.finding(skill, *shares) for skill in skills]
    is_all_found = all(finding.found for finding in findings)
    return Findings(skills=findings, note=None if is_all_found else _WHAT_A_MISS_MEANS)


CHECK_SKILLS = Tool(
    name="check_skills",
    description=(
        "Returns the jobs, works, posts and certificates that show each skill, quoted. "
        "A match of related or listed is not a yes, and no evidence is not a no."
    ),
    input=SkillsQuery,
    output=Findings,
    run=_check,
    path="/api/skills",
    command="skills",
    positional="skills",
    example={"skills": ["Python", "Kubernetes"]},
)
