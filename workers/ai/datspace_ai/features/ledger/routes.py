"""The Ledger for readers: its events, its signed checkpoint and its proofs. None is logged."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from datspace_ai.calls.recorder import Recorder
from datspace_ai.ports import Settings, Signer, Sockets
from datspace_ai.web.http import Json, Reply, Request, json_reply, positive, text_reply
from datspace_ai.web.router import no_route
from datspace_ai.web.upgrades import is_handshake, join, offering
from datspace_contract.core.errors import Problem, unavailable
from datspace_contract.core.remote import Refused, Remote
from datspace_contract.ledger.api import LedgerApi, Tree
from datspace_contract.ledger.proofs import (
    DEFAULT_PAGE,
    MAX_PAGE,
    Consistency,
    Feed,
    FeedQuery,
    ProofQuery,
    SizesQuery,
)
from datspace_contract.ledger.watchers import LIVE_PAGE, LIVE_SOCKET_PATH
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route
from datspace_contract.verifier.note import Proof, VerifierKey, decode
from datspace_objects.signing import LogKey

T = TypeVar("T")


def problem_for(refusal: Refused) -> Problem:
    """Why the Ledger would not answer, for the caller."""
    if refusal.reason == "building":
        message = f"The tree is still being built; it has reached event {refusal.size}."
        return unavailable(message, "Try again in a minute.")
    if refusal.reason == "unknown":
        fix = f"Use a number from 1 to {refusal.size}."
        return Problem("not_found", f"The Ledger has {refusal.size} events.", fix)
    if refusal.reason == "damaged":
        fix = "Run datspace verify. The owner can restore an export into a new network."
        return unavailable(f"The Ledger is damaged: {refusal.message}.", fix)
    fix = "Try again later. If the restore was interrupted, the owner must run it again to its end."
    return unavailable("The Ledger is being restored.", fix)


def accepted(answer: T | Refused) -> T:
    if isinstance(answer, Refused):
        raise problem_for(answer)
    return answer


async def refuse_while_restoring(ledger: Remote[LedgerApi]) -> None:
    if await ledger.call(LedgerApi.restoring):
        raise problem_for(Refused("restoring"))


@dataclass
class Notary:
    """Signs what the Ledger reports."""

    network: Network
    ledger: Remote[LedgerApi]
    settings: Settings
    signer: Signer

    @cached_property
    def log_key(self) -> LogKey:
        return LogKey(self.network.site, self.settings, self.signer)

    @property
    def has_key(self) -> bool:
        return bool(self.log_key.mark)

    async def key(self) -> VerifierKey:
        return await self.log_key.public()

    async def checkpoint(self) -> str:
        return await self._note(accepted(await self.ledger.call(LedgerApi.checkpoint)))

    async def proof(self, seq: int) -> str:
        found = accepted(await self.ledger.call(LedgerApi.inclusion, seq))
        hashes = list(map(decode, found.proof))
        return str(Proof(decode(found.entry), seq - 1, hashes, await self._note(found)))

    async def _note(self, tree: Tree) -> str:
        return tree.note or await self.log_key.note(tree.size, decode(tree.root))


async def live(recorder: Recorder) -> Reply:
    reply = json_reply({"events": await recorder.recent(LIVE_PAGE)})
    return offering(reply, LIVE_SOCKET_PATH)


async def live_socket(request: Request, sockets: Sockets) -> Reply:
    """A WebSocket of the newest events, and then of each new one."""
    if not is_handshake(request):
        message, fix = "This address is a WebSocket.", "Open it as one, or poll GET /live.json."
        raise Problem("invalid_input", message, fix, status=426)
    return await join(sockets, "watchers", request)


async def events(request: Request, recorder: Recorder) -> Json:
    given = request.parameters
    limit = min(positive(given.get("limit")) or DEFAULT_PAGE, MAX_PAGE)
    return {"events": await recorder.recent(limit, positive(given.get("before")))}


async def key(notary: Notary) -> Reply:
    return text_reply(f"{await notary.key()}\n")


async def checkpoint(notary: Notary) -> Reply:
    return text_reply(await notary.checkpoint())


async def proof(wanted: ProofQuery, notary: Notary) -> Reply:
    return text_reply(await notary.proof(wanted.seq))


async def consistency(sizes: SizesQuery, ledger: Remote[LedgerApi]) -> Consistency:
    found = accepted(await ledger.call(LedgerApi.consistency, sizes.old, sizes.to))
    return Consistency(proof=found.proof)


_TEXT = "text/plain"
extension = Extension(
    routes=[
        # The original answers any method at these two.
        Route("GET", "/live.json", live, None, Feed, "The newest 50 events.", any_method=True),
        Route(
            "GET",
            "/ledger.json",
            events,
            input=FeedQuery,
            output=Feed,
            summary="A page of events, newest first.",
            any_method=True,
        ),
        Route("GET", LIVE_SOCKET_PATH, live_socket),
        Route("GET", "/ledger/key", key, None, _TEXT, "The key that checkpoints verify under."),
        Route("GET", "/ledger/checkpoint", checkpoint, None, _TEXT, "The signed root of the tree."),
        Route(
            "GET",
            "/ledger/proof/{seq}",
            proof,
            ProofQuery,
            _TEXT,
            "A .tlog-proof of one event.",
        ),
        Route(
            "GET",
            "/ledger/consistency",
            consistency,
            input=SizesQuery,
            output=Consistency,
            summary="The proof that one tree extends another.",
        ),
        Route("GET", "/ledger/*", no_route),
    ]
)
