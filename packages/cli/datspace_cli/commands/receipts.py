"""The commands that list receipts, and check one against the public Ledger on this machine."""

import json
import re
from typing import Annotated

import typer

from datspace_ai.features.receipts.invocations import LIST
from datspace_ai.features.receipts.receipt_screen import receipt_lines
from datspace_ai.features.receipts.routes import CONFIRM, READ
from datspace_cli.client.actions import act
from datspace_cli.client.client import Client
from datspace_cli.failure import ApiError, Failure
from datspace_cli.options import Api, Json, OwnApi, Token, connect, connect_as_owner, connect_for
from datspace_cli.output import as_reply, report
from datspace_cli.terminal import note
from datspace_contract.receipts.models import Confirmation, Receipt, commitment
from datspace_contract.registry.lines import Table, next_page
from datspace_contract.verifier import Broken
from datspace_contract.verifier.note import Proof

Before = Annotated[int | None, typer.Option(help="Where the last page ended.")]
_SHARED = re.compile(r"(?P<api>https?://[^/]+)(?P<target>/receipts/(?P<id>\w+)/shared\?[!-~]*)")
_NO_EVENT = (
    "This receipt is stored, but the Ledger has no event for it yet, so it cannot be checked. "
    "Try again later: the network appends the event once its Ledger takes appends."
)


def receipt(
    id: Annotated[str, typer.Argument(help="A receipt's id, inv_..., or a link that shares it.")],
    api: OwnApi = None,
    as_json: Json = False,
    token: Token = None,
    replays_after: Annotated[
        str | None, typer.Option(metavar="ID", help="List the replays that follow this one.")
    ] = None,
) -> None:
    """Print a call's full record, and check it against its commitment in the public Ledger."""
    link = _SHARED.fullmatch(id.strip())
    with connect(link["api"]) if link else connect_for("token", api, token) as network:
        if link:
            id, found = link["id"], network.typed(Receipt, network.request("GET", link["target"]))
        else:
            found = act(network, READ, id=id, replays_after=replays_after)
        report(as_reply(found), receipt_lines(found), as_json)
        try:
            public = _confirmed(network, id)
        except ApiError as refusal:
            if refusal.status != 404:
                raise
            raise Failure(_NO_EVENT) from None
    if found.erased_at and found.tool == public.tool:
        return note(f"Its payloads are erased, so event {public.seq} proves only its tool.")
    if commitment(found.plain(), found.commitment.salt or "") != public.commitment:
        raise Failure(f"This receipt was altered: it does not match event {public.seq}.")
    return note(f"It matches its commitment in event {public.seq}.")


def confirm(
    id: Annotated[str, typer.Argument(help="A receipt's id, inv_...")],
    api: Api = None,
    as_json: Json = False,
) -> None:
    """Check that a call happened, when, and to which tool. Needs no token."""
    with connect(api) as network:
        found = _confirmed(network, id)
    proved = "its signed proof holds" if found.proof else "the Ledger is not signed"
    line = f"{found.tool} was called at {found.at}: event {found.seq}; {proved}."
    report(as_reply(found), [line], as_json)


def invocations(
    trace: Annotated[str | None, typer.Option(help="Only those with this trace id.")] = None,
    by: Annotated[str | None, typer.Option(help="Only those of this token, tok_...")] = None,
    limit: Annotated[int, typer.Option(help="How many to a page.")] = 50,
    before: Before = None,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """List the calls made with tokens, newest first. For the owner."""
    with connect_as_owner(api) as network:
        page = act(network, LIST, trace_id=trace, token=by, limit=limit, before=before)
    rows = [(c.id, c.at, c.actor, c.surface, c.tool, c.status) for c in page.invocations]
    report(as_reply(page), [Table(rows), *next_page(page.nextBefore)], as_json)


def _confirmed(network: Client, id: str) -> Confirmation:
    """The public facts of a call, held against their proof when there is one."""
    from datspace_cli.audit.trust import check_proof, recall, served_key

    found, kept = act(network, CONFIRM, id=id), recall(network.api)
    if not found.id.startswith("inv_" + id.strip().lower().removeprefix("inv_")):
        raise Failure("The network answered for another call.")
    if not found.proof and not kept:
        return found
    try:
        proof = Proof.parse(found.proof or "")
        check_proof(proof, kept.key if kept else served_key(network) or "")
    except Broken as broken:
        raise Failure(f"The proof of this call does not hold: {broken}.") from None
    entry = json.loads(proof.entry)
    proved = {"id": entry["data"].get("receipt"), **entry, **entry["data"]}
    if any(proved.get(name) != value for name, value in found if name != "proof"):
        raise Failure("The proof that was served is of another call.")
    return found


COMMANDS = {"receipt": receipt, "confirm": confirm, "invocations": invocations}
