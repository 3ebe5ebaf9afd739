"""The tool that reads the Ledger."""

from typing import Annotated

from pydantic import Field

from datspace_contract.core.model import Model, Whole
from datspace_contract.ledger.events import Event, EventType, Seq
from datspace_contract.registry.tool import Tool


class LedgerQuery(Model):
    limit: Annotated[int, Field(ge=1, le=100, strict=True), Whole] = Field(
        default=20, description="The most events to return."
    )
    type: EventType | None = Field(default=None, description="Only events of this type.")
    before: Seq | None = Field(
        default=None, description="Only events below this seq; pass nextBefore for the next page."
    )


class Events(Model):
    events: list[Event]
    nextBefore: int | None = None


GET_LEDGER = Tool(
    name="get_ledger",
    description="Returns the newest events of the public log of deploys, calls and messages.",
    input=LedgerQuery,
    output=Events,
    run=lambda source, given: source.events(given),
    path="/api/ledger",
    command="ledger",
    example={"type": "deploy", "limit": 3},
)
