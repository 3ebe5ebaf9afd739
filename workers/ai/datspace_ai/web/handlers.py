"""Gives a handler what its signature names, and nothing else."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

from datspace_ai.ports import Settings
from datspace_ai.web.forms import Form, read_form
from datspace_ai.web.http import Request
from datspace_ai.web.ids import Ids
from datspace_ai.web.services import Services
from datspace_contract.core.model import Model
from datspace_contract.core.validation import validated
from datspace_contract.receipts.models import Authority
from datspace_contract.registry.outside import Secrets
from datspace_contract.registry.routes import Route, fields_of


class Handler:
    """A function of a route, with its services found once and the rest filled in for each request.

    `outcome` names the parameter for what an action gave or raised, where this follows one.
    """

    def __init__(
        self, route: Route, function: Callable[..., Any], services: Services, outcome: str = ""
    ) -> None:
        self._route, self._function, self._outcome = route, function, ""
        self._services: dict[str, object] = {}
        # The parameter that takes each of these, if one does.
        self._names: dict[object, str] = {}
        # The path's fields, each with the service that completes it if it is an id.
        self._fields: dict[str, Ids | None] = {}
        settings = services.get(Settings)  # type: ignore[type-abstract]
        secrets = Secrets(lambda name: settings.get(name), route.secrets)
        per_request: list[object] = [Request, route.input]
        if route.access == "token" or route.then:
            per_request.append(Authority)
        # Only a page refuses the forms of other origins.
        if route.is_page:
            per_request.append(Form)
        for parameter in self._parameters():
            if parameter.kind is parameter.POSITIONAL_ONLY:
                raise route.fault(f"the handler's parameter {parameter.name} is passed by name")
            if parameter.name == outcome:
                self._outcome = outcome
            elif parameter.name in route.fields:
                self._fields[parameter.name] = self._ids(parameter, services)
            elif parameter.annotation in per_request:
                self._names[parameter.annotation] = parameter.name
            elif parameter.annotation is Secrets:
                self._services[parameter.name] = secrets
            else:
                self._services[parameter.name] = self._service(parameter, services)
        if route.secrets:
            self._function = lambda **given: secrets.guard(lambda: function(**given))

    async def __call__(self, request: Request, outcome: object = None) -> Any:
        route, arguments = self._route, dict(self._services)
        if name := self._names.get(Form, ""):
            arguments[name] = await read_form(request)
        if route.input and (name := self._names.get(route.input, "")):
            arguments[name] = await self._input(route.input, request)
        for name, ids in self._fields.items():
            arguments[name] = text = fields_of(route, request.path)[name]
            if ids:
                arguments[name] = request.subject = await ids.whole(text)
        if name := self._names.get(Request, ""):
            arguments[name] = request
        if name := self._names.get(Authority, ""):
            arguments[name] = request.holder
        if self._outcome:
            arguments[self._outcome] = outcome
        result = self._function(**arguments)
        return await result if inspect.isawaitable(result) else result

    async def _input(self, model: type[Model], request: Request) -> Model:
        route, has_body = self._route, self._route.method != "GET"
        if route.then and has_body:
            return (await read_form(request)).read(model)
        given = await request.arguments(model, fields_of(route, request.path), has_body=has_body)
        return validated(model, given, route.path.partition("/{")[0])

    def _parameters(self) -> list[inspect.Parameter]:
        """Those that have no default, and the path's fields."""
        try:
            every = inspect.signature(self._function, eval_str=True).parameters.values()
        except (NameError, ValueError) as error:
            raise self._route.fault(f"the handler's signature cannot be read: {error}") from None
        return [p for p in every if p.default is p.empty or p.name in self._route.fields]

    def _ids(self, parameter: inspect.Parameter, services: Services) -> Ids | None:
        if parameter.annotation in (str, parameter.empty):
            return None
        if get_origin(parameter.annotation) is Annotated:
            finder = get_args(parameter.annotation)[1]
            if isinstance(finder, type) and issubclass(finder, Ids):
                ids: Ids = services.get(finder)
                return ids
        raise self._route.fault(
            f"the handler's parameter {parameter.name} is a str; "
            "for another type, make it a field of the route's input"
        )

    def _service(self, parameter: inspect.Parameter, services: Services) -> object:
        try:
            return services.get(parameter.annotation)
        except LookupError:
            raise self._route.fault(
                f"nothing can be given to the handler's parameter {parameter.name}: name it after "
                "a field of the path, or give it the type Request, Catalog or the route's input"
            ) from None


class Endpoint:
    """A route's handler, and what the console shows after it."""

    def __init__(self, route: Route, services: Services) -> None:
        assert route.handler, "a tool's route is served by the calls' pipeline"
        self.run = Handler(route, route.handler, services)
        self.then = route.then and Handler(route, route.then, services, "result")
        self.refused = route.refused and Handler(route, route.refused, services, "problem")
