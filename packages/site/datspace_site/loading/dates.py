"""Reads dates as people write them, in front matter and in the CV. The Worker has no dateutil."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, tzinfo

from datspace_contract.core.errors import echo

_ISO_PART = re.compile(r"[1-9][0-9]{3}(-(0[1-9]|1[0-2]))?")
_ISO_DAY = re.compile(r"[12][0-9]{3}-[0-9]{2}-[0-9]{2}")
_YEAR = re.compile(r"(?<![0-9:+])[0-9]{4}(?![0-9:])|^[0-9]{8}")
# A zone's name beside an offset. dateutil reads GMT+0100 as an hour west, where JavaScript and
# people mean east, and it refuses Go's +0100 CET.
_NAME_BY_OFFSET = re.compile(
    r"(?i:GMT|UTC)(?=[+-]\d)|(?<=:\d\d )[A-Z]{3,5}(?=[+-][\d:]+$)"
    r"|(?<=[+-]\d{4}) ([A-Z]{3,5}|\(.*\))$"
)
_LONGEST = 60
# Two dates that differ in every part, to tell a part that was written from one that was not.
_FILLERS = datetime(1904, 1, 1), datetime(1908, 3, 3)


def read_date(value: object, *, month_first: bool = False, zone: tzinfo = UTC) -> str:
    """ISO 8601, as exact as it was written: `2025`, `2025-04`, `2025-04-02`, or that with a time
    and an offset. A time with no zone is in `zone`.

    Raises ValueError for what is no date, or could be two and `month_first` does not settle it.
    """
    text = str(value).strip()
    # Nearly all are one of these two, and dateutil is slow.
    if _ISO_PART.fullmatch(text):
        return text
    if _ISO_DAY.fullmatch(text):
        with suppress(ValueError):
            return date.fromisoformat(text).isoformat()
    if len(text) > _LONGEST or not _YEAR.search(text):
        raise ValueError(
            f"must be a date with its whole year, such as 2025-04-02, not {echo(text)}"
        )
    first, second = (_parse(text, filler) for filler in _FILLERS)
    if first.year != second.year:
        raise _not_a_date(text)
    if first.month != second.month:
        return f"{first.year:04}"
    if first.day != second.day:
        return first.isoformat()[:7]
    is_settled = month_first or text[:4].isdigit()
    if not is_settled and (other := _parse(text, first, day_first=True)) != first:
        raise ValueError(f"{text} could be {first.date()} or {other.date()}; write one of those")
    if first.time() == time() and not first.utcoffset():
        return first.date().isoformat()
    return first.replace(tzinfo=first.tzinfo or zone).isoformat(timespec="seconds")


def _parse(text: str, filler: datetime, *, day_first: bool = False) -> datetime:
    from dateutil import parser

    signed = _NAME_BY_OFFSET.sub("", text)
    try:
        # A zone's name, such as CST, has many meanings, so it is passed over. The day stays.
        moment = parser.parse(
            signed, default=filler, dayfirst=day_first, tzinfos=lambda _, offset: offset
        )
        moment.isoformat()  # Raises for an offset of a day or more.
    except (ValueError, OverflowError):
        raise _not_a_date(text) from None
    return moment


def _not_a_date(text: str) -> ValueError:
    return ValueError(f"must be a date such as 2025-04-02 or 2 April 2025, not {echo(text)}")
