"""The per-minute limits. The numbers are set in wrangler.toml."""

from datspace_ai.runtime import Runtime
from datspace_contract.errors import Problem

# Tool calls, and failed attempts with a token.
AGENT_LIMIT = "AGENT_LIMIT"
# Every other route that Python answers.
FEED_LIMIT = "FEED_LIMIT"
PERIOD_SECONDS = 60


def too_many() -> Problem:
    message = "Too many requests from this address in one minute."
    fix = f"Wait {PERIOD_SECONDS} seconds, then try again."
    return Problem("rate_limited", message, fix, headers={"retry-after": str(PERIOD_SECONDS)})


async def take(runtime: Runtime, limit: str) -> None:
    """Counts one request, or refuses it."""
    if not await runtime.allows(limit, runtime.request.client):
        raise too_many()
