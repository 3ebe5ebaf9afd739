"""`datspace rule`: the owner's identity, preferences and bans."""

from typing import Annotated, Any

import typer

from datspace_cli.failure import Failure
from datspace_cli.options import Api, Json, OwnApi, connect, connect_as_owner
from datspace_cli.terminal import note, one_line, say, say_json, say_table


def add(
    kind: Annotated[str, typer.Argument(help="identity, preference or ban.")],
    text: Annotated[list[str], typer.Argument(help="The rule. For a ban, an address or a domain.")],
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Append a rule."""
    with connect_as_owner(api) as network:
        rule = {"kind": kind, "text": " ".join(text)}
        reply = network.request("POST", "/admin/rules", json=rule)
    say_json(reply) if as_json else say_table([_row(reply["rule"])])


def listed(api: OwnApi = None, as_json: Json = False) -> None:
    """Print every rule, oldest first."""
    with connect_as_owner(api) as network:
        reply = network.request("GET", "/admin/rules")
    say_json(reply) if as_json else say_table(map(_row, reply["rules"]))


def retire(
    number: Annotated[int, typer.Argument(help="The rule's number in the list.")],
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Append an entry that ends a rule."""
    with connect_as_owner(api) as network:
        reply = network.request("POST", f"/admin/rules/{number}/retire")
    say_json(reply) if as_json else say_table([_row(reply["rule"])])
    for seq in reply.get("stillBannedBy", []):
        note(one_line(f"Rule {seq} still bans {reply['rule']['text']}."))


def verify(api: Api = None, as_json: Json = False) -> None:
    """Ask the network to rehash its rules. Needs no token, and shows no contents."""
    with connect(api) as network:
        reply = network.request("GET", "/api/rules/verify")
    if as_json:
        say_json(reply)
    if not reply["ok"]:
        raise Failure(f"The rules' chain breaks at entry {reply['brokenAt']}.")
    if not as_json:
        say(one_line(f"The chain holds: {reply['entries']} entries, ending in {reply['head']}"))


def _row(rule: dict[str, Any]) -> list[str]:
    state = "retired" if "retired_by" in rule else "in force"
    return [rule["seq"], rule["at"][:10], state, rule["kind"], rule["text"]]


COMMANDS = {"rule add": add, "rule list": listed, "rule retire": retire, "rule verify": verify}
