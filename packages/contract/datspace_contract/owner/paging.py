"""How the owner asks for a page of a list."""

from typing import Annotated

from pydantic import Field

from datspace_contract.core.model import Model, Whole
from datspace_contract.ledger.events import Seq

PageSize = Annotated[int, Field(ge=1, le=100, strict=True), Whole]


class Listing(Model):
    limit: PageSize = 50
    before: Seq | None = Field(default=None, description="Where the last page ended.")
