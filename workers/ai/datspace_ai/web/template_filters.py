"""How the Worker's templates write times, numbers and JSON."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from datspace_ai.ports import Clock
from datspace_ai.web.http import indented
from datspace_contract.hosting.labels import Labels

_ENGLISH = Labels()
_DAY, _HOUR, _MINUTE = 86_400, 3600, 60


def filters(clock: Clock, labels: Labels) -> dict[str, Callable[..., Any]]:
    return {
        "relative": lambda at: relative(
            datetime.fromisoformat(at).timestamp() - clock.now(), labels
        ),
        "utc": utc,
        "grouped": labels.grouped,
        "day": labels.day,
        "counted": counted,
        "indented": indented,
        "byte_size": byte_size,
    }


def utc(at: str) -> str:
    return f"{at[:10]} {at[11:16]} UTC"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def byte_size(count: int) -> str:
    for unit, size in {"GB": 10**9, "MB": 10**6, "kB": 10**3}.items():
        if count >= size:
            return f"{count / size:.1f} {unit}"
    return counted(count, "byte")


def relative(seconds: float, labels: Labels = _ENGLISH) -> str:
    """Such as "3 hours ago" or "in 30 days", which hold in any time zone."""
    # Only the console, which is in English, shows a time to come.
    for unit, length in {"day": _DAY, "hour": _HOUR, "minute": _MINUTE}.items():
        if seconds >= length:
            return f"in {counted(round(seconds / length), unit)}"
    ngettext, ago = labels.ngettext, -seconds
    if ago >= _DAY:
        return ngettext("%(num)s day ago", "%(num)s days ago", round(ago / _DAY))
    if ago >= _HOUR:
        return ngettext("%(num)s hour ago", "%(num)s hours ago", round(ago / _HOUR))
    if ago >= _MINUTE:
        return ngettext("%(num)s minute ago", "%(num)s minutes ago", round(ago / _MINUTE))
    return "in under a minute" if seconds > 1 else labels.gettext("just now")
