"""What can be done with a receipt: read, replay and repair it, or confirm that it exists."""

import re
from typing import Any

from datspace_ai.calls.answers import Outcome
from datspace_ai.features.ledger.routes import Notary
from datspace_ai.features.receipts.reading import Receipts, no_receipt
from datspace_ai.features.receipts.reruns import Reruns
from datspace_ai.web.http import Reply, Request, exposed, json_reply, parse_json
from datspace_ai.web.router import no_route
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Remote
from datspace_contract.core.validation import validated
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.receipts.models import (
    RECEIPT_HEADER,
    RECEIPT_ID_PATTERN,
    Authority,
    Confirmation,
    Receipt,
    ReceiptPath,
    ReceiptQuery,
    Repair,
    Replay,
)
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route


async def confirm(id: str, ledger: Remote[LedgerApi], notary: Notary) -> Confirmation:
    """Reads the public Ledger alone."""
    event = None
    if re.fullmatch(RECEIPT_ID_PATTERN, id):
        event = await ledger.call(LedgerApi.find_receipt, id)
    if not event:
        raise no_receipt(id)
    proof = await notary.proof(event["seq"]) if notary.has_key else None
    facts = {name: event["data"][name] for name in ("tool", "commitment")}
    return Confirmation(id=id, at=event["at"], seq=event["seq"], proof=proof, **facts)


async def receipt(id: str, request: Request, holder: Authority, receipts: Receipts) -> Receipt:
    return await receipts.read(id, holder, request.parameters.get("replays_after"))


async def replay(id: str, request: Request, holder: Authority, reruns: Reruns) -> Reply:
    wanted = validated(Replay, parse_json(await request.body() or b"{}"), "replay")
    outcome = await reruns.replay(id, wanted, holder, request)
    return await _new_receipt(outcome, holder, reruns.receipts)


async def repair(id: str, request: Request, holder: Authority, reruns: Reruns) -> Reply:
    wanted = validated(Repair, parse_json(await request.body() or b"{}"), "repair")
    outcome = await reruns.repair(id, wanted, holder, request)
    return await _new_receipt(outcome, holder, reruns.receipts)


async def _new_receipt(outcome: Outcome, holder: Authority, receipts: Receipts) -> Reply:
    header = {RECEIPT_HEADER: outcome.receipt} if outcome.receipt else {}
    if isinstance(outcome.answer, Problem):
        outcome.answer.headers |= header
        raise outcome.answer
    new = await receipts.read(header[RECEIPT_HEADER], holder)
    return json_reply(new.plain(), 201).with_headers(exposed(header))


_OF_A_TOKEN: dict[str, Any] = {
    "path_model": ReceiptPath,
    "output": Receipt,
    "access": "token",
    "limit": "AGENT_LIMIT",
}
extension = Extension(
    routes=[
        Route(
            "GET",
            "/receipts/{id}",
            receipt,
            ReceiptQuery,
            summary="The full record of a call.",
            action="read",
            **_OF_A_TOKEN,
        ),
        Route(
            "POST",
            "/receipts/{id}/replay",
            replay,
            Replay,
            summary="Runs a call again.",
            status=201,
            **_OF_A_TOKEN,
        ),
        Route(
            "POST",
            "/receipts/{id}/repair",
            repair,
            Repair,
            summary="Runs a corrected call in place of a failed one.",
            status=201,
            **_OF_A_TOKEN,
        ),
        Route("GET", "/receipts/*", no_route, limit="AGENT_LIMIT", any_method=True),
        Route(
            "GET",
            "/confirm/{id}",
            confirm,
            path_model=ReceiptPath,
            output=Confirmation,
            summary="That a call happened, with its proof.",
        ),
        Route("GET", "/confirm/*", no_route),
    ]
)
