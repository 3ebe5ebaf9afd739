"""Waits for a network that was just uploaded: its name, certificate and route each take a while."""

import socket
import ssl
import time
from collections.abc import Callable

import httpx

from datspace_cli.failure import Unreachable
from datspace_cli.polling import attempts
from datspace_cli.terminal import note

PAUSE_SECONDS = 2.0
_SECONDS_BETWEEN_LINES = 30
# Cloudflare's own, for a host that it cannot serve yet.
_EDGE_ERRORS = range(520, 531)


class Arrival:
    """Sends a request again until the network itself answers, for `seconds` over all requests."""

    def __init__(self, seconds: float) -> None:
        self._seconds = self._left = seconds

    def wait_for(self, api: str, send: Callable[[], httpx.Response]) -> httpx.Response:
        """The first real answer, be it right or wrong. Raises Unreachable once the time is up."""
        began, left = time.monotonic(), self._left
        told, next_line = "", began
        for _ in attempts(left, PAUSE_SECONDS):
            try:
                reply = send()
                if not _is_placeholder(reply):
                    return reply
                obstacle = f"it gives HTTP {reply.status_code}"
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                obstacle = _cause_of(error)
            now = time.monotonic()
            self._left = max(0, left - (now - began))
            if self._left and (obstacle != told or now >= next_line):
                note(f"  Waiting up to {self._left:.0f} s for {api}: {obstacle}.")
                told, next_line = obstacle, now + _SECONDS_BETWEEN_LINES
        raise Unreachable(
            f"{api} is not ready after {self._seconds:g} s: {obstacle}. "
            "A new name or certificate can take longer; deploy again, or raise --wait."
        )


def _is_placeholder(reply: httpx.Response) -> bool:
    """The network's own 404 is an answer: an error with a fix, or a page with the site's policy."""
    if reply.status_code != 404:
        return reply.status_code in _EDGE_ERRORS
    return "content-security-policy" not in reply.headers and '"fix"' not in reply.text


def _cause_of(error: BaseException | None) -> str:
    while error:
        if isinstance(error, socket.gaierror):
            return "its name is not in DNS"
        if isinstance(error, ssl.SSLError):
            return "it has no valid certificate"
        error = error.__cause__ or error.__context__
    return "it takes no connection"
