"""A CV's dates, which may give only a year or a month."""

import re
from datetime import datetime

_YEAR, _MONTH, _DAY = "%Y", "%Y-%m", "%Y-%m-%d"
# Each form, once its signs are spaces, and how much of a date it gives.
_FORMS = {
    "%Y": _YEAR,
    **dict.fromkeys(["%Y %m", "%m %Y", "%b %Y", "%B %Y", "%Y %b", "%Y %B"], _MONTH),
    **dict.fromkeys(["%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"], _DAY),
    **dict.fromkeys(["%d %m %Y", "%m %d %Y"], _DAY),
}
_TIME_OF_DAY = re.compile(r"[T ]\d\d?:\d\d.*")
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)\b")


def iso_date(written: str) -> str | None:
    """As 2024, 2024-03 or 2024-03-09. None for what is no date, or is two, as 03/09/2024 is."""
    text = _ORDINAL.sub("", _TIME_OF_DAY.sub("", written)).lower()
    text = re.sub(r"\bsept\b", "sep", " ".join(re.findall(r"\w+", text)))
    readings = set()
    for form, precision in _FORMS.items():
        try:
            date = datetime.strptime(text, form)
        except ValueError:
            continue
        # The years that JSON Resume's schema takes.
        if 1000 <= date.year < 3000:
            readings.add(date.strftime(precision))
    return readings.pop() if len(readings) == 1 else None


def year_of(written: str) -> str | None:
    """The year that "Spring 2019" names, if it names just one."""
    years = re.findall(r"\b[12][0-9]{3}\b", written)
    return years[0] if len(years) == 1 else None


def month_of(written: str) -> str:
    """As a CV shows it: Mar 2024, or 2024. What is no date stays as it is."""
    date = iso_date(written)
    if date is None or "-" not in date:
        return date or written
    return datetime.strptime(date[:7], _MONTH).strftime("%b %Y")
