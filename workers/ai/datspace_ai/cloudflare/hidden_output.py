"""Keeps extensions' secrets out of the Worker's log, whether printed, logged or in a traceback."""

import sys
from typing import Any, TextIO

from datspace_contract.registry.outside import Secrets


class _Hiding:
    def __init__(self, stream: TextIO, secrets: Secrets) -> None:
        self._stream, self._secrets = stream, secrets

    def write(self, text: str) -> int:
        self._stream.write(self._secrets.hidden_in(text))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def hide_in_output(secrets: Secrets) -> None:
    """Call it before logging is set up, as a handler keeps the stream that it finds."""
    sys.stdout, sys.stderr = _Hiding(sys.stdout, secrets), _Hiding(sys.stderr, secrets)
