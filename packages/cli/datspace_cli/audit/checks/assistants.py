"""Whether assistants and scripts get through. A zone can turn them away before the Worker runs."""

from collections.abc import Iterator

import httpx

from datspace_cli.audit.checks import Result
from datspace_cli.audit.checks.answers import MCP_HEADERS
from datspace_cli.client.client import Client
from datspace_cli.client.retry import send_with_retries
from datspace_cli.terminal import note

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
_URLLIB = "Python-urllib/3.14"
_INTEGRITY_FIX = (
    "In Cloudflare's dashboard, open this domain, then Security, Settings, and turn off "
    '"Browser Integrity Check", which gives error 1010'
)
_NO_SETTING = (
    "Cloudflare's Browser Integrity Check (error 1010) is a setting of a domain of your own. "
    "Have such scripts send a User-Agent of their own, or add a domain."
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
    yield from _check_urllib(network)


def _check_urllib(network: Client) -> Iterator[Result]:
    reply, fault = _ping(network, {"user-agent": _URLLIB}), None
    if not reply.is_success:
        fault = f"{_URLLIB} gets HTTP {reply.status_code}. "
        if httpx.URL(network.api).host.endswith(".workers.dev"):
            note(f"Warning: {fault}{_NO_SETTING}")  # No failure, since the owner cannot mend it.
            return
        fault += _INTEGRITY_FIX
        if "1010" not in reply.text:
            fault += ". If it is off, look at Bot Fight Mode and the zone's own rules"
    yield Result("mcp", "Is Python's urllib let in?", fault, fails_a_deploy=False)


def _ping(network: Client, headers: dict[str, str]) -> httpx.Response:
    """A ping adds no event to the Ledger."""
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    return send_with_retries(network, "POST", "/mcp", json=ping, headers=MCP_HEADERS | headers)
