"""What the routes of the console's own screens take and give."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated, Literal

from pydantic import Field

from datspace_contract.receipts.models import Listing

CONSOLE_PATH = "/console"
SIGN_IN_PATH = "/console/sign-in"
SESSION_SECONDS = 14 * 86_400
LINK_SECONDS = 600


def secret_id(token: str) -> str:
    """Names an OWNER_TOKEN or a DEPLOY_TOKEN in the trail, and is too short to stand in for it."""
    return "sec_" + sha256(f"datspace secret\n{token.strip()}".encode()).hexdigest()[:8]


class TrailQuery(Listing):
    secret: Annotated[str, Field(pattern=r"^sec_[0-9a-f]{8}$")] | None = None


@dataclass(frozen=True)
class Finding:
    """One line of the network's health. `off` is an optional part that is not set up."""

    name: str
    state: Literal["failing", "warning", "off", "ok"]
    detail: str
    fix: str | None = None
    # A button in the console: its label, and the path that it opens.
    link: tuple[str, str] | None = None
