"""The real Worker and objects, with two more routes: one appends, one reports memory."""

import gc
import uuid
from urllib.parse import parse_qsl, urlsplit

from pydantic_core import to_json
from workers import Response

from datspace_ai.cloudflare import entry
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.events import fact
from datspace_objects.cloudflare.objects import Budget, Inbox, Ledger, OnAir, Watchers

__all__ = ["Budget", "Inbox", "Ledger", "OnAir", "Watchers", "on_fetch"]

CALL = fact("agent.call", {"surface": "mcp", "tool": "search"})
LEDGER = entry.app.services.get(Remote[LedgerApi])


async def append(batches, size):
    writer, facts = uuid.uuid4().hex, to_json([CALL] * size).decode()
    for number in range(batches):
        await LEDGER.call(LedgerApi.append_batch, writer, number * size, facts)


def memory():
    import pyodide_js

    gc.collect()
    return {
        "wasm_bytes": pyodide_js._module.HEAP8.length,
        "python_objects": len(gc.get_objects()),
        "js_references": pyodide_js._module._hiwire_num_refs(),
    }


async def on_fetch(request):
    if "/probe/" not in request.url:
        return await entry.on_fetch(request)
    url = urlsplit(request.url)
    if url.path == "/probe/memory":
        return Response.from_json(memory())
    await append(**{name: int(n) for name, n in parse_qsl(url.query)})
    return Response("")
