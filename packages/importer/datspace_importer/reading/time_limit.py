"""Stops an import at a file that takes far longer to read than any text of its size.

Markup is read by patterns, some of them the old site's own, and a strange file can make one crawl.
"""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from datspace_importer.errors import Unreadable

# Of the processor's time, so that a busy machine makes no difference.
_SECONDS = 0.8
_SECONDS_A_LETTER = 5e-6
_RST_SLOWNESS = 20
_HAS_TIMER = hasattr(signal, "setitimer")  # Windows has none.


@contextmanager
def time_limit(file: str, length: int) -> Iterator[None]:
    def give_up(*_: object) -> NoReturn:
        raise Unreadable(file, "its markup is too tangled. Mend it, or move it away.")

    length *= _RST_SLOWNESS if file.lower().endswith(".rst") else 1
    if _HAS_TIMER:
        signal.signal(signal.SIGVTALRM, give_up)
    with timed(_SECONDS + length * _SECONDS_A_LETTER):
        try:
            yield
        except RecursionError:
            give_up()


@contextmanager
def timed(seconds: float) -> Iterator[None]:
    """Sets the processor's timer for a block. With 0, the block's time does not count."""
    if not _HAS_TIMER:
        yield
        return
    left, _ = signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, left)
