"""The tools by which a sender writes to the owner, reads the replies, and erases it all."""

from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, model_validator

from datspace_contract.core.mailbox import read_mailbox
from datspace_contract.core.model import Model, OneLine, Timestamp, Trimmed
from datspace_contract.inbox.keys import KEY_DIGITS, KEY_PREFIX, key_in
from datspace_contract.registry.tool import Tool

# Of the Idempotency-Key header.
MAX_KEY_LENGTH = 255
MAX_BODY_LENGTH = 2000
MAX_NAME_LENGTH = 100
_MAX_PASTED_LENGTH = 1000

# With no format or pattern, by which a client would refuse the forms that `read_mailbox` takes.
_PastedAddress = Annotated[
    str,
    Field(min_length=1, max_length=_MAX_PASTED_LENGTH),
    AfterValidator(lambda text: read_mailbox(text).address),
]
_Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH), Trimmed, OneLine]
_Key = Annotated[str, AfterValidator(key_in)]


class Message(Model):
    name: _Name | None = Field(default=None, description="Who is writing.")
    reply_to: _PastedAddress = Field(description="The email address to answer, or Name <address>.")
    body: Annotated[str, Field(min_length=1, max_length=MAX_BODY_LENGTH), Trimmed] = Field(
        description="The message, as plain text."
    )
    key: _Key | None = Field(default=None, description="To follow up a message, its key.")

    @model_validator(mode="before")
    @classmethod
    def _name_from_address(cls, data: Any) -> Any:
        pasted = data.get("reply_to") if isinstance(data, dict) else None
        if isinstance(pasted, str) and len(pasted) <= _MAX_PASTED_LENGTH:
            with suppress(ValueError):  # The field's own check reports it.
                if data.get("name") is None and (name := read_mailbox(pasted).name):
                    return data | {"name": name[:MAX_NAME_LENGTH]}
        return data


class Sent(Model):
    id: str
    at: Timestamp
    # The original gives neither.
    key: str | None = None
    url: str | None = None


class Keyed(Model):
    id: Annotated[str, Trimmed]
    key: _Key


class Said(Model):
    by: Literal["sender", "owner"]
    at: str
    body: str


class Exchange(Model):
    """A conversation, as its sender sees it. `read` is of the sender's newest message."""

    reply_to: str
    read: bool
    messages: list[Said]


class Erased(Model):
    erased: str


TRANSMIT = Tool(
    name="transmit",
    description="Sends the owner a message, within a daily quota, and returns its id.",
    input=Message,
    output=Sent,
    run=lambda source, given: source.transmit(given),
    method="POST",
    example={"reply_to": "you@example.com", "body": "Hello"},
)
_EXAMPLE = {"id": "00000000-0000-4000-8000-000000000000", "key": KEY_PREFIX + "0" * KEY_DIGITS}
GET_MESSAGE = Tool(
    name="get_message",
    description="Returns the replies to a transmit, and whether it was read.",
    input=Keyed,
    output=Exchange,
    run=lambda source, given: source.exchange(given),
    # So that the key is in no address.
    method="POST",
    effect="reads",
    positional="id",
    example=_EXAMPLE,
)
ERASE_MESSAGE = Tool(
    name="erase_message",
    description="Erases a transmit, its follow-ups and replies.",
    input=Keyed,
    output=Erased,
    run=lambda source, given: source.erase(given),
    method="POST",
    effect="erases",
    positional="id",
    example=_EXAMPLE,
)
# The key is their authority, so a token that may transmit may call them too.
KEYED_TOOLS = (GET_MESSAGE.name, ERASE_MESSAGE.name)


def needs_key(tool: str, arguments: Any) -> bool:
    is_follow_up = tool == TRANSMIT.name and isinstance(arguments, dict) and arguments.get("key")
    return tool in KEYED_TOOLS or bool(is_follow_up)
