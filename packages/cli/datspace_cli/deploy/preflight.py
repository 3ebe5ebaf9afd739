"""What is missing or at odds before anything is uploaded. Each function lists every problem."""

import re
from collections.abc import Iterator, Mapping, Set

from datspace_cli.project.configs.checks import Stops, find_faults
from datspace_cli.project.project import Project
from datspace_contract.registry.routes import LONG_TOKEN_LENGTH

TOKENS = ("DEPLOY_TOKEN", "OWNER_TOKEN")
_MAKE_ONE = "openssl rand -hex 32"
_SHORTEST_TOKEN = 16
_ACCOUNT = {
    "CLOUDFLARE_API_TOKEN": "a Cloudflare API token that may edit Workers, D1 and R2",
    "CLOUDFLARE_ACCOUNT_ID": "the id of the Cloudflare account",
}
_WITHOUT = {
    "OWNER_TOKEN": "nobody can export, restore or delete a message",
    "LEDGER_KEY": "the ledger is not signed",
    "INBOX_TO": "no mail is sent; read messages with datspace inbox",
}


def config_problems(project: Project, *, workers_dev: bool) -> list[str]:
    """Warnings are left to the build, which wrangler runs before each upload."""
    faults = find_faults(project, workers_dev=workers_dev)
    return [fault.text for fault in faults if fault.stops is not Stops.NOTHING]


def foreign_address(project: Project, api: str) -> list[str]:
    """Of a DATSPACE_API left over from work on a local network, or on someone else's."""
    if project.is_at(api):
        return []
    return [
        f"DATSPACE_API names {api}, which is not this project's address. That network would get "
        "the token, and be checked in place of the uploaded one. Unset it, or give --api."
    ]


def missing_account(environment: Mapping[str, str]) -> list[str]:
    return [
        f"{name} is not set: {what}" for name, what in _ACCOUNT.items() if not environment.get(name)
    ]


def secret_problems(given: Mapping[str, str], held: Set[str], restoring: bool) -> list[str]:
    """`given` is from the environment; `held` names those already on the Worker."""
    problems = []
    owner_can_deploy = "DEPLOY_TOKEN" in held and "OWNER_TOKEN" in given
    if "DEPLOY_TOKEN" not in given and not owner_can_deploy:
        how = "give the Worker's own" if "DEPLOY_TOKEN" in held else f"make one with {_MAKE_ONE}"
        problems.append(f"DEPLOY_TOKEN is not set: {how}")
    if "SENDER_SALT" not in {*given, *held}:
        problems.append(f"SENDER_SALT is not set: a new Worker needs one, from {_MAKE_ONE}")
    if restoring and "OWNER_TOKEN" not in given:
        problems.append("OWNER_TOKEN is not set: --restore needs it")
    if "OWNER_TOKEN" in given and given["OWNER_TOKEN"] == given.get("DEPLOY_TOKEN"):
        problems.append("OWNER_TOKEN equals DEPLOY_TOKEN, so CI could delete and export")
    if "LEDGER_KEY" in given and not re.fullmatch("[0-9a-fA-F]{64}", given["LEDGER_KEY"]):
        problems.append(f"LEDGER_KEY must be 64 hex digits: {_MAKE_ONE}")
    for name in TOKENS:
        if not re.fullmatch("[ -~]*", given.get(name, "")):
            problems.append(f"{name} must be one line of ASCII")
        elif name not in held and 0 < len(given.get(name, "")) < _SHORTEST_TOKEN:
            problems.append(f"{name} could be guessed: make a longer one with {_MAKE_ONE}")
    return problems


def secret_warnings(given: Mapping[str, str], held: Set[str]) -> Iterator[str]:
    for name, loss in _WITHOUT.items():
        if name not in {*given, *held}:
            yield f"{name} is not set, so {loss}."
    for name in TOKENS:
        if name in given and len(given[name]) < LONG_TOKEN_LENGTH:
            yield (
                f"{name} has under {LONG_TOKEN_LENGTH} characters, so others' wrong guesses from "
                f"your address can lock it out. Make a longer one with {_MAKE_ONE}."
            )
