"""The bar clock. `static/clock.js` is its twin."""

import math
from datetime import datetime, timedelta

from datspace_contract.content.bundle import Clock


def bar_at(moment: datetime, clock: Clock) -> int:
    elapsed_ms = (moment - datetime.fromisoformat(clock.genesis)) / timedelta(milliseconds=1)
    return math.floor(elapsed_ms / (60_000 / clock.bpm * clock.beatsPerBar))
