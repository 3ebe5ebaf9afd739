"""The Ledger's events as the wire shows them."""

from typing import Annotated, Literal

from pydantic import Field, WithJsonSchema

from datspace_contract.fields import Model, Timestamp

EventType = Literal["deploy", "publish", "agent.call", "message.received"]
Surface = Literal["mcp", "json", "cli", "rpc"]
Hash = Annotated[str, Field(min_length=64, max_length=64)]
Scalar = Annotated[
    str | bool | int | float | None,
    WithJsonSchema({"type": ["string", "number", "boolean", "null"]}),
]


class Event(Model):
    seq: Annotated[int, Field(gt=0)]
    at: Timestamp
    type: str
    data: dict[str, Scalar]
    prevHash: Hash
    hash: Hash
