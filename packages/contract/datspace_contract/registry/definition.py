"""What tools, routes and kinds share: each knows where it was written, to say so if it is wrong."""

import sys
from dataclasses import dataclass, field


def _caller() -> str:
    # Above this function is the dataclass's __init__, and above that whoever called it.
    frame = sys._getframe(2)
    return f"{frame.f_code.co_filename}:{frame.f_lineno}"


@dataclass(frozen=True, eq=False)
class Definition:
    defined_at: str = field(default_factory=_caller, kw_only=True, repr=False)

    def fault(self, message: str) -> "Misdefined":
        return Misdefined(f"{self.defined_at}: {message}")


class Misdefined(Exception):
    """A tool, route or kind cannot be served. The message starts with its file and line."""
