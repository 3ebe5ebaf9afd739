"""What the owner's routes for conversations take, and the way round a mail that fails."""

from typing import Annotated
from urllib.parse import quote

from pydantic import AfterValidator, Field

from datspace_contract.core.mailbox import read_mailbox
from datspace_contract.core.model import Model, Trimmed
from datspace_contract.inbox.conversations import State
from datspace_contract.owner.admin import PageSize

MAX_REPLY_LENGTH = 5000
MAX_SEARCH_LENGTH = 200


class ConversationsQuery(Model):
    q: Annotated[str, Field(max_length=MAX_SEARCH_LENGTH), Trimmed] = ""
    archived: bool = False
    limit: PageSize = 20
    before: str | None = None


class Seen(Model):
    # The `at` of the newest turn that the owner saw. After a later follow-up, the act gets 409.
    seen: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z$")] | None = None


class NewReply(Seen):
    body: Annotated[str, Field(min_length=1, max_length=MAX_REPLY_LENGTH), Trimmed]
    mail: bool = Field(default=True, strict=True)


class Mark(Seen):
    state: State


def _as_stored(address: str) -> str:
    """The original stored addresses that are now refused."""
    try:
        return read_mailbox(address).address
    except ValueError:
        return address


class Sender(Model):
    reply_to: Annotated[
        str, Field(min_length=1, max_length=1000), Trimmed, AfterValidator(_as_stored)
    ]


def mailto(address: str, site: str, body: str) -> str:
    """A link by which the owner mails a reply by hand (RFC 6068)."""
    lines = "\r\n".join(body.splitlines())
    subject = quote(f"Your message to {site}", safe="")
    return f"mailto:{quote(address, safe='@')}?subject={subject}&body={quote(lines, safe='')}"
