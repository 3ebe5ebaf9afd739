"""A document's dates: the keys that hold them, and the zone that the old site read them in."""

import datetime
import re
from contextlib import suppress
from zoneinfo import ZoneInfo

from datspace_contract.content.dates import start_of
from datspace_importer.reading import stated, values
from datspace_importer.reading.model import Document
from datspace_importer.reading.source import Source
from datspace_site.loading.dates import read_date

_DATE_WORD = re.compile(r"date|time|day|added|posted|creat|written|publi|releas|when|issued", re.I)
_OTHER_DATE = re.compile(
    r"updat|mod|edit|chang|revis|review|last|expir|unpub|until|due|dead|birth|(?<![a-z])end|End"
)


def zone_named(source: Source, name: str) -> datetime.tzinfo:
    try:
        return ZoneInfo(name) if name else datetime.UTC
    except (KeyError, ValueError, OSError):
        source.ask("the settings", f"name the unknown time zone {name}; times were read as UTC")
        return datetime.UTC


def shown_in(zone: datetime.tzinfo, date: str) -> str:
    """The same moment by the clocks of a zone, for a generator that shows all its dates so."""
    with suppress(OverflowError):
        return start_of(date).astimezone(zone).isoformat()
    return date


def guess_date(document: Document, *, month_first: bool = False) -> str | None:
    """The date under a key that no generator knows, if it plainly is the date."""
    source, front = document.body.source, document.front
    found: dict[str, str] = {}
    for key in stated.unused_keys(front):
        if _DATE_WORD.search(key) and not _OTHER_DATE.search(key[0].lower() + key[1:]):
            with suppress(ValueError):
                said = values.text(stated.bare(front), key)
                found[key] = read_date(said, month_first=month_first, zone=source.zone)
    names = " and ".join(f"`{key}`" for key in found)
    if len({date[:10] for date in found.values()}) > 1:
        source.ask(document.file, f"{names} could each be its date; write one as `date`")
        return None
    for key in found:
        stated.use(values.get(front, key))
    if found:
        source.note(document.file, f"has its date from {names}")
    return max(found.values(), key=len, default=None)
