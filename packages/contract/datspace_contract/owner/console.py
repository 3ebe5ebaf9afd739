"""The console's addresses and lifetimes, a secret's id, and a line of Health."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

CONSOLE_PATH = "/console"
SIGN_IN_PATH = "/console/sign-in"
CONSENT_PATH = "/console/authorize"
OWNERS_MCP_PATH = "/mcp/owner"
RESOURCE_METADATA_PATH = f"/.well-known/oauth-protected-resource{OWNERS_MCP_PATH}"
ISSUER_METADATA_PATH = f"/.well-known/oauth-authorization-server{OWNERS_MCP_PATH}"
SESSION_SECONDS = 14 * 86_400
LINK_SECONDS = 600


def secret_id(token: str) -> str:
    """Names an OWNER_TOKEN or a DEPLOY_TOKEN in the trail, and is too short to stand in for it."""
    return "sec_" + sha256(f"datspace secret\n{token.strip()}".encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Finding:
    """One line of the network's health. `off` is an optional part that is not set up."""

    name: str
    state: Literal["failing", "warning", "off", "ok"]
    detail: str
    fix: str | None = None
    # A button in the console: its label, and the path that it opens.
    link: tuple[str, str] | None = None
