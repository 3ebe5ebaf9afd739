"""Builds the Router from the network and the ports. Two apps share no state."""

from collections.abc import Mapping
from dataclasses import fields
from functools import partial
from typing import Any

from datspace_ai.calls.pipeline import Calls, Sources
from datspace_ai.features.agents.json_api import serve_tool
from datspace_ai.features.pages.server import PageServer
from datspace_ai.ports import Ports
from datspace_ai.source import LiveSources
from datspace_ai.web.handlers import Endpoint
from datspace_ai.web.router import Router
from datspace_ai.web.services import Services
from datspace_contract.content.catalog import Catalog
from datspace_contract.registry.extension import Registry
from datspace_contract.registry.network import Network


def create_app(network: Network, ports: Ports) -> Router:
    """Touches no port, so it can run at import."""
    given = {field.type: getattr(ports, field.name) for field in fields(ports)}
    services = _services(given | {Network: network, Catalog: network.catalog})
    return Router(
        network.routes,
        services,
        serve_tool=partial(serve_tool, services.get(Calls)),
        serve_page=services.get(PageServer).serve,
    )


def check_handlers(registry: Registry) -> None:
    """Raises Misdefined, at build time, for what would stop a handler in the Worker."""
    services = _services(dict.fromkeys([Network, Catalog, *(f.type for f in fields(Ports))]))
    for route in registry.routes.routes:
        if route.handler:
            Endpoint(route, services)


def _services(given: Mapping[Any, object]) -> Services:
    services = Services(given)
    services.provide(Sources, LiveSources)
    return services
