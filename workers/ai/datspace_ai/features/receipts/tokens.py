"""Capability tokens: minted and revoked by the owner, and stored only as fingerprints."""

import secrets
from collections.abc import Collection, Iterable

from datspace_ai.ports import Clock
from datspace_ai.storage.store import REVOCATIONS, TOKENS, Store
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_ai.web.auth import OWNER_ID
from datspace_ai.web.bearers import fingerprint
from datspace_ai.web.http import Json, Request
from datspace_contract.core.errors import Problem, echo
from datspace_contract.ledger.events import timestamp
from datspace_contract.receipts.models import TOKEN_PREFIX, Authority, Mint
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route


def require_tools(known: Collection[str], names: Iterable[str], field: str) -> None:
    for name in names:
        if name not in known:
            fix = f"In {field}, name only these tools: {', '.join(known)}."
            raise Problem("invalid_input", f"There is no tool {echo(name)}.", fix)


async def token_with_id(store: Store, id: str) -> Authority:
    if found := await store.tokens(id=id):
        return found[0]
    fix = "GET /admin/tokens gives each token's id."
    raise Problem("not_found", f"There is no token {echo(id)}.", fix)


async def mint(
    wanted: Mint, request: Request, network: Network, store: Store, clock: Clock
) -> Json:
    """A new token. `expires_in` is in seconds, and 30 days if left out."""
    require_tools(network.scopes, wanted.scope, "scope")
    token = TOKEN_PREFIX + secrets.token_hex(32)
    minted = Authority(
        id=f"tok_{fingerprint(token)[:16]}",
        fingerprint=fingerprint(token),
        label=wanted.label,
        scope=[name for name in network.scopes if name in wanted.scope],
        expires_at=timestamp(clock.now() + wanted.expires_in),
    )
    statement = TOKENS.insert(
        id=minted.id,
        fingerprint=minted.fingerprint,
        label=minted.label,
        scope=" ".join(minted.scope),
        at=timestamp(clock.now()),
        expires_at=minted.expires_at,
    )
    await store.batch(statement)
    request.subject = minted.id
    return {"token": token, **minted.plain()}


async def tokens(store: Store) -> Json:
    """Every token, newest first."""
    return {"tokens": [token.plain() for token in await store.tokens()]}


async def revoke(id: str, store: Store, clock: Clock, withdrawals: Withdrawals) -> Authority:
    """Refuses a token from here on."""
    if id == OWNER_ID:
        fix = "Replace the Worker's secret OWNER_TOKEN."
        raise Problem("invalid_input", "The owner's token is not revoked here.", fix)
    await token_with_id(store, id)
    # A second revocation leaves the first one's time.
    await store.batch(REVOCATIONS.restore({"token_id": id, "at": timestamp(clock.now())}))
    await withdrawals.record("tokens", [id])
    return await token_with_id(store, id)


extension = Extension(
    routes=[
        Route("GET", "/admin/tokens", tokens, access="owner"),
        Route("POST", "/admin/tokens", mint, Mint, access="owner"),
        Route("POST", "/admin/tokens/{id}/revoke", revoke, access="owner"),
    ]
)
