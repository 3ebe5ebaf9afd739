"""The Tokens screen: minting and revoking, and the calls that each token made."""

import json
from dataclasses import dataclass

from datspace_ai.features.receipts import invocations as owner
from datspace_ai.features.receipts.tokens import mint, revoke, token_with_id
from datspace_ai.ports import Clock
from datspace_ai.storage.store import Store
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_ai.web.auth import OWNER_ID, Guard
from datspace_ai.web.forms import Form
from datspace_ai.web.http import Reply, Request
from datspace_ai.web.views import View, see_other
from datspace_contract.core.errors import Problem
from datspace_contract.ledger.events import timestamp
from datspace_contract.receipts.models import Authority, InvocationsQuery, Listing, Mint
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route

SCREEN = "/console/tokens"
_LAST_CALLS = """
SELECT value AS id,
    (SELECT at FROM invocations WHERE actor = value ORDER BY rowid DESC LIMIT 1) AS at
FROM json_each(?)
"""


@dataclass
class TokenList:
    network: Network
    store: Store
    clock: Clock

    def state_of(self, token: Authority) -> str:
        if token.revoked:
            return "revoked"
        is_over = token.expires_at and token.expires_at <= timestamp(self.clock.now())
        return "expired" if is_over else "live"

    async def view(self, form: Form, problem: Problem | None = None) -> View:
        if not self.store.database.is_bound:
            return View("receipts/tokens_off.html", "Tokens")
        tokens = await self.store.tokens()
        calls = await self.store.rows(_LAST_CALLS, json.dumps([token.id for token in tokens]))
        last_calls = {row["id"]: row["at"] for row in calls}
        listed = [
            {"token": token, "state": self.state_of(token), "last_call": last_calls[token.id]}
            for token in tokens
        ]
        values = {"listed": listed, "scopes": self.network.scopes, "form": form, "problem": problem}
        return View("receipts/tokens.html", "Tokens", values, problem.status if problem else 200)


async def tokens_screen(tokens: TokenList, network: Network) -> View:
    """The Tokens screen."""
    readers = [tool.name for tool in network.tools.values() if tool.read_only]
    return await tokens.view(Form({"scope": readers}))


async def mint_by_form(
    form: Form, request: Request, tokens: TokenList, network: Network, store: Store, clock: Clock
) -> View:
    """Mints a token, and shows it once."""
    try:
        if not form.all("scope"):
            raise Problem("invalid_input", "No tool is ticked.", "Tick those that it may call.")
        minted = await mint(form.read(Mint, "a token"), request, network, store, clock)
    except Problem as problem:
        if problem.status >= 500:
            raise
        return await tokens.view(form, problem)
    origin = network.hosts.agents_origin(request.host, request.origin)
    return View("receipts/minted.html", minted["label"], {"minted": minted, "origin": origin})


async def token_screen(
    id: str, query: Listing, tokens: TokenList, store: Store, guard: Guard
) -> View:
    """A token with its calls. The id `owner` has the owner's replays and repairs."""
    token = guard.owner if id == OWNER_ID else await token_with_id(store, id)
    wanted = InvocationsQuery(limit=query.limit, before=query.before, token=id)
    values = {"token": token, "state": tokens.state_of(token)}
    title = "Your own calls" if id == OWNER_ID else token.label
    return View("receipts/token.html", title, values | await owner.invocations(wanted, store))


async def revoke_by_form(id: str, store: Store, clock: Clock, withdrawals: Withdrawals) -> Reply:
    """Revokes a token."""
    token = await revoke(id, store, clock, withdrawals)
    return see_other(SCREEN, f"“{token.label}” is revoked. Its receipts stay.")


extension = Extension(
    routes=[
        Route("GET", SCREEN, tokens_screen, access="session", menu="Tokens"),
        Route("POST", SCREEN, mint_by_form, access="session", action="mint"),
        Route("GET", SCREEN + "/{id}", token_screen, Listing, access="session"),
        Route("POST", SCREEN + "/{id}/revoke", revoke_by_form, access="session", action="revoke"),
    ]
)
