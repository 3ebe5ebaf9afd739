"""`datspace witness`: two networks vouch for each other's ledger."""

from typing import Annotated, Any

import typer

from datspace_cli.failure import Failure
from datspace_cli.options import Json, OwnApi, connect, connect_as_owner
from datspace_cli.project.project import Project
from datspace_cli.terminal import note, one_line, say, say_json, say_table
from datspace_contract.witness.models import COSIGNATURES_PATH, WITNESS_PATH

_SITE = "content/site.toml"


def add(
    address: Annotated[str, typer.Argument(help="The other network's, such as https://ai.b.org.")],
    as_json: Json = False,
) -> None:
    """Write its two keys into site.toml. Its owner does the same with your address."""
    from datspace_cli.audit.trust import served_key
    from datspace_cli.project.pairing import pair

    project = Project.find()
    with connect(address if "://" in address else f"https://{address}") as other:
        reply = other.send("GET", f"{WITNESS_PATH}/key")
        if reply.status_code == 404:
            raise Failure(f"{other.api} is no witness. It needs a newer release of datspace.")
        if not reply.is_success:
            other.read(reply)
        witness = {"key": reply.text.strip(), "url": other.api + WITNESS_PATH}
        log = served_key(other)
    replaced = pair(project, witness, log)
    if as_json:
        return say_json({"witness": witness, "witnessed": log, "replaced": replaced})
    say(one_line(f"It will cosign your ledger as {witness['key']}"))
    say(one_line(f"You will cosign {log}" if log else "Its own ledger is not signed."))
    for key in replaced:
        note(one_line(f"This took the place of {key}"))
    return note(f"Compare these keys with its owner, then deploy. They are in {_SITE}.")


def listed(api: OwnApi = None, as_json: Json = False) -> None:
    """Print who cosigns your ledger, whose you cosign, and any fork that you refused."""
    with connect_as_owner(api) as network:
        reply = network.request("GET", "/admin/witness")
        reply["witnesses"] = network.request("GET", COSIGNATURES_PATH)["witnesses"]
    if as_json:
        return say_json(reply)
    sizes = {log["origin"]: f"up to event {log['size']}" for log in reply["logs"]}
    rows = [["cosigned by", w["key"].partition("+")[0], _standing(w)] for w in reply["witnesses"]]
    rows += [["cosigning", name, sizes.get(name, "nothing yet")] for name in reply["listed"]]
    for each in reply["contradictions"]:
        what = "a fork" if each["isProved"] else "a checkpoint with a bad proof"
        rows.append(["refused", each["origin"], f"{what}, at {each['at']}"])
    say_table(rows)
    return note(one_line(f"Your witness's key is {reply['key']}"))


def rekey(api: OwnApi = None, as_json: Json = False) -> None:
    """Give your witness a new key. It keeps what it has seen, and each log must add it again."""
    with connect_as_owner(api) as network:
        reply = network.request("POST", "/admin/witness/key")
    if as_json:
        return say_json(reply)
    return say(one_line(reply["key"]))


def _standing(witness: dict[str, Any]) -> str:
    lines = witness.get("checkpoint", "").split("\n")
    last = f"up to event {lines[1]}" if len(lines) > 1 else "nothing yet"
    return f"{last}; {witness['problem']}" if "problem" in witness else last


COMMANDS = {"witness add": add, "witness list": listed, "witness rekey": rekey}
