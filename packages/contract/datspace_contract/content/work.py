"""A work, and its place on the dial."""

from typing import Annotated, Literal

from pydantic import Field, field_serializer

from datspace_contract.content.entry import Kind
from datspace_contract.content.site import Band, Link
from datspace_contract.core.model import Model, Slug, Text

LOWEST_FREQUENCY = 87.5
HIGHEST_FREQUENCY = 108.0
Frequency = Annotated[float, Field(ge=LOWEST_FREQUENCY, le=HIGHEST_FREQUENCY)]
Status = Literal["live", "unlit"]
MAX_SUMMARY = 90
Summary = Annotated[Text, Field(max_length=MAX_SUMMARY)]

WORK = Kind(
    name="work",
    folder="stations",
    template="station.html",
    path="/s/{slug}",
    resource="/api/work/{slug}.md",
    published_as="{slug}",
)


class _Heading(Model):
    slug: Slug
    title: Text
    frequency: Frequency | None = None
    domain: str
    status: Status
    summary: Summary

    @field_serializer("frequency", when_used="unless-none")
    def _as_javascript_prints(self, frequency: float) -> int | float:
        return int(frequency) if frequency.is_integer() else frequency


class Station(_Heading):
    frequency: Frequency


class Story(Model):
    question: Text | None = None
    prototype: Text | None = None
    finding: Text | None = None
    future: Text | None = None

    @property
    def told(self) -> dict[str, str]:
        return {beat: text for beat, text in self if text}


class Work(_Heading):
    story: Story
    links: list[Link]
    facets: list[Band]
    markdown: str
    hash: str
    description: str | None = Field(default=None, description="The summary, uncut.")
    date: str | None = None
    tags: list[str] | None = None
    onDial: bool | None = Field(default=None, description="If false, it has no frequency.")

    @property
    def station(self) -> Station:
        return Station(**self.model_dump(include=set(Station.model_fields)))

    @property
    def label(self) -> str | None:
        return f"{self.frequency:.1f} MHz" if self.frequency else None

    def as_markdown(self) -> str:
        opening = self.description or self.summary
        if self.label:
            opening = f"{self.label} on {self.domain}. {opening}"
        facts = {"date": self.date, "tags": ", ".join(self.tags or ()), **self.story.told}
        blocks = [
            f"# {self.title}",
            opening,
            "\n".join(f"- {name.title()}: {text}" for name, text in facts.items() if text),
            self.markdown,
        ]
        if self.links:
            blocks += ["## Links", "\n".join(f"- [{k.label}]({k.url})" for k in self.links)]
        return "\n\n".join(filter(None, blocks)) + "\n"
