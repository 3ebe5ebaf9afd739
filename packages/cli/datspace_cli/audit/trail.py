"""Reads the owner's trail, and finds what a secret has left open."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from datspace_cli.client.client import Client
from datspace_cli.client.retry import request_with_retries

Entry = dict[str, Any]


def whole_trail(network: Client) -> list[Entry]:
    """Newest first."""
    entries: list[Entry] = []
    query: dict[str, int] = {"limit": 100}
    while True:
        page = request_with_retries(network, "GET", "/admin/trail", params=query)
        entries += page["entries"]
        if "nextBefore" not in page:
            return entries
        query["before"] = page["nextBefore"]


def rows_of(entries: Iterable[Entry]) -> list[list[str]]:
    return [
        [f"{e['at'][:19]}Z", e["action"], e.get("subject", ""), e["by"], e["secret"]]
        for e in entries
    ]


@dataclass(frozen=True)
class LeftOpen:
    """What goes on working after the secret that made it is replaced."""

    tokens: list[dict[str, Any]]
    # The receipts that it made links to.
    shared: list[str]

    @classmethod
    def by(cls, secret: str, entries: list[Entry], network: Client) -> "LeftOpen":
        """A token that is older than the trail may be this secret's, and so counts as one."""
        minters = {e.get("subject"): e["secret"] for e in entries if e["action"] == "mint"}
        # By the network's clock: this machine's, if fast, would spare a token that still works.
        live = _live_tokens(network, entries[0]["at"] if entries else "")
        tokens = [t for t in live if minters.get(t["id"], secret) == secret]
        shared: dict[str, None] = {}
        for entry in reversed(entries):
            if entry["action"] == "share" and entry["secret"] == secret:
                shared[entry["subject"]] = None
            elif entry["action"] == "unshare":
                shared.pop(entry["subject"], None)
        return cls(tokens, list(shared))

    @property
    def ids(self) -> list[str]:
        return [*(token["id"] for token in self.tokens), *self.shared]

    def rows(self) -> list[list[str]]:
        tokens = [[token["id"], f"the token {token['label']}"] for token in self.tokens]
        return tokens + [[id, "links to this receipt"] for id in self.shared]

    def revoke(self, network: Client) -> None:
        for token in self.tokens:
            request_with_retries(network, "POST", f"/admin/tokens/{quote(token['id'], '')}/revoke")
        for id in self.shared:
            request_with_retries(network, "DELETE", f"/admin/receipts/{quote(id, '')}/links")


def _live_tokens(network: Client, at: str) -> list[dict[str, Any]]:
    if "tokens" not in request_with_retries(network, "GET", "/admin/restore")["parts"]:
        return []  # The network has no D1.
    tokens = request_with_retries(network, "GET", "/admin/tokens")["tokens"]
    return [token for token in tokens if not token["revoked"] and token["expires_at"] > at]
