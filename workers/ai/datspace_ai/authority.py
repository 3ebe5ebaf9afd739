"""The two admin tokens. OWNER_TOKEN opens all that DEPLOY_TOKEN does."""

import time
from hashlib import sha256
from hmac import compare_digest

from datspace_ai import limits
from datspace_ai.runtime import Runtime
from datspace_contract.errors import Problem

OWNER = ("OWNER_TOKEN",)
DEPLOYER = ("DEPLOY_TOKEN", "OWNER_TOKEN")

# Until when a client that guessed too often is refused even a right token. The limiter cannot be
# read without counting, so each isolate remembers what it was told.
_locked_out: dict[str, float] = {}
_MAX_LOCKED_OUT = 1000


def fingerprint(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def holds(runtime: Runtime, secrets: tuple[str, ...]) -> bool:
    """Whether the request bears one of these secrets. One that is unset admits nobody."""
    if _locked_out.get(runtime.request.client, 0) > time.time():
        raise limits.too_many()
    given = fingerprint(runtime.request.bearer)
    tokens = [(runtime.setting(name) or "").strip() for name in secrets]
    return any(compare_digest(given, fingerprint(token)) for token in tokens if token)


async def refusal(runtime: Runtime, message: str, fix: str) -> Problem:
    """A 401, or a 429 for a client that has had too many."""
    client = runtime.request.client
    if not await runtime.allows(limits.AGENT_LIMIT, f"refused:{client}"):
        if len(_locked_out) >= _MAX_LOCKED_OUT:
            del _locked_out[next(iter(_locked_out))]
        _locked_out[client] = time.time() + limits.PERIOD_SECONDS
        return limits.too_many()
    challenge = {"www-authenticate": "Bearer"}
    return Problem("invalid_input", message, fix, status=401, headers=challenge)


async def require(runtime: Runtime, secrets: tuple[str, ...]) -> None:
    if not holds(runtime, secrets):
        fix = f"Send Authorization: Bearer with the Worker's secret {' or '.join(secrets)}."
        raise await refusal(runtime, "The token is missing or wrong for this route.", fix)
