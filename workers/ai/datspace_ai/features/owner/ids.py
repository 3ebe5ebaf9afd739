"""Finds whole ids by their first characters, for the command line."""

from datspace_ai.storage.store import Store
from datspace_ai.web.http import Json
from datspace_ai.web.sessions import Sessions
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.remote import Remote
from datspace_contract.inbox.api import MessagesApi
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.owner.ids import MOST_MATCHES
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route

_IN_DATABASE = {
    "token": ("tokens", "id"),
    "trace": ("invocations", "trace_id"),
    "review": ("reviews", "id"),
}


async def private_ids(
    kind: str, start: str, inbox: Remote[MessagesApi], sessions: Sessions, store: Store
) -> Json:
    """Up to five ids that start so. `kind` is message, session, token, trace or review."""
    if kind == "message":
        return {"ids": await inbox.call(MessagesApi.ids_starting, start, MOST_MATCHES)}
    if kind == "session":
        found = [each.id for each in await sessions.live() if each.id.startswith(start)]
        return {"ids": found[:MOST_MATCHES]}
    if kind not in _IN_DATABASE:
        fix = f"The kinds are message, session, {', '.join(_IN_DATABASE)}."
        raise Problem("not_found", f"There is no kind of id {echo(kind)}.", fix)
    table, id = _IN_DATABASE[kind]
    query = f"SELECT DISTINCT {id} FROM {table} WHERE {id} >= ? AND {id} < ? ORDER BY {id} LIMIT ?"
    return {"ids": [row[id] for row in await store.rows(query, start, f"{start}~", MOST_MATCHES)]}


async def receipt_ids(start: str, ledger: Remote[LedgerApi]) -> Json:
    """Up to five ids of receipts that start so, from the public Ledger."""
    return {"ids": await ledger.call(LedgerApi.receipts_starting, start, MOST_MATCHES)}


extension = Extension(
    routes=[
        Route("GET", "/admin/ids/{kind}/{start}", private_ids, access="owner"),
        Route("GET", "/confirm/starting/{start}", receipt_ids),
    ]
)
