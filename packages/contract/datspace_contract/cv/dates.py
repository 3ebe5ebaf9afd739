"""A CV's dates, which may give only a year or a month."""

import re

from datspace_contract.content.dates import read_date, start_of

_TIME_OF_DAY = re.compile(r"[T ]\d\d?:\d\d.*")


def iso_date(written: str) -> str | None:
    """As 2024, 2024-03 or 2024-03-09. None for what is no date, or is two, as 03/09/2024 is."""
    try:
        date = read_date(_TIME_OF_DAY.sub("", written)).partition("T")[0]
    except ValueError:
        return None
    # The years that JSON Resume's schema takes.
    return date if date[0] in "12" else None


def year_of(written: str) -> str | None:
    """The year that "Spring 2019" names, if it names just one."""
    years = re.findall(r"\b[12][0-9]{3}\b", written)
    return years[0] if len(years) == 1 else None


def month_of(written: str) -> str:
    """As a CV shows it: Mar 2024, or 2024. What is no date stays as it is."""
    date = iso_date(written)
    if date is None or "-" not in date:
        return date or written
    return start_of(date).strftime("%b %Y")
