"""The one error shape, `{code, message, fix}`."""

import difflib
import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from datspace_contract import API_VERSION

Code = Literal["invalid_input", "not_found", "rate_limited", "internal"]

_STATUS: dict[Code, int] = {
    "invalid_input": 400,
    "not_found": 404,
    "rate_limited": 429,
    "internal": 500,
}
_MAX_ECHO = 40


class Problem(Exception):
    """A refusal, raised where it is known and rendered once by each surface."""

    def __init__(
        self,
        code: Code,
        message: str,
        fix: str,
        *,
        status: int | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.code, self.message, self.fix = code, message, fix
        self.status = status or _STATUS[code]
        self.headers = dict(headers or {})

    def envelope(self) -> dict[str, Any]:
        error = {"code": self.code, "message": self.message, "fix": self.fix}
        return {"apiVersion": API_VERSION, "error": error}


def unavailable(message: str, fix: str) -> Problem:
    """A part of the network is missing or down; the caller did nothing wrong."""
    return Problem("internal", message, fix, status=503)


def unexpected() -> Problem:
    return Problem("internal", "The server failed unexpectedly.", "Try again in a few seconds.")


def echo(text: str) -> str:
    """A short, escaped piece of the caller's input, safe to put in a message."""
    quoted = json.dumps(text[:_MAX_ECHO])[1:-1]
    if len(text) > _MAX_ECHO or len(quoted) > _MAX_ECHO:
        return f'"{quoted[:_MAX_ECHO]}..."'
    return f'"{quoted}"'


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` was most likely meant to be."""
    word, choices = word[:_MAX_ECHO].lower(), list(choices)
    close = difflib.get_close_matches(word, choices, n=1)
    partial = (choice for choice in choices if word and (word in choice or choice in word))
    return close[0] if close else next(partial, None)
