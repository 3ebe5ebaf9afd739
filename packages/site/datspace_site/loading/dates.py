"""Dates as people write them."""

import datetime
import re
from contextlib import suppress
from functools import cache

from dateutil import parser

from datspace_contract.core.errors import echo

_ISO_PART = re.compile(r"[0-9]{4}(-(0[1-9]|1[0-2]))?")
_ISO_DAY = re.compile(r"[12][0-9]{3}-[0-9]{2}-[0-9]{2}")
_YEAR_FIRST = re.compile(r"[0-9]{4}")
_YEAR = re.compile(r"(?<![0-9:+])[0-9]{4}(?![0-9:])|^[0-9]{8}")
_LONGEST = 60
# Two dates that differ in every part, to tell a part that was written from one that was not.
_FILLERS = datetime.datetime(1904, 1, 1), datetime.datetime(1908, 3, 3)


def read_date(value: object) -> str:
    """ISO 8601, as exact as it was written: `2025`, `2025-04`, `2025-04-02`, or that with a time
    and an offset. A time with no zone is UTC. Raises ValueError for what could be two dates."""
    text = str(value).strip()
    if _ISO_PART.fullmatch(text) and not text.startswith("0"):
        return text
    if _ISO_DAY.fullmatch(text):
        with suppress(ValueError):
            return datetime.date.fromisoformat(text).isoformat()
    if isinstance(value, bool) or len(text) > _LONGEST or not _YEAR.search(text):
        raise ValueError(
            f"must be a date with its whole year, such as 2025-04-02, not {echo(text)}"
        )
    first, second = (_parse(text, filler, day_first=False) for filler in _FILLERS)
    if first.year != second.year:
        raise _not_a_date(text)
    if first.month != second.month:
        return f"{first.year:04}"
    if first.day != second.day:
        return first.isoformat()[:7]
    if not _YEAR_FIRST.match(text):
        other = _parse(text, _FILLERS[0], day_first=True)
        if other != first:
            raise ValueError(
                f"{text} could be {first.date()} or {other.date()}; write one of those"
            )
    if first.time() == datetime.time() and not first.utcoffset():
        return first.date().isoformat()
    return first.replace(tzinfo=first.tzinfo or datetime.UTC).isoformat(timespec="seconds")


@cache
def start_of(date: str) -> datetime.datetime:
    """The first moment of a date that `read_date` gave."""
    moment = datetime.datetime.fromisoformat(date + "-01-01"[len(date) - len("2025") :])
    return moment.replace(tzinfo=moment.tzinfo or datetime.UTC)


def _parse(text: str, filler: datetime.datetime, *, day_first: bool) -> datetime.datetime:
    try:
        moment = parser.parse(text, default=filler, dayfirst=day_first, tzinfos=_offset)
        moment.isoformat()  # Raises for an offset of a day or more.
    except (ValueError, OverflowError):
        raise _not_a_date(text) from None
    return moment


def _offset(name: str | None, seconds: int | None) -> int:
    # A zone's name, such as CST, has many meanings, so it is passed over. The day stays.
    return seconds or 0


def _not_a_date(text: str) -> ValueError:
    return ValueError(f"must be a date such as 2025-04-02 or 2 April 2025, not {echo(text)}")
