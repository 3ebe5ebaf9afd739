"""`datspace console`, `trail` and `rotate`: using the owner's secrets, and replacing one."""

import io
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from datspace_ai.features.assistants import connections
from datspace_ai.features.owner.grants import LeftOpen
from datspace_ai.features.owner.sessions import LINK
from datspace_ai.features.owner.trail import LEFT_OPEN, TRAIL, VERIFY, in_words
from datspace_ai.features.receipts.receipt_screen import UNSHARE
from datspace_ai.features.receipts.tokens import REVOKE
from datspace_cli.client.actions import act
from datspace_cli.client.client import Client
from datspace_cli.client.connection import is_loopback
from datspace_cli.commands.receipts import Before
from datspace_cli.failure import ApiError, Failure, Misuse, Unreachable
from datspace_cli.options import Json, OwnApi, connect, connect_as_owner
from datspace_cli.output import as_reply, report
from datspace_cli.polling import attempts
from datspace_cli.project.project import Project
from datspace_cli.project.secrets_file import SecretsFile, new_secret
from datspace_cli.terminal import note, say, say_table
from datspace_contract.core.remote import plain
from datspace_contract.owner.api import TrailEntry
from datspace_contract.owner.console import LINK_SECONDS, secret_id
from datspace_contract.registry.lines import Failed, Note, Table, next_page

WAIT_SECONDS = 180


class Secret(StrEnum):
    OWNER_TOKEN = "OWNER_TOKEN"
    DEPLOY_TOKEN = "DEPLOY_TOKEN"


def console(api: OwnApi = None, as_json: Json = False) -> None:
    """Print a link, and its QR code, that signs one browser in to the console."""
    import segno

    with connect_as_owner(api) as network:
        link = act(network, LINK)
    if not as_json and sys.stderr.encoding.lower().startswith("utf"):
        drawn = io.StringIO()
        segno.make_qr(link.url).terminal(drawn, compact=True)
        note(drawn.getvalue())
    advice = Note(f"Open it or scan it within {LINK_SECONDS // 60} minutes. It works once.")
    report(as_reply(link), [advice, link.url], as_json)


