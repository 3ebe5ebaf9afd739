"""Dates in ISO 8601, as exact as they were written. The build's `read_date` reads other forms."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache

_DATED_NAME = re.compile(r"([0-9]{4}-[0-9]{1,2}-[0-9]{1,2})[-_ ](.+)")


def split_dated(name: str) -> tuple[str | None, str]:
    """The date and the rest of a name like `2025-04-02-locks`."""
    if found := _DATED_NAME.fullmatch(name):
        with suppress(ValueError):
            return datetime.strptime(found[1], "%Y-%m-%d").date().isoformat(), found[2]
    return None, name


@cache
def start_of(date: str | None) -> datetime:
    """The first moment of a year, a month, a day or a time. No date is older than any."""
    date = date or "0001"
    moment = datetime.fromisoformat(date + "-01-01"[len(date) - len("2025") :])
    return moment.replace(tzinfo=moment.tzinfo or UTC)
