"""What only the owner does with receipts: list them, and read an event."""

from dataclasses import dataclass, fields
from typing import Annotated, Any

from datspace_ai.features.receipts.ids import ReceiptIds, TokenIds, TraceIds
from datspace_ai.features.receipts.reading import Receipts, token_with_id
from datspace_ai.storage.store import INVOCATIONS, Store
from datspace_ai.web.auth import OWNER_ID, Guard
from datspace_ai.web.http import indented
from datspace_ai.web.views import View
from datspace_contract import API_VERSION
from datspace_contract.core.errors import Problem, echo
from datspace_contract.owner.paging import Listing
from datspace_contract.receipts.models import Step
from datspace_contract.registry.action import Action, Command
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Block
from datspace_contract.registry.routes import Route


class InvocationsQuery(Listing):
    trace_id: str | None = None
    token: str | None = None


@dataclass(frozen=True)
class Call:
    id: str
    trace_id: str
    at: str
    tool: str
    surface: str
    actor: str
    status: str
    replay_of: str | None = None
    repairs: str | None = None


@dataclass(frozen=True)
class CallPage:
    invocations: list[Call]
    nextBefore: int | None = None


class Event(Step):
    """The event of the call itself has its payloads."""

    invocation: str
    request_full: dict[str, Any] | None = None
    response_full: dict[str, Any] | None = None


async def invocations(
    wanted: InvocationsQuery, store: Store, tokens: TokenIds, traces: TraceIds
) -> CallPage:
    """List the calls made with tokens, newest first."""
    trace_id = wanted.trace_id and await traces.whole(wanted.trace_id)
    actor = wanted.token and await tokens.whole(wanted.token)
    return await _page(store, wanted, trace_id=trace_id, actor=actor)


async def event(id: str, ids: ReceiptIds, receipts: Receipts, guard: Guard) -> Event:
    """Show one event of a receipt, as JSON."""
    # An event's id is its receipt's digits and the name of a step, which is the call if absent.
    digits, _, name = id.removeprefix("evt_").partition("_")
    receipt = await receipts.read(await ids.whole(f"inv_{digits}"), guard.owner)
    for step in receipt.events:
        if step.id.rpartition("_")[2] == (name or "call"):
            shown = {"request_full", "response_full"} if step.action == "tool.call" else set()
            return Event(**dict(step), **receipt.model_dump(include=shown), invocation=receipt.id)
    raise Problem("not_found", f"There is no event {echo(id)}.", "A receipt lists its events.")


async def token_screen(
    id: Annotated[str, TokenIds], wanted: Listing, store: Store, guard: Guard
) -> View:
    """A token with its calls. The id `owner` has the owner's replays and repairs."""
    token = guard.owner if id == OWNER_ID else await token_with_id(store, id)
    values = {"token": token, "state": guard.bearers.state_of(token)}
    title = "Your own calls" if id == OWNER_ID else token.label
    return View("receipts/token.html", title, values | vars(await _page(store, wanted, actor=id)))


async def _page(store: Store, wanted: Listing, **equal: str | None) -> CallPage:
    page = await store.page(INVOCATIONS, wanted.limit, wanted.before, **equal)
    calls = [Call(*(row[field.name] for field in fields(Call))) for row in page["invocations"]]
    return CallPage(calls, page.get("nextBefore"))


def _event_lines(found: Event) -> list[Block]:
    return [Block(indented({"apiVersion": API_VERSION, **found.plain()}))]


LIST = Action("GET", "/admin/invocations", invocations, trail="read")
extension = Extension(
    actions=[
        LIST,
        Action(
            "GET",
            "/admin/events/{id}",
            event,
            trail="read",
            commands=[Command("event", _event_lines)],
        ),
    ],
    routes=[Route("GET", "/console/tokens/{id}", token_screen, Listing, access="session")],
)
