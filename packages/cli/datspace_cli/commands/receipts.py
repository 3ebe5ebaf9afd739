"""The commands that read, confirm, replay and repair receipts."""

import json
import re
from typing import Annotated, Any
from urllib.parse import quote

import typer

from datspace_cli.client.client import Client
from datspace_cli.failure import ApiError, Failure, Misuse
from datspace_cli.ids import whole_event_id, whole_id
from datspace_cli.options import Api, Json, OwnApi, Token, connect, connect_as_owner
from datspace_cli.terminal import note, one_line, say, say_json, say_table, wrapped
from datspace_contract.verifier import Broken
from datspace_contract.verifier.note import Proof

Id = Annotated[str, typer.Argument(help="A receipt's id, inv_...")]
Reply = dict[str, Any]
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
    from datspace_contract.receipts.models import commitment

    link = _SHARED.fullmatch(id.strip())
    with connect(link["api"]) if link else _as_holder(api, token) as network:
        if link:
            id, found = link["id"], network.request("GET", link["target"])
        else:
            id = whole_id(network, "receipt", id)
            query = {"replays_after": replays_after and whole_id(network, "receipt", replays_after)}
            found = network.request("GET", f"/receipts/{quote(id, '')}", params=query)
        _show(found, as_json)
        try:
            public = _confirmed(network, id)
        except ApiError as refusal:
            if refusal.status != 404:
                raise
            raise Failure(_NO_EVENT) from None
    if "erased_at" in found and found["tool"] == public["tool"]:
        return note(f"Its payloads are erased, so event {public['seq']} proves only its tool.")
    if commitment(found, found["commitment"].get("salt", "")) != public["commitment"]:
        raise Failure(f"This receipt was altered: it does not match event {public['seq']}.")
    return note(f"It matches its commitment in event {public['seq']}.")


def confirm(id: Id, api: Api = None, as_json: Json = False) -> None:
    """Check that a call happened, when, and to which tool. Needs no token."""
    with connect(api) as network:
        found = _confirmed(network, whole_id(network, "receipt", id))
    if as_json:
        return say_json(found)
    proved = "its signed proof holds" if "proof" in found else "the Ledger is not signed"
    return say(
        one_line(f"{found['tool']} was called at {found['at']}: event {found['seq']}; {proved}.")
    )


def replay(
    id: Id,
    confirm: Annotated[bool, typer.Option("--confirm", help="Send a message again.")] = False,
    api: OwnApi = None,
    as_json: Json = False,
    token: Token = None,
) -> None:
    """Run a recorded call again, and say whether the answer changed."""
    with _as_holder(api, token) as network:
        path = f"/receipts/{quote(whole_id(network, 'receipt', id), '')}/replay"
        _show(network.request("POST", path, json={"confirm": confirm}), as_json)


def repair(
    id: Id,
    arguments: Annotated[str, typer.Argument(help='The right arguments, as {"slug": "..."}.')],
    tool: Annotated[str | None, typer.Option(help="If the tool itself was the mistake.")] = None,
    api: OwnApi = None,
    as_json: Json = False,
    token: Token = None,
) -> None:
    """Run a corrected call in place of one that failed."""
    try:
        body = {"arguments": json.loads(arguments), "tool": tool}
    except (ValueError, RecursionError):
        raise Misuse("""ARGUMENTS must be a JSON object, such as '{"slug": "x"}'.""") from None
    with _as_holder(api, token) as network:
        path = f"/receipts/{quote(whole_id(network, 'receipt', id), '')}/repair"
        _show(network.request("POST", path, json=body), as_json)


