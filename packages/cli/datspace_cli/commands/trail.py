"""`datspace trail` and `datspace rotate`: what a secret did, and replacing one that leaked."""

import secrets
import sys
import time
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import typer

from datspace_cli.audit.trail import LeftOpen, rows_of, whole_trail
from datspace_cli.client.client import Client
from datspace_cli.client.connection import is_loopback
from datspace_cli.commands.receipts import note_next_page
from datspace_cli.failure import ApiError, Failure, Misuse, Unreachable
from datspace_cli.options import Json, OwnApi, connect, connect_as_owner
from datspace_cli.project.project import Project
from datspace_cli.terminal import note, one_line, say, say_json, say_table
from datspace_contract.owner.console import secret_id

WAIT_SECONDS = 180


class Secret(StrEnum):
    OWNER_TOKEN = "OWNER_TOKEN"
    DEPLOY_TOKEN = "DEPLOY_TOKEN"


def trail(
    secret: Annotated[str | None, typer.Option(help="Only what this one did: sec_...")] = None,
    revoke: Annotated[
        bool, typer.Option("--revoke", help="Revoke the tokens and links that --secret made.")
    ] = False,
    verify: Annotated[bool, typer.Option("--verify", help="Check the chain instead.")] = False,
    limit: int = 50,
    before: Annotated[int | None, typer.Option(help="Where the last page ended.")] = None,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Print what was done with the owner's secrets and sessions, newest first."""
    if revoke and not secret:
        raise Misuse("--revoke needs --secret.")
    with connect_as_owner(api) as network:
        if verify:
            return _verify(network, as_json)
        secret = _whole_secret_id(network, secret) if secret else None
        if revoke and secret:
            left = LeftOpen.by(secret, whole_trail(network), network)
            left.revoke(network)
            note(f"Revoked {len(left.ids)}.")
            return say_json({"revoked": left.ids}) if as_json else say_table(left.rows())
        query = {"secret": secret, "limit": limit, "before": before}
        page = network.request("GET", "/admin/trail", params=query)
    if as_json:
        return say_json(page)
    say_table(rows_of(page["entries"]))
    return note_next_page(page)


def rotate(
    name: Annotated[
        Secret, typer.Argument(case_sensitive=False, help="The secret to replace.")
    ] = Secret.OWNER_TOKEN,
    revoke: Annotated[
        bool | None,
        typer.Option(help="Revoke the tokens and links that it made.", show_default="ask"),
    ] = None,
    state: Annotated[
        Path | None, typer.Option(help="The data folder of a local network, as given to dev.")
    ] = None,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Replace a secret that leaked, print the new one, and show what was done with the old."""
    new = secrets.token_hex(32)
    with connect_as_owner(api) as before:
        old = _secrets_in_force(before).get(name)
        if not old:
            raise Failure(f"This network has no {name} to replace.")
        _replacer(before.api, name, old, state)(new)
        report: dict[str, Any] = {"name": name, "token": new, "former": old}
        # From here on the new secret must reach the owner, whatever fails.
        try:
            if not as_json:
                note(f"The new {name} follows. Put it wherever the old one was kept.")
                say(new)
            with connect(before.api, new) if name is Secret.OWNER_TOKEN else before as network:
                _wait_for(network, name, secret_id(new))
                report |= _review(network, name, old, revoke)
        finally:
            if as_json:
                say_json(report)


def _replacer(api: str, name: str, old: str, state: Path | None) -> Callable[[str], object]:
    project = Project.find()
    if not is_loopback(api):
        from datspace_cli.deploy.cloudflare import Cloudflare

        _require_own(project, api)
        return partial(Cloudflare(project).replace_secret, name)
    from dotenv import dotenv_values, set_key

    path = (state or project.default_state) / "secrets.env"
    if secret_id(dotenv_values(path, encoding="utf-8-sig").get(name) or "") != old:
        fix = "Give its data folder as --state, or change the variable that dev was started with."
        raise Misuse(f"This network's {name} is not the one in {path}. {fix}")
    return partial(set_key, path, name, quote_mode="never")


def _require_own(project: Project, api: str) -> None:
    """wrangler changes this project's Worker, whichever network the address is of."""
    host, worker = urlsplit(api).hostname or "", project.config("ai")["name"]
    is_workers_dev = host.startswith(f"{worker}.") and host.endswith(".workers.dev")
    if not is_workers_dev and host not in project.site().domains.values():
        raise Misuse(f"{api} is not an address of this project. Run this in that network's own.")


def _secrets_in_force(network: Client) -> dict[str, str]:
    in_force: dict[str, str] = network.request("GET", "/admin/trail?limit=1")["secrets"]
    return in_force


def _wait_for(network: Client, name: str, id: str) -> None:
    note("Waiting for the network to take it ...")
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            if _secrets_in_force(network).get(name) == id:
                return
        except (ApiError, Unreachable):
            pass
        if time.monotonic() >= deadline:
            raise Failure(
                f"{network.api} has not taken the new {name}, so the old one may still work. "
                "Is it this project's network?"
            )
        time.sleep(1)


def _review(network: Client, name: Secret, old: str, revoke: bool | None) -> dict[str, Any]:
    """Shows what the old secret did, and revokes what it left open if the owner agrees."""
    entries = whole_trail(network)
    done = [entry for entry in entries if entry["secret"] == old]
    note(f"It is replaced. Actions of the old one, {old}, in the trail: {len(done)}.")
    for other, id in _secrets_in_force(network).items():
        if id == old:
            note(f"Warning: it is still this network's {other}. Rotate that too.")
    say_table(rows_of(reversed(done)), note)
    if name is Secret.DEPLOY_TOKEN:  # It can make nothing.
        return {"entries": done, "open": [], "revoked": []}
    left = LeftOpen.by(old, entries, network)
    if left.ids:
        note("Every session has ended. These may still work:")
        say_table(left.rows(), note)
        if revoke is None and sys.stdin.isatty():
            revoke = typer.confirm("Revoke them?", default=True, err=True)
        if revoke:
            left.revoke(network)
            note("They are revoked.")
            return {"entries": done, "open": [], "revoked": left.ids}
        note(f"To revoke them later: datspace trail --secret {old} --revoke")
    return {"entries": done, "open": left.ids, "revoked": []}


def _whole_secret_id(network: Client, typed: str) -> str:
    start = "sec_" + typed.strip().lower().removeprefix("sec_")
    known = {*_secrets_in_force(network).values(), *(e["secret"] for e in whole_trail(network))}
    found = sorted(id for id in known if id.startswith(start))
    if len(found) != 1:
        # Not repeated, as it may be the secret itself, typed in place of its id.
        raise Misuse(one_line(f"--secret must start just one of {', '.join(sorted(known))}."))
    return found[0]


def _verify(network: Client, as_json: bool) -> None:
    verdict = network.request("GET", "/admin/trail/verify")
    if as_json:
        say_json(verdict)
    if not verdict["ok"]:
        raise Failure(f"The trail's chain breaks at entry {verdict['brokenAt']}.")
    if not as_json:
        say(one_line(f"The chain is whole, to entry {verdict['entries']}: {verdict['head']}"))


COMMANDS = {"trail": trail, "rotate": rotate}
