"""`datspace token`: the owner's capability tokens."""

from typing import Annotated, Any
from urllib.parse import quote

import typer

from datspace_cli.ids import whole_id
from datspace_cli.options import Json, OwnApi, connect_as_owner
from datspace_cli.terminal import note, say, say_json, say_table
from datspace_contract.ledger.events import timestamp
from datspace_contract.tools import TOOLS


def mint(
    label: Annotated[str, typer.Argument(help="Who or what the token is for.")],
    tool: Annotated[
        list[str] | None,
        typer.Option(
            help=f"A tool in scope; repeat it, or join with commas. Such as {', '.join(TOOLS)}, "
            "or studio for those that play it.",
            show_default="all that only read",
        ),
    ] = None,
    days: Annotated[float, typer.Option(min=0, max=366, help="Until it expires.")] = 30,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Print a new token, once: the network keeps only its fingerprint."""
    with connect_as_owner(api) as network:
        names = tool or [name for name, usage in network.usages().items() if usage.read_only]
        scope = ",".join(names).replace(",", " ").split()
        wanted = {"label": label, "scope": scope, "expires_in": round(days * 86_400)}
        minted = network.request("POST", "/admin/tokens", json=wanted)
    if as_json:
        return say_json(minted)
    note(f"{minted['id']} may call {', '.join(minted['scope'])} until {minted['expires_at']}.")
    return say(minted["token"])


def listed(api: OwnApi = None, as_json: Json = False) -> None:
    """Print every token, newest first."""
    with connect_as_owner(api) as network:
        reply = network.request("GET", "/admin/tokens")
    say_json(reply) if as_json else say_table(map(_row, reply["tokens"]))


def revoke(
    id: Annotated[str, typer.Argument(help="The token's id, tok_...")],
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Refuse a token from now on. Its receipts stay."""
    with connect_as_owner(api) as network:
        id = whole_id(network, "token", id)
        reply = network.request("POST", f"/admin/tokens/{quote(id, '')}/revoke")
    say_json(reply) if as_json else say_table([_row(reply)])


def _row(token: dict[str, Any]) -> list[str]:
    expiry = token["expires_at"]
    state = "revoked" if token["revoked"] else "expired" if expiry <= timestamp() else "live"
    return [token["id"], state, f"until {expiry[:16]}Z", token["label"], ",".join(token["scope"])]


COMMANDS = {"token mint": mint, "token list": listed, "token revoke": revoke}
