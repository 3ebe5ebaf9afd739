"""Waiting for something that can only be asked about."""

import time
from collections.abc import Iterator


def attempts(seconds: float, pause: float) -> Iterator[None]:
    """For a loop that tries at once, and then after each pause until the time is up.

    for _ in attempts(60, pause=1):
        if is_ready():
            return
    raise Failure("It did not start.")
    """
    deadline = time.monotonic() + seconds
    yield
    while time.monotonic() < deadline:
        time.sleep(pause)
        yield
