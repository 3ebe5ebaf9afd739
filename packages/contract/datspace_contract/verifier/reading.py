"""Reads a ledger's public routes, none of which adds an event."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from datspace_contract.verifier import Unreadable, merkle
from datspace_contract.verifier.chain import gap
from datspace_contract.verifier.note import Checkpoint, decode

# GETs a path. Gives the body of a 200, None for a 404, and raises Unreadable for anything else.
Fetch = Callable[[str], Awaitable[str | None]]
# Told how many events have been checked, and of how many.
Progress = Callable[[int, int], None]
# Events as served, oldest first. Only `seq` is known to be sound: the chain judges the rest.
Page = list[dict[str, Any]]

PAGE_SIZE = 1000


async def pages(fetch: Fetch, after: int = 0) -> AsyncIterator[tuple[Page, int]]:
    """Every event, or those above a seq, oldest first, with the present head's seq."""
    newest = await _events(fetch, f"limit={PAGE_SIZE}")
    if after:
        newest = [event for event in newest if event["seq"] > after]
    if not newest:
        return
    # The original server ignores `limit`, so the first page tells how many a page holds.
    total, size = newest[-1]["seq"], len({event["seq"] for event in newest})
    done, rest = after, newest[0]["seq"] - 1
    while done < rest:
        page = await events_between(fetch, done, min(done + size, rest))
        if not page:
            raise gap(done + 1, await _end_of_gap(fetch, done, rest + 1))
        yield page, total
        done = page[-1]["seq"]
    yield newest, total


async def events_between(fetch: Fetch, after: int, last: int) -> Page:
    """Those above `after` and up to `last`. Of more than a page, the newest."""
    page = await _events(fetch, f"before={last + 1}&limit={min(last - after, PAGE_SIZE)}")
    if page and page[-1]["seq"] > last:
        raise Unreadable("the server ignores `before` in /ledger.json")
    return [event for event in page if event["seq"] > after]


async def extends(fetch: Fetch, signed: Checkpoint, size: int, root: bytes) -> bool:
    """Whether the server can prove that the signed tree begins with this one."""
    if size == 0:
        return True
    proof = await consistency_proof(fetch, size, signed) if size < signed.size else []
    return merkle.is_consistent(size, root, signed.size, signed.root, proof)


async def consistency_proof(fetch: Fetch, size: int, signed: Checkpoint) -> list[bytes]:
    hashes = _list(await fetch(f"/ledger/consistency?from={size}&to={signed.size}"), "proof")
    return [decode(str(item)) for item in hashes]


async def _end_of_gap(fetch: Fetch, after: int, present: int) -> int:
    """By halving, since a damaged seq can leave a gap of any width."""
    while present - after > 1:
        middle = (after + present) // 2
        if page := await events_between(fetch, after, middle):
            present = page[0]["seq"]
        else:
            after = middle
    return after


def _list(body: str | None, name: str) -> list[Any]:
    try:
        found = json.loads(body or "")[name]
    except (ValueError, LookupError, TypeError, RecursionError):
        found = None
    if not isinstance(found, list):
        raise Unreadable(f"the server's reply holds no list of {name}")
    return found


async def _events(fetch: Fetch, query: str) -> Page:
    events = _list(await fetch(f"/ledger.json?{query}"), "events")
    if not all(isinstance(event, dict) and type(event.get("seq")) is int for event in events):
        raise Unreadable("the server's reply holds an event with no seq")
    return sorted(events, key=lambda event: event["seq"])
