"""How each list in the CV is shown, and what in it is evidence of a skill.

Keys are those of the section's model in `profile.py`, with spaces between them.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from datspace_contract.hosting.labels import N_

JOB = "job"
# The keys of a record's date, or of its start.
DATE_KEYS = "startDate date releaseDate"


class Evidence(NamedTuple):
    # The lowest is quoted first.
    rank: int
    kind: str
    title: str
    sentences: str = ""
    labels: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    heading: str = "name"
    # Who it was for or from, if the record's `url` is theirs.
    body: str = ""
    facts: str = ""
    text: str = "summary"
    keywords: str = "keywords"
    # Whether each item is one line.
    is_brief: bool = False
    evidence: Evidence | None = None


# In the order in which they are shown.
SECTIONS = {
    "work": Section(
        N_("Work"),
        heading="position",
        body="name",
        facts="description location",
        # An employer's name and description are no evidence, since they tell of the employer.
        evidence=Evidence(1, JOB, "position name", "summary highlights", "position"),
    ),
    "projects": Section(
        N_("Projects"),
        facts="roles entity type",
        text="description",
        evidence=Evidence(3, "project", "name", "description highlights", "keywords"),
    ),
    "education": Section(
        N_("Education"),
        heading="studyType area",
        body="institution",
        facts="score",
        keywords="courses",
        evidence=Evidence(6, "education", "studyType institution", labels="area courses"),
    ),
    "skills": Section(N_("Skills"), facts="level", is_brief=True),
    "certificates": Section(
        N_("Certificates"),
        facts="issuer",
        evidence=Evidence(2, "certificate", "name issuer", labels="name"),
    ),
    "awards": Section(N_("Awards"), heading="title", facts="awarder"),
    "publications": Section(
        N_("Publications"),
        facts="publisher",
        evidence=Evidence(4, "publication", "name publisher", "summary", "name"),
    ),
    "volunteer": Section(
        N_("Volunteering"),
        heading="position",
        body="organization",
        evidence=Evidence(
            5, "volunteering", "position organization", "summary highlights", "position"
        ),
    ),
    "languages": Section(N_("Languages"), heading="language", facts="fluency", is_brief=True),
    "interests": Section(N_("Interests"), is_brief=True),
    "references": Section(N_("References"), text="reference"),
}


def texts_of(record: dict[str, Any], keys: str) -> list[str]:
    """All that a record has under these keys."""
    texts = []
    for key in keys.split():
        value = record.get(key) or []
        texts += value if isinstance(value, list) else [value]
    return texts


def line_of(record: dict[str, Any], keys: str) -> str:
    return ", ".join(texts_of(record, keys))
