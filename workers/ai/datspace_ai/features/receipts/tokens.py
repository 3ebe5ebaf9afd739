"""Capability tokens: minted and revoked by the owner, and stored only as fingerprints."""

import json
import secrets
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, field_validator

from datspace_ai.features.receipts.ids import TokenIds
from datspace_ai.features.receipts.reading import token_with_id
from datspace_ai.features.receipts.reruns import require_tools
from datspace_ai.ports import Clock
from datspace_ai.storage.store import REVOCATIONS, TOKENS, Store
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_ai.web.auth import OWNER_ID
from datspace_ai.web.bearers import Bearers, TokenState, fingerprint
from datspace_ai.web.forms import Form
from datspace_ai.web.http import Request
from datspace_ai.web.views import View, back_to
from datspace_contract.core.errors import Problem
from datspace_contract.core.model import Model, OneLine, Trimmed, Whole
from datspace_contract.ledger.events import timestamp
from datspace_contract.owner.console import Finding
from datspace_contract.receipts.models import MAX_TOKEN_SECONDS, TOKEN_PREFIX, Authority
from datspace_contract.registry.action import Action, Command, Flag, InConsole
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Line, Note, Table, minute
from datspace_contract.registry.network import Network

_SCREEN = "/console/tokens"
_LAST_CALLS = """
SELECT value AS id,
    (SELECT at FROM invocations WHERE actor = value ORDER BY rowid DESC LIMIT 1) AS at
FROM json_each(?)
"""
_TOOL = "A tool in scope, or studio; repeat it, or join with commas. Default: all that only read."
_FLAGS = {
    "scope": Flag("--tool", help=_TOOL),
    "expires_in": Flag("--days", 86_400, "Until it expires."),
}


class Mint(Model):
    label: Annotated[str, Field(min_length=1, max_length=100), Trimmed, OneLine] = Field(
        description="Who or what the token is for."
    )
    scope: Annotated[list[str], Field(max_length=200)] | None = None
    expires_in: Annotated[int, Field(ge=1, le=MAX_TOKEN_SECONDS, strict=True), Whole] = 30 * 86_400

    @field_validator("scope")
    @classmethod
    def _split(cls, scope: list[str]) -> list[str]:
        if names := " ".join(scope).replace(",", " ").split():
            return names
        raise ValueError("must name at least one tool")


class Token(Authority):
    state: TokenState


class Minted(Token):
    token: str


@dataclass(frozen=True)
class Tokens:
    tokens: list[Token]


async def mint(
    wanted: Mint, request: Request, network: Network, store: Store, clock: Clock
) -> Minted:
    """Make a token, and show it once: the network keeps only its fingerprint."""
    scope = wanted.scope or _readers(network)
    require_tools(network.scopes, scope, "scope")
    token = TOKEN_PREFIX + secrets.token_hex(32)
    row: dict[str, Any] = {
        "id": f"tok_{fingerprint(token)[:16]}",
        "fingerprint": fingerprint(token),
        "label": wanted.label,
        "expires_at": timestamp(clock.now() + wanted.expires_in),
    }
    scope = [name for name in network.scopes if name in scope]
    await store.batch(TOKENS.insert(**row, scope=" ".join(scope), at=timestamp(clock.now())))
    request.subject = row["id"]
    return Minted(**row, scope=scope, state="live", token=token)


async def tokens(store: Store, bearers: Bearers) -> Tokens:
    """List every token, newest first."""
    return Tokens([Token(**dict(t), state=bearers.state_of(t)) for t in await store.tokens()])


async def revoke(
    id: Annotated[str, TokenIds], store: Store, clock: Clock, withdrawals: Withdrawals
) -> Token:
    """Refuse a token from now on. Its receipts stay."""
    if id == OWNER_ID:
        fix = "Replace the Worker's secret OWNER_TOKEN."
        raise Problem("invalid_input", "The owner's token is not revoked here.", fix)
    await token_with_id(store, id)
    # A second revocation leaves the first one's time.
    await store.batch(REVOCATIONS.restore({"token_id": id, "at": timestamp(clock.now())}))
    await withdrawals.record("tokens", [id])
    return Token(**dict(await token_with_id(store, id)), state="revoked")


async def check_database(store: Store) -> list[Finding]:
    if not store.database.is_bound:
        detail = "There is no database for tokens, receipts or reviews."
        fix = "Bind a D1 database as RECEIPTS in wrangler.toml."
        return [Finding("Receipts", "off", detail, fix)]
    await store.rows("SELECT 1")
    return [Finding("Receipts", "ok", "The database of tokens, receipts and reviews answers.")]


def _readers(network: Network) -> list[str]:
    return [tool.name for tool in network.tools.values() if tool.read_only]


async def _screen(
    result: Tokens,
    network: Network,
    store: Store,
    form: Form | None = None,
    problem: Problem | None = None,
) -> View:
    calls = await store.rows(_LAST_CALLS, json.dumps([token.id for token in result.tokens]))
    values = vars(result) | {
        "last_calls": {row["id"]: row["at"] for row in calls},
        "scopes": network.scopes,
        "form": form or Form({"scope": _readers(network)}),
    }
    return View("receipts/tokens.html", "Tokens", values, problem)


def _without_database(problem: Problem, store: Store) -> View:
    if store.database.is_bound:
        raise problem
    return View("receipts/tokens_off.html", "Tokens")


async def _mint_refused(
    problem: Problem, form: Form, network: Network, store: Store, bearers: Bearers
) -> View:
    if not form.all("scope"):
        problem = Problem("invalid_input", "No tool is ticked.", "Tick those that it may call.")
    return await _screen(await tokens(store, bearers), network, store, form, problem)


def _show_once(result: Minted, request: Request, network: Network) -> View:
    origin = network.hosts.agents_origin(request.host, request.origin)
    return View("receipts/minted.html", result.label, {"minted": result, "origin": origin})


def _minted_lines(new: Minted) -> list[Line]:
    return [Note(f"{new.id} may call {', '.join(new.scope)} until {new.expires_at}."), new.token]


def _table(*tokens: Token) -> list[Line]:
    rows = [
        (t.id, t.state, f"until {minute(t.expires_at or '')}", t.label, ",".join(t.scope))
        for t in tokens
    ]
    return [Table(rows)]


_MINT = Action(
    "POST",
    "/admin/tokens",
    mint,
    commands=[Command("token mint", _minted_lines, arguments=["label"], flags=_FLAGS)],
    console=InConsole(_SCREEN, _show_once, refused=_mint_refused),
)
_LIST = Action(
    "GET",
    "/admin/tokens",
    tokens,
    commands=[Command("token list", lambda listed: _table(*listed.tokens))],
    console=InConsole(_SCREEN, _screen, refused=_without_database, menu="Tokens"),
)
REVOKE = Action(
    "POST",
    "/admin/tokens/{id}/revoke",
    revoke,
    commands=[Command("token revoke", _table)],
    console=InConsole(
        _SCREEN + "/{id}/revoke",
        back_to(_SCREEN, lambda token: f"“{token.label}” is revoked. Its receipts stay."),
    ),
)
extension = Extension(actions=[_MINT, _LIST, REVOKE], checks={"Receipts": check_database})
