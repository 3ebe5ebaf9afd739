"""The Worker's entry. All of this runs at import, and so is part of the memory snapshot."""

import logging
import os
import sqlite3
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from datspace_ai.app import create_app
from datspace_ai.built_in import BUILT_IN
from datspace_ai.cloudflare import event_loop, start_up
from datspace_ai.cloudflare.bindings import workerd_ports
from datspace_ai.cloudflare.direct import call_directly
from datspace_ai.cloudflare.exchange import serve
from datspace_ai.cloudflare.hidden_output import hide_in_output
from datspace_ai.jobs import run_job
from datspace_contract.content.bundle import Bundle
from datspace_contract.registry.extension import Extension, Registry
from datspace_contract.registry.network import Network
from datspace_contract.registry.outside import Secrets
from datspace_contract.tools import TOOLS
from datspace_objects.cloudflare.objects import Budget, Ledger

_STAGED = Path(__file__).parents[2]
_SPENT_DESCRIPTORS = 8
_MOST_CALLED = ("list_stations", "search", "fetch")


@cache
def _spend_low_descriptors() -> None:
    """A snapshot holds a file object that workerd left open. Its descriptor is free again after a
    restore, and when the object is collected it closes whichever file has taken that number."""
    for _ in range(_SPENT_DESCRIPTORS):
        os.open(__file__, os.O_RDONLY)


def _open_catalog(folder: Path) -> sqlite3.Connection:
    _spend_low_descriptors()
    # workerd keeps a bundled file outside Python's memory, and copies in only what is read.
    return sqlite3.connect(f"file:{folder / 'catalog.bin'}?immutable=1", uri=True)


def network_in(folder: Path) -> Network:
    bundle = Bundle.model_validate_json((folder / "bundle.txt").read_bytes())
    owners = [import_module(f"extensions.{name}").extension for name in bundle.extensions]
    kinds = [section.as_kind(folder) for folder, section in bundle.site.sections.items()]
    registry = Registry([*BUILT_IN, *owners, Extension(kinds=kinds)], lazily=True)
    return Network(bundle, registry, partial(_open_catalog, folder))


event_loop.streamline()
_network, _ports = network_in(_STAGED), workerd_ports()
if _network.registry.secrets:
    hide_in_output(Secrets(_ports.settings.get, _network.registry.secrets))
logging.basicConfig(format="%(message)s", force=True)
app = create_app(_network, _ports)
Budget.run_job = partial(run_job, app.services)
Ledger.site = lambda: app.services.get(Network).site
# Their validators go into the snapshot. Any other is built by the first call that needs it.
for _name in _MOST_CALLED:
    TOOLS[_name].input.model_rebuild()
    TOOLS[_name].output.model_rebuild()
start_up.end()


async def on_fetch(request: Any) -> Any:
    """Takes and returns JavaScript's own objects: the SDK's entry class would wrap them anew."""
    call_directly(on_fetch)
    return await serve(app, request)
