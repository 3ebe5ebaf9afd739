"""The Ledger's events as the wire shows them, and the facts that it admits."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import Field, WithJsonSchema

from datspace_contract.core.model import MAX_SAFE_INTEGER, Model, Whole
from datspace_contract.verifier.canonical import canonical

EventType = Literal["deploy", "publish", "agent.call", "message.received"]
Surface = Literal["mcp", "json", "cli", "rpc"]
Seq = Annotated[int, Field(ge=1, le=MAX_SAFE_INTEGER, strict=True), Whole]
Hash = Annotated[str, Field(min_length=64, max_length=64)]
Scalar = Annotated[
    str | bool | int | float | None,
    WithJsonSchema({"type": ["string", "number", "boolean", "null"]}),
]


# As it is stored. Only a verifier judges it: a stricter model would hide a damaged row as an error.
class Event(Model):
    seq: int
    at: str
    type: str
    data: dict[str, Scalar]
    prevHash: str
    hash: str


# All that an event may hold. There is no field for an argument, an address or a message.
_FIELDS = {
    "deploy": {"commit"},
    "publish": {"slug", "revision", "commit", "hash"},
    "agent.call": {"surface", "tool", "receipt", "commitment"},
    "message.received": set(),
    "studio.on_air": set(),
    "studio.off_air": set(),
}


def fact(type: str, data: Mapping[str, Any]) -> tuple[str, str]:
    """An event to append: its type, and its data as canonical JSON."""
    if type not in _FIELDS or not data.keys() <= _FIELDS[type]:
        raise ValueError("the Ledger does not admit this event")
    return type, canonical(dict(data))


def timestamp(seconds: float | None = None) -> str:
    """UTC with three decimals, as every time on the wire is. The default is now."""
    # Rounded first: a float of whole milliseconds can fall just short of them.
    moment = datetime.fromtimestamp(round(time.time() if seconds is None else seconds, 3), UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
