"""The limits on who may open a WebSocket."""

from datspace_contract.core.errors import Problem
from datspace_contract.core.sockets import MAX_FROM_ADDRESS, MAX_FROM_RANGE, MAX_SOCKETS, Guest
from datspace_objects.ports import Sockets

_RETRY = {"retry-after": "30"}


def refuse_if_full(sockets: Sockets, guest: Guest, polled_path: str) -> None:
    fix = f"Poll GET {polled_path}, which has the same news."
    limits = [(guest.address, MAX_FROM_ADDRESS, "address"), (guest.range, MAX_FROM_RANGE, "/48")]
    for tag, most, place in limits:
        if tag and sockets.count(tag) >= most:
            message = f"This {place} has {most} sockets open here already."
            raise Problem("rate_limited", message, fix, headers=_RETRY)
    if sockets.count() >= MAX_SOCKETS:
        message = f"All {MAX_SOCKETS:,} sockets are taken."
        raise Problem("rate_limited", message, fix, status=503, headers=_RETRY)
