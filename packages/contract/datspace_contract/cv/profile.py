"""The owner's CV, as the build hands it over: JSON Resume, plus `contact` and `availability`."""

from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from datspace_contract.content.entry import Kind
from datspace_contract.core.model import EMAIL_PATTERN, Model, Text, Url

CV = Kind(name="cv", title="CV", folder="cv", path="/cv")

# Where the owner left one out it is "", which a template can print. A reply does not have it.
Stated = Annotated[str, Field(default_factory=str, json_schema_extra={"minLength": 1})]
StatedUrl = Annotated[str, Field(default_factory=str, json_schema_extra={"format": "uri"})]
_EMAIL: dict[str, Any] = {"pattern": EMAIL_PATTERN, "format": "email"}
StatedEmail = Annotated[str, Field(default_factory=str, json_schema_extra=_EMAIL)]

# JSON Resume's own keys, which the build has checked. A model for each would slow the Worker's
# import, and spend every agent's context on a schema that it knows.
Record = Annotated[dict[str, Any], WithJsonSchema({"type": "object"})]
Records = Annotated[list[dict[str, Any]], WithJsonSchema({"type": "array"})]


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
    place: Record | None = None
    image: str | None = None
    phone: str | None = None


class Job(Model):
    name: Stated
    position: Stated
    # Dates are as the owner wrote them: see `cv_dates`.
    startDate: Stated
    endDate: Text | None = None
    summary: Text | None = None
    highlights: list[Text] = []
    location: str | None = None
    description: str | None = None
    url: str | None = None

    @property
    def is_current(self) -> bool:
        return bool(self.name and self.startDate and not self.endDate)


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


class Profile(Model):
    basics: Basics
    work: list[Job] = []
    projects: list[Project] = []
    skills: list[Skill] = []
    contact: Contact
    availability: Record | None = None
    education: Records | None = None
    certificates: Records | None = None
    awards: Records | None = None
    publications: Records | None = None
    volunteer: Records | None = None
    languages: Records | None = None
    interests: Records | None = None
    references: Records | None = None
    meta: Record | None = None
    # Only in a reply: what the owner left out, of the sections that were asked for.
    notStated: list[str] | None = None

    def plain(self) -> dict[str, Any]:
        # A section that was not asked for is left out, since [] would say that it is empty.
        data = self.model_dump(mode="json", exclude_none=True, include=self.model_fields_set)
        return {section: _without_blanks(part) for section, part in data.items()}


def _without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_blanks(part) for key, part in value.items() if part != ""}
    return [_without_blanks(part) for part in value] if isinstance(value, list) else value
