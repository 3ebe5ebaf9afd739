"""Takes the first characters of an id for the whole."""

import re
from abc import ABC, abstractmethod
from typing import ClassVar

from datspace_contract.core.errors import Problem, echo
from datspace_contract.registry.routes import UNCLEAR_ID

MIN_START = 4
MOST_MATCHES = 5


class Ids(ABC):
    """A service that knows one kind of id. A handler's parameter `id: Annotated[str, TokenIds]`
    gets the whole id, and the trail names it."""

    noun: ClassVar[str]
    prefix: ClassVar[str] = ""
    # After the prefix.
    length: ClassVar[int]

    @abstractmethod
    async def starting(self, start: str) -> list[str]:
        """Up to MOST_MATCHES ids that start so."""

    async def whole(self, typed: str) -> str:
        """What starts no id is given back as it is, for the handler to refuse in its own words."""
        rest = typed.strip().lower().removeprefix(self.prefix)
        if not re.fullmatch("[0-9a-f-]+", rest):
            return typed
        if len(rest) >= self.length:
            return self.prefix + rest
        found = await self.starting(self.prefix + rest)
        if not found or typed in found:
            return typed
        if len(rest) < MIN_START:
            fix = f"Give at least {MIN_START} characters of the {self.noun}'s id."
            raise Problem("invalid_input", f"{echo(typed)} is too short.", fix, status=UNCLEAR_ID)
        if len(found) > 1:
            message = f"{echo(typed)} starts more than one {self.noun}'s id: {', '.join(found)}."
            raise Problem("invalid_input", message, "Give more of it.", status=UNCLEAR_ID)
        return found[0]
