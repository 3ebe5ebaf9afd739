"""The two admin tokens. OWNER_TOKEN opens all that DEPLOY_TOKEN does."""

from hashlib import sha256
from hmac import compare_digest

from datspace_ai import limits
from datspace_ai.runtime import Runtime
from datspace_contract.errors import Problem

OWNER = ("OWNER_TOKEN",)
DEPLOYER = ("DEPLOY_TOKEN", "OWNER_TOKEN")


def fingerprint(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def holds(runtime: Runtime, secrets: tuple[str, ...]) -> bool:
    """Whether the request bears one of these secrets. One that is unset admits nobody."""
    given = fingerprint(runtime.request.bearer)
    tokens = [(runtime.setting(name) or "").strip() for name in secrets]
    return any(compare_digest(given, fingerprint(token)) for token in tokens if token)


async def refusal(runtime: Runtime, message: str, fix: str) -> Problem:
    """A 401, which counts against the client's failed attempts."""
    await limits.take(runtime, limits.AGENT_LIMIT, "refused:")
    challenge = {"www-authenticate": "Bearer"}
    return Problem("invalid_input", message, fix, status=401, headers=challenge)


async def require(runtime: Runtime, secrets: tuple[str, ...]) -> None:
    if not holds(runtime, secrets):
        fix = f"Send Authorization: Bearer with the Worker's secret {' or '.join(secrets)}."
        raise await refusal(runtime, "The token is missing or wrong for this route.", fix)