def share(
    id: Id,
    days: Annotated[float, typer.Option(min=0, max=30, help="Until the link expires.")] = 7,
    revoke: Annotated[bool, typer.Option("--revoke", help="End every link to it instead.")] = False,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Print a link that opens one receipt for a time. For the owner."""
    with connect_as_owner(api) as network:
        path = f"/admin/receipts/{quote(whole_id(network, 'receipt', id), '')}/links"
        if revoke:
            reply = network.request("DELETE", path)
        else:
            reply = network.request("POST", path, json={"expires_in": round(days * 86_400)})
    if as_json:
        return say_json(reply)
    if revoke:
        return say(one_line(f"Links ended: {reply['ended']}."))
    note(one_line(f"Anyone with it can read this receipt until {reply['expires_at']}."))
    return say(one_line(reply["url"]))


def invocations(
    trace: Annotated[str | None, typer.Option(help="Only those with this trace id.")] = None,
    by: Annotated[str | None, typer.Option(help="Only those of this token, tok_...")] = None,
    limit: int = 50,
    before: Annotated[int | None, typer.Option(help="Where the last page ended.")] = None,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """List the calls made with tokens, newest first. For the owner."""
    with connect_as_owner(api) as network:
        query = {
            "trace_id": trace and whole_id(network, "trace", trace),
            "token": by and whole_id(network, "token", by),
            "limit": limit,
            "before": before,
        }
        page = network.request("GET", "/admin/invocations", params=query)
    if as_json:
        return say_json(page)
    columns = ("id", "at", "actor", "surface", "tool", "status")
    say_table([row[name] for name in columns] for row in page["invocations"])
    return note_next_page(page)


def event(
    id: Annotated[str, typer.Argument(help="An id from a receipt's events, evt_...")],
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Print one event of a receipt, as JSON. For the owner."""
    with connect_as_owner(api) as network:
        say_json(network.request("GET", f"/admin/events/{quote(whole_event_id(network, id), '')}"))


def note_next_page(page: Reply) -> None:
    if "nextBefore" in page:
        note(f"There are more: add --before {page['nextBefore']}")


def _as_holder(api: str | None, token: str | None) -> Client:
    try:
        return connect(api, token) if token else connect_as_owner(api)
    except Misuse as misuse:
        hint = "" if token else "\nThe token that made the call opens its receipt too: --token."
        raise Misuse(f"{misuse}{hint}") from None


def _confirmed(network: Client, id: str) -> Reply:
    """The public facts of a call, held against their proof when there is one."""
    from datspace_cli.audit.trust import check_proof, recall, served_key

    found = network.request("GET", f"/confirm/{quote(id, '')}")
    kept = recall(network.api)
    if "proof" not in found and not kept:
        return found
    try:
        proof = Proof.parse(found.get("proof", ""))
        check_proof(proof, kept.key if kept else served_key(network) or "")
    except Broken as broken:
        raise Failure(f"The proof of this call does not hold: {broken}.") from None
    entry = json.loads(proof.entry)
    proved = {"id": entry["data"].get("receipt"), **entry, **entry["data"]}
    claims = {name: found[name] for name in ("at", "seq", "tool", "commitment")} | {"id": id}
    if any(proved.get(name) != value for name, value in claims.items()):
        raise Failure("The proof that was served is of another call.")
    return found


def _show(found: Reply, as_json: bool) -> None:
    if as_json:
        return say_json(found)
    say(one_line(found["id"]), bold=True)
    say(wrapped(found["story"]) + "\n")
    say_table([step[name] for name in ("at", "action", "status", "id")] for step in found["events"])
    for name, ids in found["lineage"].items():
        if ids and name.endswith("_by"):
            say(
                one_line(
                    f"{name.replace('_', ' ')} {ids if isinstance(ids, str) else ', '.join(ids)}"
                )
            )
    if more := found["lineage"].get("more_replays"):
        last = found["lineage"]["replayed_by"][-1]
        say(one_line(f"and by {more} more: add --replays-after {last}"))
    for name in ("request_full", "response_full"):
        if name in found:
            say(f"\n{name}", bold=True)
            say_json(found[name])
    return say("\nVerbs: " + one_line(", ".join(found["verbs"])))


COMMANDS = {
    "receipt": receipt,
    "confirm": confirm,
    "replay": replay,
    "repair": repair,
    "share": share,
    "invocations": invocations,
    "event": event,
}
