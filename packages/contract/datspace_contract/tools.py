"""The seven tools. MCP, JSON, OpenAPI, llms.txt, the CLI and the reference derive from TOOLS."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar
from urllib.parse import quote, urlencode

from datspace_contract.catalog import Catalog
from datspace_contract.content import Bundle, Profile, Work
from datspace_contract.errors import validated
from datspace_contract.fields import Model
from datspace_contract.schema import schema_of
from datspace_contract.shapes import (
    Events,
    Graph,
    LedgerQuery,
    Matches,
    Message,
    Nothing,
    SearchQuery,
    Sent,
    Stations,
    WorkQuery,
)

Input = TypeVar("Input", bound=Model)
Output = TypeVar("Output", bound=Model)


class Source(Protocol):
    """What a tool may read and do during one call."""

    @property
    def catalog(self) -> Catalog: ...

    @property
    def origin(self) -> str: ...

    async def events(self, query: LedgerQuery) -> Events: ...

    async def transmit(self, message: Message) -> Sent: ...


@dataclass(frozen=True)
class Tool(Generic[Input, Output]):
    name: str
    title: str
    description: str
    input: type[Input]
    output: type[Output]
    run: Callable[[Source, Input], Output | Awaitable[Output]]
    path: str
    command: str
    method: str = "GET"
    # The field that the command takes as words and not as a flag.
    positional: str | None = None
    # Fields that go by another name in a query string.
    query_names: Mapping[str, str] = field(default_factory=dict)
    example: Callable[[Bundle], dict[str, Any]] = lambda bundle: {}
    # Whether the answer changes only with a deploy.
    cacheable: bool = True

    @cached_property
    def read_only(self) -> bool:
        return self.method == "GET"

    @cached_property
    def path_fields(self) -> list[str]:
        return [name for name in self.input.model_fields if f"{{{name}}}" in self.path]

    @cached_property
    def query_fields(self) -> dict[str, str]:
        """Each query-string parameter and the field that it fills."""
        names = self.input.model_fields if self.read_only else ()
        return {self.query_names.get(n, n): n for n in names if n not in self.path_fields}

    def target(self, arguments: Mapping[str, Any]) -> str:
        """The path and query of this call's JSON route. A POST sends the arguments as its body."""
        path = self.path.format_map({n: quote(str(arguments[n]), "") for n in self.path_fields})
        given = {key: arguments.get(name) for key, name in self.query_fields.items()}
        query = urlencode({key: value for key, value in given.items() if value is not None})
        return f"{path}?{query}" if query else path

    def listing(self) -> dict[str, Any]:
        """This tool's entry in MCP's `tools/list`."""
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": schema_of(self.input),
            "annotations": {
                "readOnlyHint": self.read_only,
                "destructiveHint": False,
                "idempotentHint": self.read_only,
                "openWorldHint": not self.read_only,
            },
            "outputSchema": schema_of(self.output),
        }

    async def call(self, source: Source, arguments: Any) -> Output:
        """Validates and runs. Raises Problem."""
        result = self.run(source, validated(self.input, arguments, self.name, self.query_names))
        return result if isinstance(result, Model) else await result


_TOOLS: list[Tool[Any, Any]] = [
    Tool(
        name="list_stations",
        title="List stations",
        description="Returns every work on the dial, by frequency, with its slug and a summary.",
        input=Nothing,
        output=Stations,
        run=lambda source, _: source.catalog.stations,
        path="/api/stations",
        command="ls",
    ),
    Tool(
        name="get_work",
        title="Get work",
        description="Returns one work in full: its story in four beats, its Markdown and links.",
        input=WorkQuery,
        output=Work,
        run=lambda source, given: source.catalog.work(given.slug),
        path="/api/work/{slug}",
        command="show",
        positional="slug",
        example=lambda bundle: {"slug": bundle.works[0].slug},
    ),
    Tool(
        name="search",
        title="Search",
        description="Returns the works, and the pages and CV, that match some words, best first.",
        input=SearchQuery,
        output=Matches,
        run=lambda source, given: source.catalog.search(given.query, given.limit, source.origin),
        path="/api/search",
        command="search",
        positional="query",
        query_names={"query": "q"},
        example=lambda bundle: {"query": bundle.works[-1].title[:200], "limit": 3},
    ),
    Tool(
        name="get_graph",
        title="Get graph",
        description="Returns the works and domains as nodes, and where each work lives as edges.",
        input=Nothing,
        output=Graph,
        run=lambda source, _: source.catalog.graph,
        path="/api/graph",
        command="graph",
    ),
    Tool(
        name="get_profile",
        title="Get profile",
        description="Returns the owner's CV: roles, projects, skills and how to make contact.",
        input=Nothing,
        output=Profile,
        run=lambda source, _: source.catalog.bundle.profile,
        path="/api/profile",
        command="profile",
    ),
    Tool(
        name="get_ledger",
        title="Get ledger",
        description="Returns the newest events of the public log of deploys, calls and messages.",
        input=LedgerQuery,
        output=Events,
        run=lambda source, given: source.events(given),
        path="/api/ledger",
        command="ledger",
        example=lambda bundle: {"type": "deploy", "limit": 3},
        cacheable=False,
    ),
    Tool(
        name="transmit",
        title="Transmit",
        description="Sends the owner a message, at most three in 24 hours, and returns its id.",
        input=Message,
        output=Sent,
        run=lambda source, given: source.transmit(given),
        path="/api/transmit",
        method="POST",
        command="transmit",
        example=lambda bundle: {"reply_to": "you@example.com", "body": "Hello"},
        cacheable=False,
    ),
]
TOOLS = {tool.name: tool for tool in _TOOLS}
