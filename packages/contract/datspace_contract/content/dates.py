"""Reads dates as people write them: in front matter, in a file's name and in the CV."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time
from functools import cache

from datspace_contract.core.errors import echo

_LONGEST = 60
_ISO = re.compile(r"[0-9]{4}(-[0-9]{2}-[0-9]{2}|[0-9]{4})")
_YEAR, _MONTH, _DAY = len("2025"), len("2025-04"), len("2025-04-02")
# Each form, once its signs are spaces, and how much of an ISO date it gives.
_FORMS = {
    "%Y": _YEAR,
    **dict.fromkeys(["%Y %m", "%m %Y", "%b %Y", "%B %Y", "%Y %b", "%Y %B"], _MONTH),
    **dict.fromkeys(["%Y %m %d", "%Y %b %d", "%Y %B %d", "%m %d %Y", "%d %m %Y"], _DAY),
    **dict.fromkeys(["%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"], _DAY),
}
_SAYS_NOTHING = re.compile(
    r"(?<=\d)(st|nd|rd|th)\b|\b(at|of|on|(mon|tue|wed|thu|fri|sat|sun)[a-z]*)\b"
)
# A zone's name, such as CST, has many meanings, so it is passed over. The day stays.
_TIME = re.compile(
    r"(?:(?<=\d)[Tt]|\b)(?P<hour>\d\d?)(?=[:h]\d| ?[AaPp]\.?[Mm]\b)"
    r"(?:[:h](?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:[.,]\d+)?)?)?"
    r"(?: ?(?P<half>[AaPp])\.?[Mm]\b)?(?: *(?:[A-Z]{1,5}|z|utc|gmt)\b(?! \d\d?\b))?"
    r"(?: *(?P<sign>[+-])(?P<offset>\d\d?(?::?\d\d)?)\b)?(?: *[A-Z]{3,5}$| *\(.*\))?"
)
_DATED_NAME = re.compile(r"([0-9]{4}-[0-9]{1,2}-[0-9]{1,2})[-_ ](.+)")


def read_date(value: object, *, month_first: bool = False) -> str:
    """ISO 8601, as exact as it was written: `2025`, `2025-04`, `2025-04-02`, or that with a time
    and an offset. A time with no zone is UTC.

    Raises ValueError for what is no date, or could be two and `month_first` does not settle it.
    """
    text = str(value).strip()
    if _ISO.match(text):
        with suppress(ValueError):
            return _iso(datetime.fromisoformat(text))
    if len(text) > _LONGEST or not re.search("[0-9]{4}", text):
        raise ValueError(
            f"must be a date with its whole year, such as 2025-04-02, not {echo(text)}"
        )
    clock = _TIME.search(text)
    days = _readings(_TIME.sub(" ", text, count=1))
    if len(days) > 1 and not month_first:
        raise ValueError(f"{text} could be {days[0]} or {days[1]}; write one of those")
    if days and not (clock and len(days[0]) == _DAY):
        return days[0]
    if days and clock:
        with suppress(ValueError):
            return _iso(datetime.fromisoformat(f"{days[0]}T{_iso_time(clock)}"))
    raise ValueError(f"must be a date such as 2025-04-02 or 2 April 2025, not {echo(text)}")


def split_dated(name: str) -> tuple[str | None, str]:
    """The date and the rest of a name like `2025-04-02-locks`."""
    if found := _DATED_NAME.fullmatch(name):
        with suppress(ValueError):
            return read_date(found[1]), found[2]
    return None, name


@cache
def start_of(date: str | None) -> datetime:
    """The first moment of a date that `read_date` gave. No date is older than any."""
    date = date or "0001"
    moment = datetime.fromisoformat(date + "-01-01"[len(date) - _YEAR :])
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _readings(text: str) -> list[str]:
    """Each year, month or day that a text with no time can mean; of two, month first is first."""
    words = re.findall(r"\d+|[^\W\d]+", _SAYS_NOTHING.sub("", text.lower()))
    spaced = " ".join("sep" if word == "sept" else word for word in words)
    readings = []
    for form, length in _FORMS.items():
        if form.count("%") == len(words):
            with suppress(ValueError):
                readings.append(datetime.strptime(spaced, form).isoformat()[:length])
    return list(dict.fromkeys(readings))


def _iso_time(clock: re.Match[str]) -> str:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] in "Pp" else 0)
    digits = (clock["offset"] or "00").replace(":", "")
    offset = digits.zfill(2 if len(digits) <= 2 else 4)
    return f"{time(hour, minute, second)}{clock['sign'] or '+'}{offset}"


def _iso(moment: datetime) -> str:
    if moment.time() == time() and not moment.utcoffset():
        return moment.date().isoformat()
    return moment.replace(tzinfo=moment.tzinfo or UTC).isoformat(timespec="seconds")
