"""A CV's dates, which may give only a year or a month."""

import datetime
import re

from datspace_contract.cv.profile import Job, Profile
from datspace_contract.cv.sections import DATE_KEYS, SECTIONS, texts_of
from datspace_site.labels.language import SiteLabels
from datspace_site.loading.dates import read_date

_TIME_OF_DAY = re.compile(r"[T ]\d\d?:\d\d.*")


def iso_date(written: str) -> str | None:
    """As 2024, 2024-03 or 2024-03-09. None for what is no date, or is two, as 03/09/2024 is."""
    text = re.sub(r"[^\w-]+", " ", _TIME_OF_DAY.sub("", written))
    try:
        date = read_date(text).partition("T")[0]
    except ValueError:
        return None
    # dateutil takes 2019-21 for a day of no month, which would leave the year alone.
    is_whole = len(re.findall(r"\d+", text)) <= len(date.split("-"))
    # The years that JSON Resume's schema takes.
    return date if is_whole and date[0] in "12" else None


def is_ahead(written: str | None) -> bool:
    date = written and (iso_date(written) or year_of(written))
    return (date or "") > str(datetime.date.today())


def is_current(job: Job) -> bool:
    """Whether it has begun, and has no end or one that is yet to come."""
    has_begun = bool(job.name and job.startDate) and not is_ahead(job.startDate)
    return has_begun and (not job.endDate or is_ahead(job.endDate))


def dates_in(profile: Profile) -> dict[str, str]:
    """Each clear date of the CV in ISO 8601, by how it is written."""
    data = profile.plain()
    records = [record for section in SECTIONS for record in data.get(section, [])]
    written = [text for record in records for text in texts_of(record, f"{DATE_KEYS} endDate")]
    return {text: date for text in written if (date := iso_date(text))}


def year_of(written: str) -> str | None:
    """The year that "Spring 2019" names, if it names just one."""
    years = re.findall(r"\b[12][0-9]{3}\b", written)
    return years[0] if len(years) == 1 else None


def month_of(written: str, labels: SiteLabels) -> str:
    """As a CV shows it: Mar 2024, or 2024. What is no date stays as it is."""
    date = iso_date(written)
    return labels.month(date) if date else written