def trail(
    secret: Annotated[str | None, typer.Option(help="Only what this one did: sec_...")] = None,
    revoke: Annotated[
        bool, typer.Option("--revoke", help="Revoke the tokens and links that --secret made.")
    ] = False,
    verify: Annotated[bool, typer.Option("--verify", help="Check the chain instead.")] = False,
    limit: Annotated[int, typer.Option(help="How many to a page.")] = 50,
    before: Before = None,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Print what was done with the owner's secrets and sessions, newest first."""
    if revoke and not secret:
        raise Misuse("--revoke needs --secret.")
    if secret and len(secret.strip()) > len(secret_id("")):
        raise Misuse("--secret takes a secret's id from the trail, and never the secret itself.")
    with connect_as_owner(api) as network:
        if verify:
            verdict = act(network, VERIFY)
            words = in_words(verdict)
            return report(as_reply(verdict), [words if verdict.ok else Failed(words)], as_json)
        page = act(network, TRAIL, secret=secret, limit=limit, before=before)
        if secret and not (page.entries or before) and secret not in page.secrets.values():
            raise Misuse("The trail has no entry of that secret.")
        if revoke:
            left = act(network, LEFT_OPEN, secret=secret)
            _revoke(network, left)
            rows = left.rows()
            lines = Note(f"Revoked {len(rows)}."), Table(rows)
            return report({"revoked": [id for id, _ in rows]}, lines, as_json)
    return report(
        as_reply(page), [Table(_rows(page.entries)), *next_page(page.nextBefore)], as_json
    )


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
    new = new_secret()
    with connect_as_owner(api) as before:
        old = _in_force(before).get(name)
        if not old:
            raise Failure(f"This network has no {name} to replace.")
        _replacer(before.api, name, old, state)(new)
        result: dict[str, Any] = {"name": name, "token": new, "former": old}
        # From here on the new secret must reach the owner, whatever fails.
        try:
            if not as_json:
                note(f"The new {name} follows. Put it wherever else the old one was kept.")
                say(new)
            with connect(before.api, new) if name is Secret.OWNER_TOKEN else before as network:
                _wait_for(network, name, secret_id(new))
                result |= {"entries": plain(_show_actions(network, old)), "open": [], "revoked": []}
                if name is Secret.OWNER_TOKEN:  # DEPLOY_TOKEN can make nothing.
                    result |= _offer_to_revoke(network, old, revoke)
        finally:
            report(result, [], as_json)


def _replacer(api: str, name: str, old: str, state: Path | None) -> Callable[[str], object]:
    project = Project.find()
    if not is_loopback(api):
        from datspace_cli.deploy.cloudflare import Cloudflare

        if not project.is_at(api):  # wrangler changes this project's Worker, whatever the address.
            fix = "Run this in that network's own."
            raise Misuse(f"{api} is not an address of this project. {fix}")

        def replace(new: str) -> None:
            Cloudflare(project).replace_secret(name, new)
            with suppress(OSError):  # The new secret is printed too.
                project.deployed_secrets.set(name, new)

        return replace
    file = SecretsFile(state or project.default_state)
    if secret_id(file.read().get(name, "")) != old:
        fix = "Give its data folder as --state, or change the variable that dev was started with."
        raise Misuse(f"This network's {name} is not the one in {file.path}. {fix}")
    return partial(file.set, name)


def _in_force(network: Client) -> dict[str, str]:
    return act(network, TRAIL, limit=1).secrets


def _wait_for(network: Client, name: str, id: str) -> None:
    note("Waiting for the network to take it ...")
    for _ in attempts(WAIT_SECONDS, pause=1):
        with suppress(ApiError, Unreachable):
            if _in_force(network).get(name) == id:
                return
    raise Failure(
        f"{network.api} has not taken the new {name}, so the old one may still work. "
        "Is it this project's network?"
    )


def _show_actions(network: Client, old: str) -> list[TrailEntry]:
    """Prints what a replaced secret did, and gives it newest first."""
    page = act(network, TRAIL, secret=old, limit=100)
    done = list(page.entries)
    while page.nextBefore:
        page = act(network, TRAIL, secret=old, limit=100, before=page.nextBefore)
        done += page.entries
    note(f"It is replaced. Actions of the old one, {old}, in the trail: {len(done)}.")
    for other, id in page.secrets.items():
        if id == old:
            note(f"Warning: it is still this network's {other}. Rotate that too.")
    say_table(_rows(reversed(done)), note)
    return done


def _offer_to_revoke(network: Client, old: str, revoke: bool | None) -> dict[str, list[str]]:
    """Gives the ids of what a replaced secret made, under `revoked` or `open`."""
    left = act(network, LEFT_OPEN, secret=old)
    if not (rows := left.rows()):
        return {}
    note("Every session and assistant has ended. These may still work:")
    say_table(rows, note)
    if revoke is None and sys.stdin.isatty():
        revoke = typer.confirm("Revoke them?", default=True, err=True)
    if revoke:
        _revoke(network, left)
    later = f"To revoke them later: datspace trail --secret {old} --revoke"
    note("They are revoked." if revoke else later)
    return {"revoked" if revoke else "open": [id for id, _ in rows]}


def _revoke(network: Client, left: LeftOpen) -> None:
    """A request for each, so that each has its own entry in the trail."""
    for token in left.tokens:
        act(network, REVOKE, id=token.id)
    for id in left.shared:
        act(network, UNSHARE, id=id)
    for id in left.assistants:
        act(network, connections.REVOKE, id=id)


def _rows(entries: Iterable[TrailEntry]) -> list[list[str]]:
    return [
        [f"{e.at[:19]}Z", e.action, e.subject or "", e.by, e.secret, e.client or ""]
        for e in entries
    ]


COMMANDS = {"console": console, "trail": trail, "rotate": rotate}
