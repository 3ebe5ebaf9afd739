"""A route is data. Matching, 405, OpenAPI, redirects, reserved slugs and link checks read it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Protocol, get_args
from urllib.parse import unquote

from datspace_contract.core.model import Model
from datspace_contract.registry.definition import Definition

if TYPE_CHECKING:
    from datspace_contract.registry.tool import Tool

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
# Anyone; the bearer of a capability token or OWNER_TOKEN; DEPLOY_TOKEN or OWNER_TOKEN; OWNER_TOKEN;
# a browser that is signed in to the console.
Access = Literal["public", "token", "deployer", "owner", "session"]
OWNERS_ACCESS = ("deployer", "owner", "session")
# The bindings of the per-minute limits. Their numbers are in wrangler.toml.
Limit = Literal["AGENT_LIMIT", "FEED_LIMIT"]
# An OWNER_TOKEN or DEPLOY_TOKEN this long cannot be guessed, so no lock-out need apply to it.
LONG_TOKEN_LENGTH = 32
# The status for the start of an id that is too short, or that fits several.
UNCLEAR_ID = 422
# The contact form is at both, but leaves the first to a page of the content that has its slug.
CONTACT_PATH = "/contact"
FORM_PATH = "/contact/new"
# The search page is at the second, and at the first too unless the owner has something there.
SEARCH_PATH = "/search"
SPARE_SEARCH_PATH = "/index/search"

_FIELD = re.compile(r"\{(\w+)\}")
_PATH = re.compile(r"/[\w.~-]+(/([\w.~-]|\{\w+\})+)*(/\*?)?", re.ASCII)


def fields_in(path: str) -> list[str]:
    return _FIELD.findall(path)


@dataclass(frozen=True, eq=False)
class Route(Definition):
    """In `path`, `{name}` stands for one segment, and a final `*` for whatever no other route has.

    The handler's parameters say what it needs: the path's fields by name, all else by type. If it
    asks for its `input`, that is read from the path and the query, or from a JSON body.
    """

    method: Method
    path: str
    handler: Callable[..., Any] | None
    input: type[Model] | None = None
    # A model, or the media type of a text.
    output: type[Model] | str | None = None
    # A route that has one is in the OpenAPI document.
    summary: str = ""
    access: Access = "public"
    limit: Limit = "FEED_LIMIT"
    status: int = 200
    # Its operationId, if that is not the handler's name.
    name: str = ""
    # Whether the handler gets every method, and not only `method`.
    any_method: bool = False
    # Whether it is for browsers, as a session's route always is. It then shows a refusal as a page,
    # sends no CORS headers, and refuses a form from another origin.
    page: bool = field(default=False, kw_only=True)
    # Whether its form does its work once however often it is sent, as a session's always does.
    once: bool = field(default=False, kw_only=True)
    # Its label in the console's menu.
    menu: str = field(default="", kw_only=True)
    # Its name in the owner's trail. False keeps it out; see `trail_action` for the default.
    action: str | Literal[False] = field(default="", kw_only=True)
    # Set on the console's route of an action, from its `InConsole`. A public page's `refused`
    # draws all its refusals, a limit's too.
    then: Callable[..., Any] | None = field(default=None, kw_only=True, repr=False)
    refused: Callable[..., Any] | None = field(default=None, kw_only=True, repr=False)
    # Set by its extension: those that it has declared.
    secrets: Sequence[str] = field(default=(), kw_only=True, repr=False)
    # Set in place of a handler on the routes that a tool yields.
    tool: "Tool[Any, Any] | None" = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not _PATH.fullmatch(self.path):
            raise self.fault(f"the path {self.path} must look like /hello or /hello/{{name}}")
        if len(set(self.fields)) < len(self.fields):
            raise self.fault(f"the path {self.path} names a field twice")
        choices: dict[str, Any] = {"method": Method, "access": Access, "limit": Limit}
        for name, known in choices.items():
            if getattr(self, name) not in get_args(known):
                raise self.fault(f"{name} must be one of {', '.join(get_args(known))}")
        if self.input and not (isinstance(self.input, type) and issubclass(self.input, Model)):
            raise self.fault("input must be a subclass of datspace.Model")
        if not callable(self.handler) and self.tool is None:
            raise self.fault("the handler must be a function")

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    @cached_property
    def fields(self) -> list[str]:
        return fields_in(self.path)

    @cached_property
    def methods(self) -> tuple[str, ...]:
        if self.method == "GET" and not self.is_private:
            return "GET", "HEAD"
        return (self.method,)

    @property
    def is_fallback(self) -> bool:
        return self.path.endswith("*")

    @property
    def is_private(self) -> bool:
        """A private route sends no CORS headers, and does not tell which methods it takes."""
        return self.access in OWNERS_ACCESS or self.path.startswith("/admin/")

    @cached_property
    def is_page(self) -> bool:
        return self.page or self.access == "session"

    @cached_property
    def trail_action(self) -> str:
        """Unless it says otherwise, any route by which the owner writes is in the trail."""
        if self.action != "":
            return self.action or ""
        if self.access == "public" or self.method in ("GET", "OPTIONS"):
            return ""
        return self.name or getattr(self.handler, "__name__", str(self))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        parts = _FIELD.split(self.path.removesuffix("*"))
        pieces = [
            f"(?P<{part}>[^/]+)" if at % 2 else re.escape(part) for at, part in enumerate(parts)
        ]
        if self.is_fallback:
            pieces.append(".*")
        return re.compile("".join(pieces), re.DOTALL)


class DeferredRoutes(Protocol):
    @property
    def paths(self) -> tuple[str, ...]: ...

    def routes(self) -> list[Route]: ...


class RouteTable:
    """A whole path wins over one with fields, and that over a fallback.

    The routes of a deferred extension join it when one of that one's paths is first asked for.
    `aliases` gives further paths, each with the path whose routes answer it.
    """

    def __init__(
        self,
        routes: Iterable[Route],
        deferred: Iterable[DeferredRoutes] = (),
        aliases: Mapping[str, str] = {},
    ) -> None:
        self.routes: list[Route] = []
        self.deferred, self._aliases = list(deferred), aliases
        self._exact: dict[str, list[Route]] = {}
        # By first segment, which never has a field.
        self._with_fields: dict[str, list[Route]] = {}
        self._fallbacks: list[Route] = []
        self._add(routes)

    @property
    def menu(self) -> list[Route]:
        return [route for route in self.routes if route.menu]

    def find(self, method: str, path: str) -> Route | None:
        """The route that takes this request, else one that can refuse its method. None: a page."""
        routes = self.at(path)
        for route in routes:
            if method in route.methods:
                return route
        for route in routes:
            if route.any_method or not route.is_private:
                return route
        return self.fallback(path)

    def at(self, path: str) -> list[Route]:
        """The routes of a path, whatever their method. Fallbacks are not among them."""
        path = self._aliases.get(path, path)
        if path.startswith(self._deferred_paths):
            self._load(path)
        if path in self._exact:
            return self._exact[path]
        siblings = self._with_fields.get(first_segment(path), ())
        return [route for route in siblings if route.pattern.fullmatch(path)]

    def fallback(self, path: str) -> Route | None:
        return next((route for route in self._fallbacks if route.pattern.fullmatch(path)), None)

    def answers(self, path: str) -> bool:
        """Whether a page may link to this path."""
        route = next(iter(self.at(path)), None) or self.fallback(path)
        if route is None:
            return False
        return not route.is_private or (route.is_page and not route.is_fallback)

    def public_paths(self) -> list[str]:
        """For the web Worker to redirect. One that ends in a slash stands for all below it."""
        paths = {
            f"/{first_segment(route.path)}/" if route.fields or route.is_fallback else route.path
            for route in self.routes
            if route.is_page or not route.is_private
        }
        return sorted(paths | {alias.rstrip("/") for alias in self._aliases})

    def below(self, prefix: str) -> list[Route]:
        return [r for r in self.routes if r.path.startswith(prefix) and not r.is_fallback]

    @property
    def first_segments(self) -> set[str]:
        """Those that no page may take."""
        taken = {first_segment(route.path) for route in self.routes}
        return taken - {first_segment(CONTACT_PATH)}

    def _load(self, path: str) -> None:
        wanted = [each for each in self.deferred if path.startswith(each.paths)]
        routes = [route for each in wanted for route in each.routes()]
        self.deferred = [each for each in self.deferred if each not in wanted]
        self._add(routes)

    def _add(self, routes: Iterable[Route]) -> None:
        for route in routes:
            self.routes.append(route)
            if route.is_fallback:
                self._fallbacks.append(route)
            if route.fields:
                self._with_fields.setdefault(first_segment(route.path), []).append(route)
            elif not route.is_fallback:
                self._exact.setdefault(route.path, []).append(route)
        # So that `/x/{slug}.md` is tried before `/x/{slug}`, and `/x/y/*` before `/x/*`.
        for siblings in (*self._with_fields.values(), self._fallbacks):
            siblings.sort(key=lambda route: -len(_FIELD.sub("", route.path)))
        self._deferred_paths = tuple({path for each in self.deferred for path in each.paths})


def first_segment(path: str) -> str:
    return path.split("/", 2)[1]


def fields_of(route: Route, path: str) -> Mapping[str, str]:
    """The decoded value of each of the route's fields in a path that it matches."""
    found = route.pattern.fullmatch(path) if route.fields else None
    if not found:
        return {}
    return {name: unquote(text) for name, text in found.groupdict().items()}
