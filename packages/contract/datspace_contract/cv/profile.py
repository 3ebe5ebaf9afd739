"""The owner's CV: JSON Resume, plus `contact` and `availability`.

These models are the one list of its keys: the build reads the file by them. `sections.py` says how
each section is shown.
"""

from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from datspace_contract.content.entry import Kind
from datspace_contract.core.model import EMAIL_PATTERN, Model, Text, Url

CV = Kind(name="cv", title="CV", folder="cv", path="/cv")
PDF_PATH = "/cv.pdf"

# Where the owner left one out it is "", which a template can print. A reply does not have it.
Stated = Annotated[str, Field(default_factory=str, json_schema_extra={"minLength": 1})]
StatedUrl = Annotated[str, Field(default_factory=str, json_schema_extra={"format": "uri"})]
_EMAIL: dict[str, Any] = {"pattern": EMAIL_PATTERN, "format": "email"}
StatedEmail = Annotated[str, Field(default_factory=str, json_schema_extra=_EMAIL)]

# For the parts that are JSON Resume's own, whose schema would only spend an agent's context.
_AN_OBJECT, _AN_ARRAY = WithJsonSchema({"type": "object"}), WithJsonSchema({"type": "array"})


class Place(Model):
    address: str | None = None
    postalCode: str | None = None
    city: str | None = None
    region: str | None = None
    countryCode: str | None = None


class Account(Model):
    network: Stated
    username: Stated
    url: StatedUrl


class Basics(Model):
    name: Text
    label: Stated
    summary: Stated
    url: Url | None = None
    location: Text | None = None
    profiles: list[Account] = []
    # `location` in its parts, where the file has them.
    place: Annotated[Place | None, _AN_OBJECT] = None
    image: str | None = None
    phone: str | None = None


class Job(Model):
    name: Stated
    position: Stated
    # Dates are as the owner wrote them: see `Bundle.cv_dates`.
    startDate: Stated
    endDate: Text | None = None
    summary: Text | None = None
    highlights: list[Text] = []
    location: str | None = None
    description: str | None = None
    url: str | None = None


class Project(Model):
    name: Stated
    description: Stated
    url: Url | None = None
    startDate: str | None = None
    endDate: str | None = None
    highlights: list[str] | None = None
    keywords: list[str] | None = None
    roles: list[str] | None = None
    entity: str | None = None
    type: str | None = None


class Skill(Model):
    name: Stated
    keywords: list[Text] = []
    level: str | None = None


class Contact(Model):
    email: StatedEmail
    preferences: Text | None = None


class Availability(Model):
    openTo: list[str] | None = None
    start: str | None = Field(default=None, alias="from")
    daysPerWeek: int | float | str | None = None
    remote: bool | str | None = None
    timezone: str | None = None
    rate: str | None = None
    rightToWork: str | None = None
    note: str | None = None
    booking: str | None = None


class Study(Model):
    institution: str | None = None
    url: str | None = None
    area: str | None = None
    studyType: str | None = None
    startDate: str | None = None
    endDate: str | None = None
    score: str | None = None
    courses: list[str] | None = None


class Certificate(Model):
    name: str | None = None
    date: str | None = None
    issuer: str | None = None
    url: str | None = None


class Award(Model):
    title: str | None = None
    date: str | None = None
    awarder: str | None = None
    summary: str | None = None


class Publication(Model):
    name: str | None = None
    publisher: str | None = None
    releaseDate: str | None = None
    url: str | None = None
    summary: str | None = None


class Volunteering(Model):
    organization: str | None = None
    position: str | None = None
    url: str | None = None
    startDate: str | None = None
    endDate: str | None = None
    summary: str | None = None
    highlights: list[str] | None = None


class Language(Model):
    language: str | None = None
    fluency: str | None = None


class Interest(Model):
    name: str | None = None
    keywords: list[str] | None = None


class Reference(Model):
    name: str | None = None
    reference: str | None = None


class Meta(Model):
    canonical: str | None = None
    version: str | None = None
    lastModified: str | None = None
    theme: str | None = None


class Profile(Model):
    basics: Basics
    work: list[Job] = []
    projects: list[Project] = []
    skills: list[Skill] = []
    contact: Contact
    availability: Annotated[Availability | None, _AN_OBJECT] = None
    education: Annotated[list[Study] | None, _AN_ARRAY] = None
    certificates: Annotated[list[Certificate] | None, _AN_ARRAY] = None
    awards: Annotated[list[Award] | None, _AN_ARRAY] = None
    publications: Annotated[list[Publication] | None, _AN_ARRAY] = None
    volunteer: Annotated[list[Volunteering] | None, _AN_ARRAY] = None
    languages: Annotated[list[Language] | None, _AN_ARRAY] = None
    interests: Annotated[list[Interest] | None, _AN_ARRAY] = None
    references: Annotated[list[Reference] | None, _AN_ARRAY] = None
    meta: Annotated[Meta | None, _AN_OBJECT] = None
    # Only in a reply: what the owner left out, of the sections that were asked for.
    notStated: list[str] | None = None
    # Only in a reply: the address of the CV as a file.
    pdf: str | None = None

    def plain(self) -> dict[str, Any]:
        # A section that was not asked for is left out, since [] would say that it is empty.
        data = self.model_dump(mode="json", exclude_none=True, include=self.model_fields_set)
        return {section: _without_blanks(part) for section, part in data.items()}


def _without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_blanks(part) for key, part in value.items() if part != ""}
    return [_without_blanks(part) for part in value] if isinstance(value, list) else value
