"""What the tools take and give. Stations, works and the profile are in `content`."""

from typing import Annotated, Literal

from pydantic import Field

from datspace_contract.content import Station
from datspace_contract.fields import (
    MAX_SAFE_INTEGER,
    Email,
    Model,
    OneLine,
    Slug,
    Timestamp,
    Trimmed,
    Whole,
)
from datspace_contract.ledger import Event, EventType

Seq = Annotated[int, Field(ge=1, le=MAX_SAFE_INTEGER, strict=True), Whole]


class Nothing(Model):
    pass


class WorkQuery(Model):
    slug: Slug = Field(description="A station's slug, as list_stations gives it.")


class SearchQuery(Model):
    query: Annotated[str, Field(min_length=1, max_length=200), Trimmed] = Field(
        description="Words or a question."
    )
    limit: Annotated[int, Field(ge=1, le=20, strict=True), Whole] = Field(
        default=10, description="The most works, and the most pages, to return."
    )


class LedgerQuery(Model):
    limit: Annotated[int, Field(ge=1, le=100, strict=True), Whole] = Field(
        default=20, description="The most events to return."
    )
    type: EventType | None = Field(default=None, description="Only events of this type.")
    before: Seq | None = Field(
        default=None, description="Only events below this seq; pass nextBefore for the next page."
    )


class Message(Model):
    name: Annotated[str, Field(min_length=1, max_length=100), Trimmed, OneLine] | None = Field(
        default=None, description="Who is writing."
    )
    reply_to: Email = Field(description="The address to answer.")
    body: Annotated[str, Field(min_length=1, max_length=2000), Trimmed] = Field(
        description="The message, as plain text."
    )


class Stations(Model):
    stations: list[Station]


class Hit(Model):
    slug: Slug
    title: str
    snippet: str


class PageHit(Model):
    title: str
    snippet: str
    url: str


class Matches(Model):
    hits: list[Hit]
    pages: list[PageHit] = []
    unknownWords: dict[str, list[str]] | None = Field(
        default=None,
        description="Words that appear nowhere here, each with the spellings sought in its place.",
    )


class Node(Model):
    id: str
    kind: Literal["work", "domain"]
    label: str


class Edge(Model):
    source: str = Field(alias="from")
    to: str
    kind: Literal["lives-on", "facet"]


class Graph(Model):
    nodes: list[Node]
    edges: list[Edge]


class Events(Model):
    events: list[Event]
    nextBefore: int | None = None


class Sent(Model):
    id: str
    at: Timestamp
