"""A model's review of an entry, and what the routes for reviews take and give."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, field_validator

from datspace_contract.core.model import Model, OneLine, Trimmed
from datspace_contract.hosting.labels import N_
from datspace_contract.owner.paging import Listing

PASS_MARK = 7
MAX_MODELS = 4
# Each score's field, and what it is called.
SCORES = {"json_score": "JSON", "english_score": N_("English"), "clarity_score": N_("Clarity")}

Score = Annotated[float, Field(ge=0, le=10, strict=True)]
Name = Annotated[str, Field(min_length=1, max_length=300), Trimmed, OneLine]


class Scores(Model):
    """What the model is asked for."""

    json_score: Score
    english_score: Score
    # A model may leave it out, and the oldest stored reviews have none.
    clarity_score: Score | None = None
    gaps: list[Annotated[str, Field(min_length=1), Trimmed]]

    @field_validator("gaps")
    @classmethod
    def _shorten(cls, gaps: list[Any]) -> list[Any]:
        return [" ".join(gap.split())[:300] for gap in gaps[:10]]

    @property
    def passes(self) -> bool:
        given = self.plain()
        return all(given[name] >= PASS_MARK for name in SCORES if name in given)


class Draft(Model):
    slug: str
    title: str
    markdown: str


class Review(Scores):
    """Of an entry's text with this `hash`, or of a draft that was made from it."""

    id: str
    at: str
    by: str
    model: str
    entry: str
    slug: str
    hash: str
    # A work, another entry, or a draft: a revision or a page.
    of: str
    passed: bool
    draft: Draft | None = None
    # Set if the model read only the entry's start.
    partial: bool | None = None


@dataclass(frozen=True)
class ReviewPage:
    reviews: list[Review]
    nextBefore: int | None = None


@dataclass(frozen=True)
class OneReview:
    review: Review
    # The entry's title, path, hash and body, while it is published.
    present: dict[str, str | None] | None = None


class NamedEntry(Model):
    slug: Name = Field(description="An entry's slug or id.")


class NewReview(NamedEntry):
    models: Annotated[list[Name], Field(max_length=MAX_MODELS)] = []


class ReviewsQuery(Listing):
    entry: Name | None = None


class ScoresQuery(Model):
    id: Name
