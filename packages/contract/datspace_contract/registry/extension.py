"""What a feature or an owner adds to a network, and the sum of all that was added."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, TypeVar

from datspace_contract.content.entry import Kind
from datspace_contract.registry.action import Action
from datspace_contract.registry.definition import Definition
from datspace_contract.registry.routes import Route, RouteTable
from datspace_contract.registry.tool import Source, Tool

D = TypeVar("D", bound=Definition)


@dataclass(frozen=True, eq=False, kw_only=True)
class Extension(Definition):
    tools: Sequence[Tool[Any, Any]] = ()
    routes: Sequence[Route] = ()
    kinds: Sequence[Kind] = ()
    # The names of the secrets that its tools and routes may read.
    secrets: Sequence[str] = ()
    actions: Sequence[Action[Any]] = ()
    # Services that the Budget's alarm runs. Their names are stored, so they must not change.
    jobs: Mapping[str, type] = field(default_factory=dict)
    # Functions of services that each give lines of Health, by the name that a failure is shown as.
    checks: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        lists = {"tools": Tool, "routes": Route, "kinds": Kind, "actions": Action}
        for name, wanted in lists.items():
            given = getattr(self, name)
            if not isinstance(given, list | tuple) or not all(isinstance(x, wanted) for x in given):
                raise self.fault(f"{name} must be a list of {wanted.__name__}")
        if self.secrets:
            self._hand_out_secrets()

    def _hand_out_secrets(self) -> None:
        names = self.secrets
        if not isinstance(names, list | tuple) or not all(map(_is_secret_name, names)):
            # It does not quote them, in case a value was written for a name.
            raise self.fault('secrets must be a list of names in capitals, such as "TIDES_KEY"')
        object.__setattr__(self, "tools", [_holding(tool, names) for tool in self.tools])
        object.__setattr__(self, "routes", [replace(r, secrets=names) for r in self.routes])

    def every_route(self) -> list[Route]:
        """Its own, after those that its tools and actions yield."""
        yielding: list[Tool[Any, Any] | Action[Any]] = [*self.tools, *self.actions]
        return [*(route for each in yielding for route in each.routes()), *self.routes]


def _is_secret_name(name: object) -> bool:
    return isinstance(name, str) and bool(re.fullmatch("[A-Z][A-Z0-9_]{0,63}", name))


def _holding(tool: Tool[Any, Any], names: Sequence[str]) -> Tool[Any, Any]:
    async def run(source: Source, given: Any) -> Any:
        own = source.holding(names)
        return await own.secrets.guard(lambda: tool.run(own, given))

    return replace(tool, run=run)


@dataclass(frozen=True)
class Deferred:
    """A module whose `extension` the Worker imports with the first request under one of `paths`.

    It can have no tool, no kind and no route in OpenAPI, as visitors are shown those.
    """

    module: str
    paths: tuple[str, ...]

    def load(self) -> Extension:
        extension: Extension = import_module(self.module).extension
        return extension

    def routes(self) -> list[Route]:
        return self.load().every_route()


class Registry:
    """Every tool, route and kind, in the order of their extensions. Raises Misdefined.

    A build loads what is deferred at once, so that every clash shows. The Worker does so `lazily`.
    """

    def __init__(self, given: Sequence[Extension | Deferred], *, lazily: bool = False) -> None:
        self._given = given
        extensions = [e for e in given if isinstance(e, Extension)] if lazily else self.extensions()
        self.with_secrets = [extension for extension in extensions if extension.secrets]
        self.secrets = sorted({name for each in self.with_secrets for name in each.secrets})
        tools = [tool for extension in extensions for tool in extension.tools]
        kinds = [kind for extension in extensions for kind in extension.kinds]
        routes = [route for extension in extensions for route in extension.every_route()]
        named = _unique(tools, lambda tool: tool.name, "the tool name")
        self.tools = {name: tool for name, tool in named.items() if not tool.scope}
        self.scoped_tools = {name: tool for name, tool in named.items() if tool.scope}
        self.kinds = _unique(kinds, lambda kind: kind.name, "the kind")
        _unique(tools, lambda tool: tool.command, "the command")
        _unique(kinds, lambda kind: kind.folder, "the folder")
        _unique(kinds, lambda kind: kind.path, "the path")
        _unique(routes, lambda route: re.sub(r"\{\w+\}", "{...}", str(route)), "the route")
        self.routes = RouteTable(routes, [e for e in given if lazily and isinstance(e, Deferred)])

    def extensions(self) -> list[Extension]:
        """All of them, so it imports those that are deferred."""
        return [each.load() if isinstance(each, Deferred) else each for each in self._given]

    def actions(self) -> list[Action[Any]]:
        return [action for extension in self.extensions() for action in extension.actions]

    def jobs(self) -> dict[str, type]:
        return {name: job for each in self.extensions() for name, job in each.jobs.items()}

    def checks(self) -> dict[str, Callable[..., Any]]:
        return {name: check for each in self.extensions() for name, check in each.checks.items()}


def _unique(definitions: Iterable[D], key: Callable[[D], str], what: str) -> dict[str, D]:
    named: dict[str, D] = {}
    for definition in definitions:
        name = key(definition)
        if name in named:
            raise definition.fault(f"{what} {name} is taken, at {named[name].defined_at}")
        named[name] = definition
    return named
