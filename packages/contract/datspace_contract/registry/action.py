"""An owner's action is data. Its admin route, its commands, its place in the console, its tool
for an assistant and its row of the reference derive from it.

    Action(
        "POST", "/admin/tokens/{id}/revoke", revoke,
        commands=[Command("token revoke", token_lines)],
        console=InConsole("/console/tokens/{id}/revoke", back_to("/console/tokens", "Revoked.")),
    )
"""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, is_dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from datspace_contract.core.model import Model
from datspace_contract.registry.definition import Definition
from datspace_contract.registry.routes import Access, Limit, Method, Route

if TYPE_CHECKING:
    from datspace_contract.registry.as_tool import AsTool
    from datspace_contract.registry.lines import Line

Output = TypeVar("Output")


@dataclass(frozen=True)
class Flag:
    """A field's flag, where that is not the field's name."""

    name: str
    # How many of the field's units one of the flag's is, as 86,400 for --days and seconds.
    unit: int = 1
    help: str = ""


@dataclass(frozen=True)
class Argument:
    """How --help shows an argument, where the field's own name or description will not do."""

    name: str
    help: str = ""
    is_number: bool = False


@dataclass(frozen=True)
class Command:
    """How an action is typed and printed. The path's fields are its first arguments, and each
    field of the input is a flag."""

    # Such as "token revoke". "unanswered --forget" is a switch that another command takes.
    name: str
    # From the action's output to what is printed without --json.
    prints: Callable[[Any], Iterable["Line"]]
    _: KW_ONLY
    # In place of the handler's docstring.
    help: str = ""
    # The fields of the input that are arguments. With `rest`, the last takes all further words.
    arguments: Sequence[str] = ()
    rest: bool = False
    shown_as: Mapping[str, Argument] = field(default_factory=dict)
    flags: Mapping[str, Flag] = field(default_factory=dict)
    # The fields that the command fills by itself. None only takes the flag away.
    fixed: Mapping[str, Any] = field(default_factory=dict)
    # With it the command takes several ids, and this makes one output of theirs.
    combine: Callable[[list[Any]], Any] | None = None
    # Reads one of several ids, so that a wrong one stops the command before it has done anything.
    # If its output has an `id`, that is the whole of what was typed.
    find: "Action[Any] | None" = None


@dataclass(frozen=True)
class InConsole:
    """An action's screen if it reads, or else the address that its form is posted to.

    `then` and `refused` are filled in as handlers are. `then` can also name `result`, the
    action's output, and `refused` can name `problem`.
    """

    path: str
    then: Callable[..., Any]
    _: KW_ONLY
    # Shows the form again, with what was typed. Without it a refusal is a page of its own.
    refused: Callable[..., Any] | None = None
    menu: str = ""


@dataclass(frozen=True, eq=False)
class Action(Definition, Generic[Output]):
    """`run` is a route's handler. Its input is its parameter `wanted`, a Model, and its output is
    what it returns, a Model or a dataclass."""

    method: Method
    path: str
    run: Callable[..., Awaitable[Output]]
    _: KW_ONLY
    commands: Sequence[Command] = ()
    console: InConsole | None = None
    tool: "AsTool | None" = None
    access: Access = "owner"
    limit: Limit = "FEED_LIMIT"
    status: int = 200
    # Puts it in OpenAPI, as for a route.
    summary: str = ""
    # Its name in the trail. By default one that writes has its handler's, and one that reads none.
    trail: str | Literal[False] = ""

    def __post_init__(self) -> None:
        if not is_dataclass(self.output) and not hasattr(self.output, "model_fields"):
            raise self.fault("an action's handler must return a Model or a dataclass")

    @property
    def input(self) -> type[Model] | None:
        wanted: type[Model] | None = self.run.__annotations__.get("wanted")
        return wanted

    @property
    def output(self) -> type[Output]:
        returned: type[Output] = self.run.__annotations__["return"]
        return returned

    @property
    def description(self) -> str:
        return inspect.getdoc(self.run) or ""

    @cached_property
    def route(self) -> Route:
        output: Any = self.output
        return Route(
            self.method,
            self.path,
            self.run,
            self.input,
            output if self.summary else None,
            self.summary,
            self.access,
            self.limit,
            self.status,
            action=self.trail,
            defined_at=self.defined_at,
        )

    def routes(self) -> list[Route]:
        if not self.console:
            return [self.route]
        in_console = replace(
            self.route,
            method="GET" if self.method == "GET" else "POST",
            path=self.console.path,
            access="session",
            limit="FEED_LIMIT",
            summary="",
            menu=self.console.menu,
            then=self.console.then,
            refused=self.console.refused,
        )
        return [self.route, in_console]
