"""What the admin routes take."""

from typing import Annotated

from pydantic import Field

from datspace_contract.core.model import Model
from datspace_contract.ledger.events import Event


class MailAttempt(Model):
    n: int = 0
    message_id: str
    at: str
    error: str | None = None


class MailPage(Model):
    rows: list[MailAttempt]


class StoredMessage(Model):
    """Looser than a new message: the original stored text that is now refused."""

    n: int = 0
    id: str
    at: str
    name: str | None = None
    reply_to: str
    body: str
    surface: str


class MessagePage(Model):
    rows: list[StoredMessage]


class ChainPage(Model):
    rows: Annotated[list[Event], Field(max_length=1000)]


class TablePage(Model):
    rows: Annotated[list[dict[str, str | int | None]], Field(max_length=1000)]
