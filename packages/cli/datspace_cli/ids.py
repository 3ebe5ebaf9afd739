"""Takes the first characters of an id for the whole."""

import re

from datspace_cli.client.client import Client
from datspace_cli.client.retry import send_with_retries
from datspace_cli.failure import Misuse
from datspace_cli.terminal import one_line
from datspace_contract.owner.ids import FORMS, MIN_START, IdKind


def whole_id(network: Client, kind: IdKind, typed: str) -> str:
    """What starts no id is given back as it is, for the network to refuse in its own words."""
    form = FORMS[kind]
    rest = typed.strip().lower().removeprefix(form.prefix)
    if not re.fullmatch("[0-9a-f-]+", rest):
        return typed
    start = form.prefix + rest
    if len(rest) >= form.length:
        return start
    route = "/confirm/starting" if kind == "receipt" else f"/admin/ids/{kind}"
    reply = send_with_retries(network, "GET", f"{route}/{start}")
    if reply.status_code == 404:  # It runs an earlier release.
        return typed
    found: list[str] = network.read(reply)["ids"]
    if not found or typed in found:
        return typed
    if len(rest) < MIN_START:
        raise Misuse(f"Give at least {MIN_START} characters of the {kind}'s id.")
    if len(found) > 1:
        raise Misuse(one_line(f"{typed} starts more than one {kind}'s id: {', '.join(found)}"))
    return found[0]


def whole_event_id(network: Client, typed: str) -> str:
    """An event's id is its receipt's digits and the name of a step, which is the call if absent."""
    digits, _, step = typed.removeprefix("evt_").partition("_")
    receipt = whole_id(network, "receipt", digits)
    if receipt == digits:
        return typed
    return f"evt_{receipt.removeprefix('inv_')}_{step or 'call'}"
