"""The marks by which an erasure finds a sender's payloads without reading anyone else's."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from pydantic_core import from_json, to_json

from datspace_contract.core.mailbox import read_mailbox, sender_of

MESSAGE = "message:"
# Of each sort, so that one refused call cannot fill the table.
_MOST = 20
_ADDRESS = re.compile(r"(?<![\w.+'-])'?([\w.+'-]{1,64}@[\w.-]{1,255})")
_KEY_STAND_IN = re.compile("withheld:[0-9a-f]{16}")


@dataclass(frozen=True)
class Try:
    """A call of `transmit`, as its payload tells it."""

    arguments: Any
    # None if the call failed.
    message_id: str | None

    @classmethod
    def read(cls, text: str | None) -> "Try | None":
        if text and '"transmit"' in text:
            with suppress(ValueError, LookupError, TypeError):  # garbled
                payload = from_json(text)
                request, response = payload["request_full"], payload["response_full"]
                if request["tool"] == "transmit":
                    return cls(request["arguments"], response["body"].get("id"))
        return None

    def marks(self) -> list[str]:
        if self.message_id:
            return [MESSAGE + self.message_id]
        texts = sorted(_texts(self.arguments), key=len, reverse=True)[:_MOST]
        addresses = self.addresses()
        return [
            *_KEY_STAND_IN.findall(to_json(self.arguments).decode())[:_MOST],
            *(sender_mark(address) for address in addresses if address),
            *(letter_mark(address, text) for address in addresses[:2] for text in texts),
        ]

    def addresses(self) -> list[str]:
        """Its `reply_to`. If that cannot be read: "", then the addresses that stand for it."""
        given = self.arguments.get("reply_to") if isinstance(self.arguments, dict) else None
        with suppress(ValueError, TypeError):
            return [read_mailbox(given or "").address]
        return ["", *(_addresses_in(given) or _addresses_in(self.arguments))]


def sender_mark(address: str) -> str:
    return sha256(sender_of(address).encode()).hexdigest()


def letter_mark(address: str, text: str) -> str:
    return sha256(f"{sender_of(address)}\n{text.strip()}".encode()).hexdigest()


def _addresses_in(value: Any) -> list[str]:
    found = []
    for address in _ADDRESS.findall(" ".join(_texts(value)))[:_MOST]:
        with suppress(ValueError):
            found.append(read_mailbox(address).address)
    return found


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)
