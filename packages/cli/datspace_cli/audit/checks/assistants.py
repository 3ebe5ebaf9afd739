"""Whether hosted assistants get through. A zone can turn them away before the Worker is reached."""

from collections.abc import Iterator

import httpx

from datspace_cli.audit.checks import Result
from datspace_cli.audit.checks.answers import MCP_HEADERS
from datspace_cli.client.client import Client
from datspace_cli.client.retry import send_with_retries

USER_AGENTS = {
    "Claude-User": "Claude-User",
    "openai-mcp": "openai-mcp/1.0.0",
    "ChatGPT-User": (
        "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; ChatGPT-User/1.0; "
        "+https://openai.com/bot"
    ),
}
_FIX = (
    'In Cloudflare\'s Security Settings for this domain, set "Block AI bots" to "Do not block". '
    "If it is off, look at Bot Fight Mode, AI Crawl Control and the zone's own rules"
)


def check_assistants(network: Client) -> Iterator[Result]:
    """Nothing if /mcp answers nobody, which the other checks report."""
    if not _ping(network, {}).is_success:
        return
    replies = {name: _ping(network, {"user-agent": text}) for name, text in USER_AGENTS.items()}
    refused = [
        f"{name} gets HTTP {reply.status_code}"
        for name, reply in replies.items()
        if not reply.is_success
    ]
    fault = f"{', '.join(refused)}. {_FIX}" if refused else None
    yield Result("mcp", "Are hosted assistants let in?", fault)


def _ping(network: Client, headers: dict[str, str]) -> httpx.Response:
    """A ping adds no event to the Ledger."""
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    return send_with_retries(network, "POST", "/mcp", json=ping, headers=MCP_HEADERS | headers)
