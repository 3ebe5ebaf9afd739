"""What a page must look like before a restore writes it."""

from typing import Annotated

from pydantic import Field

from datspace_contract.core.model import Model
from datspace_contract.ledger.events import Event


class ChainPage(Model):
    rows: Annotated[list[Event], Field(max_length=1000)]


class TablePage(Model):
    rows: Annotated[list[dict[str, str | int | None]], Field(max_length=1000)]
