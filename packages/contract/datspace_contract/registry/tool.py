"""A tool is data. MCP, JSON, OpenAPI, llms.txt, a command and the reference derive from it."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from inspect import isawaitable, signature
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, TypeVar

from datspace_contract.core.model import Model
from datspace_contract.core.schema import reply_schema_of, schema_of
from datspace_contract.core.validation import validated
from datspace_contract.registry.definition import Definition
from datspace_contract.registry.routes import Route, fields_in
from datspace_contract.registry.usage import COMMAND_PATTERN, NAME_PATTERN, Usage

if TYPE_CHECKING:
    from datspace_contract.content.catalog import Catalog
    from datspace_contract.content.entry import Listing
    from datspace_contract.inbox.tools import Erased, Exchange, Keyed, Message, Sent
    from datspace_contract.ledger.events import Event
    from datspace_contract.ledger.tools import Events, LedgerQuery
    from datspace_contract.registry.outside import Fetch, Secrets
    from datspace_contract.studio.tools import Player

Input = TypeVar("Input", bound=Model)
Output = TypeVar("Output", bound=Model)
Arguments = Mapping[str, Any]

# Every command has these flags already.
_SHARED_FLAGS = ("api", "help", "json", "token")
_ENVELOPE = {"apiVersion", "error"}


class Source(Protocol):
    """What a tool may read and do during one call."""

    @property
    def catalog(self) -> "Catalog": ...

    @property
    def origin(self) -> str:
        """The address to put before a path, such as https://example.com."""

    @property
    def today(self) -> date:
        """In UTC. A tool that reads it is not cacheable."""

    @property
    def studio(self) -> "Player":
        """Only for the tools with the scope `studio`."""

    @property
    def secrets(self) -> "Secrets":
        """Those that the tool's extension has declared."""

    @property
    def fetch(self) -> "Fetch": ...

    def holding(self, secrets: Sequence[str]) -> "Source":
        """The same call's, for an extension that has declared these."""

    async def events(self, query: "LedgerQuery") -> "Events": ...

    async def publication(self, entry: "Listing") -> "Event | None":
        """The `publish` event of an entry as it is now, if the Ledger has one and answers."""

    async def transmit(self, message: "Message") -> "Sent": ...

    async def exchange(self, keyed: "Keyed") -> "Exchange": ...

    async def erase(self, keyed: "Keyed") -> "Erased": ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Tool(Definition, Generic[Input, Output]):
    name: str
    description: str
    input: type[Input]
    output: type[Output]
    run: Callable[[Source, Input], Output | Awaitable[Output]]
    # These three follow from the name, if they are left out.
    title: str = ""
    path: str = ""
    command: str = ""
    # GET for a tool that only reads.
    method: Literal["GET", "POST"] = "GET"
    # What a POST does. One that only reads is a POST to keep its arguments out of addresses.
    effect: Literal["adds", "reads", "erases"] = "adds"
    # The field that the command takes as words and not as a flag.
    positional: str | None = None
    # Fields that go by another name in a query string.
    query_names: Mapping[str, str] = field(default_factory=dict)
    # The call that the reference shows.
    example: "Arguments | Callable[[Catalog], Arguments]" = field(default_factory=dict)
    # Whether the answer changes only with a deploy.
    cacheable: bool = False
    # Whether a Worker may keep the answer. Only for one that is the same at every origin, and
    # that succeeds only for the content's own names, since the arguments are kept too.
    memoised: bool = False
    # Hides it from all but the owner and the tokens that have this scope.
    scope: str = ""
    # More for a model to read in `tools/list`, where writing it at import would cost too much.
    manual: Callable[[], str] | None = None

    def __post_init__(self) -> None:
        dashed = self.name.replace("_", "-")
        title = self.name.replace("_", " ").capitalize()
        for name, default in {"title": title, "path": f"/api/{dashed}", "command": dashed}.items():
            if not getattr(self, name):
                object.__setattr__(self, name, default)
        if fault := self._fault():
            raise self.fault(fault)

    @cached_property
    def read_only(self) -> bool:
        return self.method == "GET"

    @cached_property
    def status(self) -> int:
        return 201 if self.method == "POST" and self.effect == "adds" else 200

    @cached_property
    def usage(self) -> Usage:
        return Usage(
            name=self.name,
            description=self.description,
            method=self.method,
            path=self.path,
            command=self.command,
            positional=self.positional,
            queryNames=dict(self.query_names),
            inputSchema=schema_of(self.input),
        )

    def target(self, arguments: Arguments) -> str:
        return self.usage.target(arguments)

    def example_for(self, catalog: "Catalog") -> dict[str, Any]:
        return dict(self.example(catalog) if callable(self.example) else self.example)

    @cached_property
    def has_markdown(self) -> bool:
        return hasattr(self.output, "as_markdown")

    def routes(self) -> list[Route]:
        """Its JSON route, and the same with `.md` if that ends in a field and gives Markdown."""
        summaries = {self.path: "" if self.scope else self.description}
        if self.has_markdown and self.path.endswith("}"):
            summaries[f"{self.path}.md"] = ""
        return [
            Route(
                self.method,
                path,
                handler=None,
                input=self.input,
                output=self.output,
                summary=summary,
                limit="AGENT_LIMIT",
                status=self.status,
                name=self.name,
                tool=self,
                defined_at=self.defined_at,
            )
            for path, summary in summaries.items()
        ]

    def listing(self, *, names_dialect: bool = True) -> dict[str, Any]:
        """This tool's entry in MCP's `tools/list`. The input's dialect is MCP's default."""
        takes = dict(schema_of(self.input))
        if not names_dialect:
            del takes["$schema"]
        effect = "reads" if self.read_only else self.effect
        description = f"{self.description}\n{self.manual()}" if self.manual else self.description
        return {
            "name": self.name,
            "title": self.title,
            "description": description,
            "inputSchema": takes,
            "annotations": {
                "readOnlyHint": effect == "reads",
                "destructiveHint": effect == "erases",
                "idempotentHint": effect != "adds",
                "openWorldHint": effect == "adds",
            },
            "outputSchema": reply_schema_of(self.output),
        }

    async def call(self, source: Source, arguments: Any) -> Output:
        """Validates and runs. Raises Problem."""
        result: Any = self.run(
            source, validated(self.input, arguments, self.name, self.query_names)
        )
        if isawaitable(result):
            result = await result
        if not isinstance(result, self.output):
            raise TypeError(f"{self.name} gave a {type(result).__name__}, not its output")
        return result

    def _fault(self) -> str | None:
        if not re.fullmatch(NAME_PATTERN, self.name):
            return "a tool's name is lower-case letters, digits and underscores"
        if not re.fullmatch(COMMAND_PATTERN, self.command):
            return "a tool's command is lower-case letters, digits and hyphens"
        if not self.path.startswith("/api/") or self.path.endswith("*"):
            return "a tool's path must start with /api/, and have no *"
        if self.method not in ("GET", "POST"):
            return "a tool's method is GET or POST"
        if not isinstance(self.description, str):
            return "a tool's description is text"
        if not _takes_two(self.run):
            return "run must be a function of two parameters: the Source, and the input"
        if self.cacheable and not self.read_only:
            return "a POST tool cannot be cacheable"
        for model in (self.input, self.output):
            if not (isinstance(model, type) and issubclass(model, Model)):
                return "input and output must be subclasses of datspace.Model"
        names = {field.alias or name for name, field in self.input.model_fields.items()}
        if taken := names.intersection(_SHARED_FLAGS):
            return f"no input field may be named {min(taken)}, which every command has as a flag"
        if taken := schema_of(self.output)["properties"].keys() & _ENVELOPE:
            return f"no output field may be named {min(taken)}, which a JSON reply uses"
        named = {*fields_in(self.path), *self.query_names, self.positional} - {None}
        if unknown := named - names:
            return f"{self.input.__name__} has no field {unknown.pop()}"
        if self.read_only:
            for name, schema in schema_of(self.input)["properties"].items():
                if schema.get("items", schema).get("type") in ("object", "array"):
                    return f'a query string cannot hold {name}; flatten it, or use method="POST"'
        return None


def _takes_two(function: Callable[..., Any]) -> bool:
    try:
        signature(function).bind(None, None)
    except (TypeError, ValueError):
        return False
    return True
