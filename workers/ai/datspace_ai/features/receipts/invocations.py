"""What only the owner does with receipts: list them, and read an event."""

from datspace_ai.features.receipts.reading import Receipts
from datspace_ai.storage.store import INVOCATIONS, Store
from datspace_ai.web.auth import Guard
from datspace_ai.web.http import Json
from datspace_contract.core.errors import Problem, echo
from datspace_contract.receipts.models import InvocationsQuery
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route

_LISTED = ("id", "trace_id", "at", "tool", "surface", "actor", "status", "replay_of", "repairs")


async def invocations(query: InvocationsQuery, store: Store) -> Json:
    """A page of the calls that left receipts."""
    page = await store.page(
        INVOCATIONS, query.limit, query.before, trace_id=query.trace_id, actor=query.token
    )
    listed = [{name: row[name] for name in _LISTED if row[name]} for row in page["invocations"]]
    return page | {"invocations": listed}


async def event(id: str, receipts: Receipts, guard: Guard) -> Json:
    """One event of a receipt."""
    invocation = "inv_" + id.removeprefix("evt_").partition("_")[0]
    receipt = await receipts.read(invocation, guard.owner)
    for step in receipt.events:
        if step.id == id:
            shown = ("request_full", "response_full") if step.action == "tool.call" else ()
            payloads = {name: value for name, value in receipt.plain().items() if name in shown}
            return step.plain() | {"invocation": invocation} | payloads
    fix = "A receipt lists its events."
    raise Problem("not_found", f"There is no event {echo(id)}.", fix)


extension = Extension(
    routes=[
        Route(
            "GET",
            "/admin/invocations",
            invocations,
            InvocationsQuery,
            access="owner",
            action="read",
        ),
        Route("GET", "/admin/events/{id}", event, access="owner", action="read"),
    ]
)
