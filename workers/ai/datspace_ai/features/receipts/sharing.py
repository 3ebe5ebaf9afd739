"""The page that a link to a receipt opens. The link's key is stored as a fingerprint."""

from datspace_ai.features.receipts.reading import Receipts
from datspace_ai.ports import Clock
from datspace_ai.storage.store import Store
from datspace_ai.web.auth import Guard
from datspace_ai.web.bearers import fingerprint
from datspace_ai.web.http import Reply, Request, json_reply, problem_reply
from datspace_ai.web.views import View, problem_view
from datspace_contract.core.errors import Problem
from datspace_contract.ledger.events import timestamp
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route

# Takes a receipt's id and the time now.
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


extension = Extension(routes=[Route("GET", "/receipts/{id}/shared", shared, page=True)])
