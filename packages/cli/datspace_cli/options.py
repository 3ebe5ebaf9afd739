"""The options that commands share, and the clients that they lead to."""

import os
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from datspace_cli.client.client import Client
from datspace_cli.client.connection import DEFAULT_API, TIMEOUT_SECONDS, address, is_loopback
from datspace_cli.failure import Misuse
from datspace_cli.project.project import NoProject, Project
from datspace_cli.project.secrets_file import SecretsFile
from datspace_cli.terminal import note, one_line
from datspace_contract.registry.routes import Access

VERSION = version("datspace")
DEV_PORT = 8787

api_option = partial(typer.Option, "--api", envvar="DATSPACE_API", metavar="URL")
_ANY_NETWORK = f"this project's; outside one, {DEFAULT_API}"
Api = Annotated[str | None, api_option(help="The network's address.", show_default=_ANY_NETWORK)]
OwnApi = Annotated[
    str | None, api_option(help="Your network's address.", show_default="this project's")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else on stdout.")]
Token = Annotated[
    str | None,
    typer.Option(
        "--token",
        envvar="DATSPACE_TOKEN",
        metavar="TOKEN",
        help="A capability token from the owner. A call made with one leaves a receipt.",
    ),
]
Pages = Annotated[
    bool, typer.Option("--pages", help="Also render every band in Chromium and run axe-core.")
]
Restore = Annotated[
    Path | None,
    typer.Option(
        exists=True,
        dir_okay=False,
        metavar="FILE",
        help="Verify a file from datspace export, and load it into a network with no events.",
    ),
]


def connect(api: str | None, token: str | None = None, timeout: float | None = None) -> Client:
    """A client for any reader. The default address is only for no token and no project."""
    return Client(
        own_address(api) if token else api or project_address(),
        token=token,
        timeout=timeout or _timeout(),
        agent=f"cli/{VERSION}",
        on_receipt=lambda receipt: note(f"receipt {one_line(receipt)}"),
    )


def connect_as_owner(
    api: str | None, *, or_deployer: bool = False, timeout: float | None = None
) -> Client:
    """A client that bears OWNER_TOKEN, or DEPLOY_TOKEN where that opens the route too."""
    api = own_address(api)
    names = ["OWNER_TOKEN", "DEPLOY_TOKEN"] if or_deployer else ["OWNER_TOKEN"]
    for secrets in (os.environ, _kept_secrets(api)):
        for name in names:
            if token := secrets.get(name, "").strip():
                return connect(api, token, timeout)
    raise Misuse(f"Set {' or '.join(names)} in the environment to the Worker's secret.")


def connect_for(access: Access, api: str | None, token: str | None = None) -> Client:
    """A client with the least authority that opens a route."""
    if access == "public" or token:
        return connect(api, token)
    try:
        return connect_as_owner(api, or_deployer=access == "deployer")
    except Misuse as misuse:
        hint = "\nThe token that made the call opens its receipt too: --token."
        raise Misuse(f"{misuse}{hint if access == 'token' else ''}") from None


def own_address(api: str | None) -> str:
    """The address given, else this project's. Never the built-in default."""
    if api := api or project_address():
        return address(api)
    raise Misuse(
        "Name the network with --api or DATSPACE_API, or run this in its project. "
        "This command never uses the default address."
    )


def project_address() -> str | None:
    """The address of the project that holds the working directory. None outside any."""
    try:
        project = Project.find()
    except NoProject:
        return None
    if api := project.address():
        return api
    raise Misuse(
        "This project has no known address: content/site.toml names no domain, and it has not "
        "been deployed from this folder. Name the network with --api or DATSPACE_API, such as "
        f"--api http://localhost:{DEV_PORT} while datspace dev runs."
    )


def _kept_secrets(api: str) -> dict[str, str]:
    """What this project keeps for that address. No other address is given a kept secret."""
    with suppress(NoProject):
        project = Project.find()
        if project.deployed_secrets.path.exists() and api == project.address():
            return project.deployed_secrets.read()
        if is_loopback(api):
            return SecretsFile(project.state_at(api)).read()
    return {}


def _timeout() -> float:
    with suppress(ValueError):
        seconds = float(os.environ.get("DATSPACE_TIMEOUT") or TIMEOUT_SECONDS)
        if 0 < seconds <= 86_400:
            return seconds
    raise Misuse("DATSPACE_TIMEOUT must be a number of seconds above 0.")
