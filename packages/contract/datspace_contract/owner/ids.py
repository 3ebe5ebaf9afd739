"""The kinds of id that can be given by their first characters."""

from dataclasses import dataclass
from typing import Literal

IdKind = Literal["message", "session", "token", "receipt", "trace", "review"]
MIN_START = 4
MOST_MATCHES = 5


@dataclass(frozen=True)
class IdForm:
    prefix: str
    # After the prefix.
    length: int


FORMS: dict[IdKind, IdForm] = {
    "message": IdForm("", 36),
    "token": IdForm("tok_", 16),
    "session": IdForm("ses_", 12),
    "receipt": IdForm("inv_", 32),
    "trace": IdForm("", 32),
    "review": IdForm("rev_", 16),
}
