"""A receipt's public routes: for its token's holder, for whoever has a link, and for anyone."""

from collections.abc import Awaitable, Callable
from typing import Any

from datspace_ai.features.ledger.routes import Notary
from datspace_ai.features.receipts.ids import ReceiptId, ReceiptIds
from datspace_ai.features.receipts.reading import Receipts, no_receipt
from datspace_ai.features.receipts.reruns import Reruns, repair, replay
from datspace_ai.ports import Clock
from datspace_ai.storage.store import Store
from datspace_ai.web.auth import Guard
from datspace_ai.web.bearers import fingerprint
from datspace_ai.web.http import Reply, Request, exposed, json_reply, parse_json, problem_reply
from datspace_ai.web.router import no_route
from datspace_ai.web.views import View, problem_view
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Remote
from datspace_contract.core.validation import validated
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.events import timestamp
from datspace_contract.receipts.models import (
    RECEIPT_HEADER,
    Authority,
    Confirmation,
    Receipt,
    ReceiptQuery,
    Rerun,
)
from datspace_contract.registry.action import Action
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route

# Takes a receipt's id and the time now. A link's key is stored as a fingerprint.
LIVE_LINKS = "FROM shares WHERE invocation_id = ? AND expires_at > ?"


async def shared(
    id: str, request: Request, store: Store, clock: Clock, receipts: Receipts, guard: Guard
) -> View | Reply:
    """A receipt, for whoever has a link to it: a page, or JSON if Accept prefers that."""
    wants_json = request.quality("application/json") > request.quality("text/html")
    query = f"SELECT expires_at {LIVE_LINKS} AND fingerprint = ?"
    key = request.parameters.get("key", "")
    links = await store.rows(query, id, timestamp(clock.now()), fingerprint(key))
    if not links:
        message = "This link has expired, was ended, or is not whole."
        problem = Problem("not_found", message, "Ask whoever sent it for a new one.")
        return problem_reply(problem) if wants_json else problem_view(problem)
    receipt = await receipts.read(id, guard.owner, is_shared=True)
    if wants_json:
        return json_reply(receipt.plain())
    values = {"receipt": receipt, "until": links[0]["expires_at"]}
    return View("receipts/shared.html", "A receipt", values)


async def confirm(id: ReceiptId, ledger: Remote[LedgerApi], notary: Notary) -> Confirmation:
    """Reads the public Ledger alone."""
    event = await ledger.call(LedgerApi.find_receipt, id)
    if not event:
        raise no_receipt(id)
    proof = await notary.proof(event["seq"]) if notary.has_key else None
    facts = {name: event["data"][name] for name in ("tool", "commitment")}
    return Confirmation(id=id, at=event["at"], seq=event["seq"], proof=proof, **facts)


async def receipt(
    id: ReceiptId, wanted: ReceiptQuery, holder: Authority, receipts: Receipts, ids: ReceiptIds
) -> Receipt:
    after = wanted.replays_after and await ids.whole(wanted.replays_after)
    return await receipts.read(id, holder, after)


def _rerun_route(run: Callable[..., Awaitable[Rerun]], summary: str) -> Route:
    """Unlike an action's own route, it takes an empty body, and names the receipt in a header."""
    name, model = run.__name__, run.__annotations__["wanted"]

    async def handler(id: ReceiptId, holder: Authority, request: Request, reruns: Reruns) -> Reply:
        wanted = validated(model, parse_json(await request.body() or b"{}"), name)
        new = await run(id, wanted, holder, request, reruns)
        return json_reply(new.plain(), 201).with_headers(exposed({RECEIPT_HEADER: new.id}))

    path = f"/receipts/{{id}}/{name}"
    return Route("POST", path, handler, model, Rerun, summary, status=201, name=name, **OF_A_TOKEN)


OF_A_TOKEN: dict[str, Any] = {"access": "token", "limit": "AGENT_LIMIT"}
READ = Action(
    "GET",
    "/receipts/{id}",
    receipt,
    summary="The full record of a call.",
    trail="read",
    **OF_A_TOKEN,
)
CONFIRM = Action(
    "GET",
    "/confirm/{id}",
    confirm,
    access="public",
    summary="That a call happened, with its proof.",
)
extension = Extension(
    actions=[READ, CONFIRM],
    routes=[
        Route("GET", "/receipts/{id}/shared", shared, page=True),
        _rerun_route(replay, "Runs a call again."),
        _rerun_route(repair, "Runs a corrected call in place of a failed one."),
        Route("GET", "/receipts/*", no_route, limit="AGENT_LIMIT", any_method=True),
        Route("GET", "/confirm/*", no_route),
    ],
)
