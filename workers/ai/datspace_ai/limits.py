"""The per-minute limits. The numbers are set in wrangler.toml."""

from datspace_ai.runtime import Runtime
from datspace_contract.errors import Problem

# Tool calls, and failed attempts with a token.
AGENT_LIMIT = "AGENT_LIMIT"
# Every other route that Python answers.
FEED_LIMIT = "FEED_LIMIT"


async def take(runtime: Runtime, limit: str, purpose: str = "") -> None:
    """Counts one request, or refuses it. Each `purpose` has a count of its own."""
    if not await runtime.allows(limit, purpose + runtime.request.client):
        message = "Too many requests from this address in one minute."
        fix = "Wait 60 seconds, then try again."
        raise Problem("rate_limited", message, fix, headers={"retry-after": "60"})
