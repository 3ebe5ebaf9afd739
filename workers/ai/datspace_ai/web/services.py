"""Makes each service once for an app, so that is where state between requests lives.

A service is a dataclass. Each of its fields is filled in by its type: a port, the network, or
another service.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from typing import Any, TypeVar

from datspace_ai.web.forms import Form
from datspace_ai.web.http import Reply, Request

T = TypeVar("T")


class Services:
    def __init__(self, given: Mapping[Any, object]) -> None:
        self._made: dict[Any, Any] = {Services: self, **given}

    def get(self, wanted: type[T]) -> T:
        """Raises LookupError for a type that is neither given nor a service."""
        if wanted not in self._made:
            if not is_dataclass(wanted) or wanted in (Request, Reply, Form):
                raise LookupError(getattr(wanted, "__name__", wanted))
            self._made[wanted] = self.call(wanted)
        service: T = self._made[wanted]
        return service

    def call(self, function: Callable[..., T]) -> T:
        """Fills in each parameter that has no default by its type."""
        every = inspect.signature(function, eval_str=True).parameters.values()
        return function(**{p.name: self.get(p.annotation) for p in every if p.default is p.empty})

    def provide(self, protocol: Any, service: type) -> None:
        """Has a service stand for a Protocol, for code that may not import the service."""
        self._made[protocol] = self.get(service)
