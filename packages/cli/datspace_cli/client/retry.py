"""Sends a request again after a per-minute limit, so that a long job does not fail half way."""

import time
from typing import Any

import httpx

from datspace_cli.client.connection import Connection
from datspace_cli.terminal import note

_WINDOW_SECONDS = 60
# A limit's window is fixed to the clock, so it often ends well before Retry-After says.
_STEP_SECONDS = 10
_MOST_WAITS = 2 * _WINDOW_SECONDS // _STEP_SECONDS


def send_with_retries(
    network: Connection, method: str, path: str, **request: Any
) -> httpx.Response:
    """As `Connection.send`. A 429 that lasts longer than a minute or two is returned."""
    for waits in range(_MOST_WAITS + 1):
        reply = network.send(method, path, **request)
        asked = reply.headers.get("retry-after", "")
        seconds = int(asked[:9]) if asked.isdecimal() else _WINDOW_SECONDS
        if reply.status_code != 429 or seconds > _WINDOW_SECONDS or waits == _MOST_WAITS:
            break
        if not waits:
            note("The network's rate limit is reached; waiting for it to pass.")
        time.sleep(min(seconds, _STEP_SECONDS))
    return reply


def request_with_retries(
    network: Connection, method: str, path: str, **request: Any
) -> dict[str, Any]:
    return network.read(send_with_retries(network, method, path, **request))
