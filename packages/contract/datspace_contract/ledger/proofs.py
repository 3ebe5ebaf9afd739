"""What the Ledger's public routes take and give."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from datspace_contract.core.model import Model
from datspace_contract.ledger.events import Event, Seq

DEFAULT_PAGE, MAX_PAGE = 100, 1000


class Feed(Model):
    events: list[Event]


class FeedQuery(Model):
    """What `/ledger.json` documents. Like the original, it ignores a value that is not one."""

    before: Annotated[int, Field(ge=1)] | None = None
    limit: Annotated[int, Field(ge=1, le=MAX_PAGE)] = DEFAULT_PAGE


class ProofQuery(Model):
    seq: Seq


class SizesQuery(Model):
    old: Seq = Field(alias="from", description="The size of the earlier tree.")
    to: Seq = Field(description="The size of the later tree.")

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.old > self.to:
            raise ValueError("from is above to")
        return self


class Consistency(Model):
    proof: list[str] = Field(description="The hashes of RFC 6962, section 2.1.2, in base64.")


class Storage(Model):
    events: int
    bytes: int = Field(description="Of the Ledger's own database.")
    archived: int = Field(description="How many of the events are in R2.")
    warning: str | None = None
    fix: str | None = None
