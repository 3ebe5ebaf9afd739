"""Tells the owner which backups still hold what was erased."""

from typing import Any

from pydantic import BaseModel

from datspace_cli.client.client import Client
from datspace_cli.terminal import note, one_line


class Backup(BaseModel):
    id: str
    bytes: int | None = None
    until: str | None = None
    other: bool = False

    def row(self) -> list[str]:
        size = "being written" if self.bytes is None else f"{self.bytes:,} bytes"
        kept = f"until about {self.until[:16]}Z" if self.until else "until it is deleted"
        return [self.id, size, kept + "; by another network or an earlier release" * self.other]


class _Erasure(BaseModel):
    backups: list[Backup] | None = []


def note_holders(network: Client, replies: list[dict[str, Any]]) -> list[dict[str, Any]] | None:
    """Says which backups these erasures' replies name, and gives them. None if that is unknown."""
    named = [network.typed(_Erasure, reply).backups for reply in replies]
    if None in named:
        note("Backups may still hold the text, but could not be listed. Try datspace backup list.")
        return None
    by_id = {backup["id"]: backup for reply in replies for backup in reply.get("backups", [])}
    holders = [by_id[id] for id in sorted(by_id, reverse=True)]
    if holders:
        rows = (one_line("  ".join(network.typed(Backup, one).row())) for one in holders)
        note("These backups still hold the text:\n  " + "\n  ".join(rows))
        note("To be rid of it sooner: datspace backup now, then datspace backup delete ID...")
    return holders
