"""`datspace server-json`: the site's listing for the MCP registry."""

import re
from typing import Annotated, Any

import typer

from datspace_cli.client.connection import address, is_loopback
from datspace_cli.failure import Misuse
from datspace_cli.options import Json, OwnApi
from datspace_cli.project.project import Project
from datspace_cli.terminal import say_json
from datspace_contract.content.site import Site
from datspace_contract.core.model import DOMAIN_PATTERN
from datspace_contract.protocols.discovery import server_card

SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"
_LONGEST_NAME = 200


def server_json(
    github: Annotated[
        str | None,
        typer.Option(
            metavar="USER",
            help="List it under this GitHub account.",
            show_default="under its domain",
        ),
    ] = None,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Print the server.json that lists your site in the MCP registry."""
    project = Project.find()
    if not (api := api or project.address()):
        raise Misuse(
            "The registry needs your site's public address, and none is known here. Run datspace "
            "deploy first, name a domain in content/site.toml, or give --api https://ADDRESS."
        )
    say_json(_listing(project.site(), _public_origin(api), github))


def _public_origin(api: str) -> str:
    origin = address(api)
    if is_loopback(origin) or not re.fullmatch(DOMAIN_PATTERN, origin.removeprefix("https://")):
        fix = "Give your site's public one, such as --api https://example.com."
        raise Misuse(f"The registry cannot list the address {origin}. {fix}")
    return origin


def _listing(site: Site, origin: str, github: str | None) -> dict[str, Any]:
    """The server card has the registry's fields and limits, and names protocol versions too."""
    card = server_card(site, origin)
    name = card["name"]
    if github is not None:
        if not re.fullmatch("[A-Za-z0-9](?:[A-Za-z0-9-]{0,37}[A-Za-z0-9])?", github):
            raise Misuse("--github takes an account's name alone, such as octocat.")
        name = f"io.github.{github}/{name.partition('/')[2]}"
    if len(name) > _LONGEST_NAME:
        raise Misuse(f"The registry's names have at most {_LONGEST_NAME} characters. Use --github.")
    remotes = [{"type": each["type"], "url": each["url"]} for each in card["remotes"]]
    return card | {"$schema": SCHEMA, "name": name, "remotes": remotes}


COMMANDS = {"server-json": server_json}
