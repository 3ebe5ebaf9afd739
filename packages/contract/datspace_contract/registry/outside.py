"""What an extension calls another service with: its own secrets, and `Fetch`."""

import json
import logging
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import isawaitable
from typing import Any, Protocol
from urllib.parse import quote, quote_plus

from pydantic_core import from_json

from datspace_contract.core.errors import Problem, unavailable, unexpected
from datspace_contract.core.remote import plain

# A shorter one would turn up in replies by chance.
SHORTEST_SECRET = 8
HOW_TO_SET = "Put it in the environment or in secrets.env, then deploy or restart datspace dev."


@dataclass(frozen=True)
class Fetched:
    status: int
    text: str

    def json(self) -> Any:
        return from_json(self.text)


class Fetch(Protocol):
    async def __call__(
        self,
        url: str,
        *,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        body: str | None = None,
    ) -> Fetched:
        """Follows no redirect, which could take a secret elsewhere. Raises a 503 for no answer."""


class Secrets:
    """The secrets that one extension has declared, by name."""

    def __init__(self, read: Callable[[str], str | None], names: Sequence[str]) -> None:
        self._read, self._names = read, names

    def __getitem__(self, name: str) -> str:
        if name not in self._names:
            raise LookupError(f"{name} is not among this extension's `secrets`")
        if fault := self.fault_of(name):
            raise unavailable(f"The secret {name} {fault}.", f"For the owner: {HOW_TO_SET}")
        return self._value(name)

    def fault_of(self, name: str) -> str | None:
        if not (value := self._value(name)):
            return "is not set"
        return f"has under {SHORTEST_SECRET} characters" if len(value) < SHORTEST_SECRET else None

    def hidden_in(self, text: str) -> str:
        """With a name in place of each value, be it plain or as a URL, JSON or Python writes it."""
        for name in self._names:
            if not self.fault_of(name):
                value = self._value(name)
                escaped = json.dumps(value)[1:-1], repr(value)[1:-1], repr(value.encode())[2:-1]
                encoded = quote(value), quote(value, ""), quote_plus(value)
                for form in (value, *escaped, *encoded, b64encode(value.encode()).decode()):
                    text = text.replace(form, f"[{name}]")
        return text

    async def guard(self, run: Callable[[], Any]) -> Any:
        """Runs a tool or a handler. A result or refusal that holds a secret becomes a 500."""
        try:
            result = run()
            result = await result if isawaitable(result) else result
        except Problem as problem:
            self._refuse_if_shown(vars(problem))
            raise
        self._refuse_if_shown(plain(result))
        return result

    def _refuse_if_shown(self, answer: object) -> None:
        if self.hidden_in(text := repr(answer)) != text:
            logging.error(f"An answer was withheld, as it held one of {', '.join(self._names)}.")
            raise unexpected() from None

    def _value(self, name: str) -> str:
        return str(self._read(name) or "").strip()
