"""The Ledger's events as they come: each once, in order, over a WebSocket or by polling."""

import socket
import time
from collections.abc import Iterator
from contextlib import suppress

import httpx
from pydantic import ValidationError
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from datspace_cli.client.client import Client
from datspace_cli.client.connection import is_loopback
from datspace_cli.failure import ApiError, Unreachable
from datspace_cli.terminal import note
from datspace_contract.ledger.events import Event
from datspace_contract.ledger.proofs import Feed
from datspace_contract.ledger.watchers import LIVE_SOCKET_PATH

_FIRST_SHOWN = 10
_LONGEST_WAIT = 60
_OPEN_SECONDS = 10


class Follower:
    def __init__(self, client: Client, interval: float) -> None:
        self._client, self._interval = client, interval
        self._seen = 0

    def events(self) -> Iterator[Event]:
        """The last few, and then each new one for ever. Only the first request may fail it."""
        first = self._page()[-_FIRST_SHOWN:]
        self._seen = first[-1].seq if first else 0
        yield from first
        backoff, next_socket, is_lost = 1.0, 0.0, False
        while True:
            try:
                if (opened := time.monotonic()) >= next_socket:
                    backoff = min(2 * backoff, _LONGEST_WAIT)
                    next_socket = opened + backoff
                    yield from self._listen()
                    if time.monotonic() - opened > _LONGEST_WAIT:
                        backoff = 1
                    next_socket = time.monotonic() + backoff
                until_socket = max(0, next_socket - time.monotonic())
                time.sleep(until_socket if is_lost else min(self._interval, until_socket))
                yield from self._poll()
                is_lost = False
            except (ApiError, Unreachable) as failure:
                if not is_lost:
                    note(f"{failure} Still trying.")
                is_lost = True
                if isinstance(failure, ApiError) and failure.retry_after:
                    time.sleep(min(failure.retry_after, _LONGEST_WAIT))

    def _listen(self) -> Iterator[Event]:
        """Ends when the socket does, or at once on a network that has none."""
        url = httpx.URL(self._client.api + LIVE_SOCKET_PATH)
        with suppress(OSError, WebSocketException, ValidationError):
            local = None
            if is_loopback(self._client.api):
                # As for HTTP: no proxy, and no resolver is asked for a name under localhost.
                host = "127.0.0.1" if url.host.endswith(".localhost") else url.host
                port = url.port or (443 if url.scheme == "https" else 80)
                local = socket.create_connection((host, port), _OPEN_SECONDS)
                local.settimeout(None)
            address = str(url).replace("http", "ws", 1)
            with connect(address, sock=local, open_timeout=_OPEN_SECONDS) as messages:
                for message in messages:
                    events = Feed.model_validate_json(message, extra="ignore").events
                    yield from self._unseen(events[::-1])

    def _poll(self) -> Iterator[Event]:
        events = self._page()
        if events and events[-1].seq < self._seen:
            went = f"from event {self._seen} to {events[-1].seq}"
            note(f"The Ledger went back {went}. Run datspace verify.")
            self._seen = events[-_FIRST_SHOWN:][0].seq - 1
        yield from self._unseen(events)

    def _unseen(self, events: list[Event]) -> Iterator[Event]:
        """With those that came between the last one seen and the first of these."""
        while events and (first := events[0].seq) > self._seen + 1:
            older = [event for event in self._page(first) if event.seq < first]
            if not older:
                break
            events = older + events
        for event in events:
            if event.seq > self._seen:
                self._seen = event.seq
                yield event

    def _page(self, before: int | None = None) -> list[Event]:
        """Oldest first."""
        reply = self._client.request("GET", "/ledger.json", params={"before": before})
        return sorted(self._client.typed(Feed, reply).events, key=lambda event: event.seq)
