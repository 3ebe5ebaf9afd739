"""The content of a network, as the build hands it to the Worker and the pages."""

from typing import Annotated, Literal

from pydantic import Field, field_serializer

from datspace_contract.fields import Email, Model, Slug, Text, Url
from datspace_contract.site import Band, Link, Site

LOWEST_FREQUENCY = 87.5
HIGHEST_FREQUENCY = 108.0

Frequency = Annotated[float, Field(ge=LOWEST_FREQUENCY, le=HIGHEST_FREQUENCY)]
Status = Literal["live", "unlit"]
Summary = Annotated[Text, Field(max_length=90)]


class Station(Model):
    slug: Slug
    title: Text
    frequency: Frequency
    domain: str
    status: Status
    summary: Summary

    @field_serializer("frequency")
    def _as_javascript_prints(self, frequency: float) -> int | float:
        return int(frequency) if frequency.is_integer() else frequency


class Story(Model):
    question: Text
    prototype: Text
    finding: Text
    future: Text


class Work(Station):
    story: Story
    links: list[Link]
    facets: list[Band]
    markdown: str
    hash: str

    def as_markdown(self) -> str:
        blocks = [
            f"# {self.title}",
            f"{self.frequency:.1f} MHz on {self.domain}. {self.summary}",
            "\n".join(f"- {beat.title()}: {text}" for beat, text in self.story),
            self.markdown,
        ]
        if self.links:
            blocks += ["## Links", "\n".join(f"- [{k.label}]({k.url})" for k in self.links)]
        return "\n\n".join(filter(None, blocks)) + "\n"


class Page(Model):
    slug: Slug
    title: Text
    description: Annotated[Text, Field(max_length=160)]
    markdown: str

    def as_markdown(self) -> str:
        return f"# {self.title}\n\n{self.description}\n\n{self.markdown}\n"


class Account(Model):
    network: Text
    username: Text
    url: Url


class Basics(Model):
    name: Text
    label: Text
    summary: Text
    url: Url | None = None
    location: Text | None = None
    profiles: list[Account] = []


class Job(Model):
    name: Text
    position: Text
    startDate: Text
    endDate: Text | None = None
    summary: Text | None = None
    highlights: list[Text] = []


class Project(Model):
    name: Text
    description: Text
    url: Url | None = None


class Skill(Model):
    name: Text
    keywords: list[Text] = []


class Contact(Model):
    email: Email
    preferences: Text | None = None


class Profile(Model):
    """A subset of JSON Resume, plus `contact`."""

    basics: Basics
    work: list[Job] = []
    projects: list[Project] = []
    skills: list[Skill] = []
    contact: Contact


class Clock(Model):
    genesis: Literal["1973-01-01T00:00:00Z"]
    bpm: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 120
    beatsPerBar: Annotated[int, Field(gt=0)] = 4


class Document(Model):
    """A work, a page or the CV as plain text, for search. `path` is where to read it."""

    slug: str | None = None
    path: str
    title: str
    summary: str
    text: str


class Bundle(Model):
    """Works are in ascending frequency."""

    site: Site
    works: list[Work]
    pages: list[Page]
    profile: Profile
    clock: Clock
    documents: list[Document]
