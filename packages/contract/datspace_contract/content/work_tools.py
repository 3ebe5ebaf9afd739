"""The tools that read the works."""

from typing import Literal

from pydantic import Field

from datspace_contract.content.work import Station, Work
from datspace_contract.core.model import Model, Nothing, Slug
from datspace_contract.registry.tool import Tool


class WorkQuery(Model):
    slug: Slug = Field(description="A station's slug, as list_stations gives it.")


class Stations(Model):
    stations: list[Station]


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


LIST_STATIONS = Tool(
    name="list_stations",
    title="List stations",
    description="Returns every work on the dial, by frequency, with its slug and a summary.",
    input=Nothing,
    output=Stations,
    run=lambda source, _: Stations(stations=source.catalog.bundle.stations),
    path="/api/stations",
    command="ls",
    cacheable=True,
    memoised=True,
)


GET_WORK = Tool(
    name="get_work",
    title="Get work",
    description="Returns one work in full: its story in four beats, its Markdown and links.",
    input=WorkQuery,
    output=Work,
    run=lambda source, given: source.catalog.work(given.slug),
    path="/api/work/{slug}",
    command="show",
    positional="slug",
    example=lambda catalog: {"slug": next((s.slug for s in catalog.bundle.stations), "example")},
    cacheable=True,
    memoised=True,
)


GET_GRAPH = Tool(
    name="get_graph",
    title="Get graph",
    description="Returns the works and domains as nodes, and where each work lives as edges.",
    input=Nothing,
    output=Graph,
    run=lambda source, _: source.catalog.graph(),
    path="/api/graph",
    command="graph",
    cacheable=True,
    memoised=True,
)
