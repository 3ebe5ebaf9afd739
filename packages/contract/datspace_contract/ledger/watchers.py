"""The Watchers: the sockets of the Ledger's live feed, kept off the Ledger's own thread."""

from typing import Protocol

LIVE_SOCKET_PATH = "/ledger/live"
LIVE_PAGE = 50


class WatchersApi(Protocol):
    def wake(self) -> None:
        """The Ledger has grown since `LedgerApi.follow` last answered."""
