"""What is missing or at odds before anything is uploaded. Each function lists every problem."""

from collections.abc import Mapping

from datspace_cli.project.configs.checks import Stops, find_faults
from datspace_cli.project.project import Project

_ACCOUNT = {
    "CLOUDFLARE_API_TOKEN": "a Cloudflare API token that may edit Workers, D1 and R2",
    "CLOUDFLARE_ACCOUNT_ID": "the id of the Cloudflare account",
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
