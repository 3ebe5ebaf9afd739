"""Audits a ledger through its public routes, none of which adds an event.

The chain shows an edited, dropped or repeated event. The signed checkpoint, held against the one
that this reader kept last time, shows a cut-off end or a whole rewrite.
"""

import json
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from datspace_contract.verifier import Broken, Unreadable, merkle
from datspace_contract.verifier.chain import Chain
from datspace_contract.verifier.note import Checkpoint, CheckSignature, VerifierKey, decode

# GETs a path. Gives the body of a 200, None for a 404, and raises Unreadable for anything else.
Fetch = Callable[[str], Awaitable[str | None]]
# Told how many events have been checked, and of how many.
Progress = Callable[[int, int], None]

PAGE_SIZE = 1000
_FIELDS = {"seq": int, "at": str, "type": str, "data": dict, "prevHash": str, "hash": str}


@dataclass(frozen=True)
class Trust:
    """What a reader keeps between audits: the verifier key and the last signed checkpoint."""

    key: str
    checkpoint: str

    async def open(self, check: CheckSignature) -> Checkpoint:
        return await Checkpoint.open(self.checkpoint, VerifierKey.parse(self.key), check)


@dataclass
class Report:
    """`trust` is what to keep for next time; it and `signed` are None for an unsigned ledger."""

    events: int
    head: str
    trust: Trust | None
    signed: int | None
    types: dict[str, int] = field(default_factory=dict)


async def current_trust(fetch: Fetch, check: CheckSignature, kept: Trust | None) -> Trust | None:
    """The server's key and checkpoint, once they are shown to extend the kept ones."""
    key = await fetch("/ledger/key")
    note = await fetch("/ledger/checkpoint") if key else None
    if key is None or note is None:
        if kept:
            raise Broken("unsigned", "the ledger was signed before and no longer is")
        return None
    trust = Trust(key.strip(), note)
    new = await trust.open(check)
    if kept is None:
        return trust
    if trust.key != kept.key:
        raise Broken("key changed", "the ledger is signed by another key than before")
    old = await kept.open(check)
    if new.size < old.size:
        raise Broken("truncated", f"the ledger had {old.size} events and now has {new.size}")
    if old.size:
        hashes = _list(await fetch(f"/ledger/consistency?from={old.size}&to={new.size}"), "proof")
        proof = [decode(str(item)) for item in hashes]
        if not merkle.is_consistent(old.size, old.root, new.size, new.root, proof):
            raise Broken("rewritten", f"the first {old.size} events are not the ones seen before")
    return trust


async def audit(
    fetch: Fetch,
    check: CheckSignature,
    kept: Trust | None = None,
    progress: Progress = lambda done, total: None,
) -> Report:
    """Checks every event, a page at a time. Raises Broken at the first break, or Unreadable."""
    trust = await current_trust(fetch, check, kept)
    signed = await trust.open(check) if trust else None
    chain, tree, types = Chain(), merkle.Frontier(), Counter[str]()
    async for page, total in pages(fetch):
        for event in page:
            entry = chain.follow(event)
            types[event["type"]] += 1
            if signed and tree.size < signed.size:
                tree.append(entry)
        progress(chain.seq, total)
    if signed and tree.size < signed.size:
        message = f"{signed.size} events are signed and only {tree.size} are served"
        raise Broken("truncated", message, tree.size + 1)
    if signed and tree.root() != signed.root:
        raise Broken("rewritten", "the events served are not the ones that were signed")
    return Report(chain.seq, chain.hash, trust, signed.size if signed else None, dict(types))


async def pages(fetch: Fetch) -> AsyncIterator[tuple[list[dict[str, Any]], int]]:
    """Every event up to the present head, oldest first, with the head's seq."""
    newest = _events(await fetch(f"/ledger.json?limit={PAGE_SIZE}"))
    if not newest:
        return
    # The original server ignores `limit`, so the first page tells how many a page holds.
    total, size = newest[-1]["seq"], len({event["seq"] for event in newest})
    done, rest = 0, newest[0]["seq"] - 1
    while done < rest:
        before = min(done + size, rest) + 1
        page = _events(await fetch(f"/ledger.json?before={before}&limit={before - 1 - done}"))
        if page and page[-1]["seq"] >= before:
            raise Unreadable("the server ignores `before` in /ledger.json")
        yield [event for event in page if event["seq"] > done], total
        if not page or page[-1]["seq"] <= done:
            raise Broken("gap", f"event {done + 1} is missing", done + 1)
        done = page[-1]["seq"]
    yield newest, total


def _list(body: str | None, name: str) -> list[Any]:
    try:
        found = json.loads(body or "")[name]
    except (ValueError, LookupError, TypeError, RecursionError):
        found = None
    if not isinstance(found, list):
        raise Unreadable(f"the server's reply holds no list of {name}")
    return found


def _events(body: str | None) -> list[dict[str, Any]]:
    events = _list(body, "events")
    for event in events:
        if not isinstance(event, dict) or any(
            type(event.get(name)) is not kind for name, kind in _FIELDS.items()
        ):
            raise Unreadable("the server's reply holds a malformed event")
    return sorted(events, key=lambda event: event["seq"])
