"""Reads one of the export's CSV files, as LinkedIn wrote it or a spreadsheet saved it again."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from datspace_contract.core.errors import echo
from datspace_importer.errors import Unreadable
from datspace_site.loading.dates import read_date

_AS_DOWNLOADED = "Import the zip as LinkedIn sent it"
# Colour codes, controls, and the fence that an assistant puts around a table.
_NOISE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]|^```\w*\r?$", re.M)
_NUMERIC_DAY = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)(?: 0?0:00(?::00)?)?")
# `Mar-21` and `21-Nov-19`. Opened once more, the first is saved as `21-Mar`.
_SHORT_YEAR = re.compile(r"((?:\d\d?[ -])?[a-z]{3,9})\.?[ '-]+(\d\d)|(\d\d)-([a-z]{3})", re.I)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
# A degree or a certificate may end in the future.
_YEARS_AHEAD = 10
# The profile's last columns, which a spreadsheet may trim.
_OFTEN_EMPTY = 3


@dataclass(frozen=True)
class Row:
    file: str
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(_folded(column), "")

    def date(self, column: str, *, has_day: bool = False) -> str:
        """As ISO 8601. One that cannot be read stops the import, or a past job would be current."""
        if self[column].lower() in ("", "present"):
            return ""
        try:
            return read_date(_as_written(self[column], has_day))[: 10 if has_day else 7]
        except ValueError:
            why = f"“{column}” is {echo(self[column])}, which is not one clear date"
            fix = f"{_AS_DOWNLOADED}, or write it as 2021-03 or 2021-03-09."
            raise Unreadable(f"{self.file}:{self.line}", f"{why}. {fix}") from None


def _as_written(text: str, has_day: bool) -> str:
    """Undoes what a spreadsheet does to a date."""
    if re.fullmatch(r"\d{5}", text):
        return (_SPREADSHEET_EPOCH + timedelta(int(text))).date().isoformat()
    if found := _SHORT_YEAR.fullmatch(text):
        return f"{found[1] or found[4]} {_whole_year(found[2] or found[3])}"
    if found := _NUMERIC_DAY.fullmatch(text):
        low, high = sorted(map(int, found.group(1, 2)))
        # A month became its first day, so the other number is the month.
        if low == 1 and high <= 12 and not has_day:
            return f"{_whole_year(found[3])}-{high:02}"
        return f"{found[1]}/{found[2]}/{_whole_year(found[3])}"
    return text


def _whole_year(digits: str) -> int:
    latest = date.today().year + _YEARS_AHEAD
    return int(digits) if len(digits) == 4 else latest - (latest - int(digits)) % 100


def read_table(file: str, data: bytes, columns: list[str]) -> list[Row]:
    """The rows below the first line that names `columns`. No message quotes a line."""
    try:
        text = unicodedata.normalize("NFC", _NOISE.sub("", data.decode("utf-8-sig")))
    except UnicodeDecodeError:
        # The same byte is ê to one spreadsheet and ę to another, so a name would be a guess.
        fix = f'{_AS_DOWNLOADED}, or save it as "CSV UTF-8".'
        raise Unreadable(file, f"its encoding is not UTF-8. {fix}") from None
    if not text.strip():
        return []
    wanted = set(map(_folded, columns))
    tables = []
    for delimiter in ",;\t|":
        lines = _lines(file, text, delimiter)
        for _, cells in lines:
            if wanted <= set(header := list(map(_folded, cells))):
                tables.append((header, list(lines)))
    if not tables:
        raise Unreadable(file, f"no line names the columns {', '.join(columns)}. {_AS_DOWNLOADED}.")
    # With one column, the right delimiter is one that splits no row.
    header, body = min(tables, key=lambda table: sum(any(c[len(table[0]) :]) for _, c in table[1]))
    for line, cells in body:
        extra = len(cells) - len(header)
        # Shifted, or run together by an open quote, the profile's private cells would be shown.
        is_shifted = file == "Profile.csv" and not -_OFTEN_EMPTY <= extra <= 0
        if is_shifted or any(cells[len(header) :]):
            why = f"it has too {'many' if extra > 0 else 'few'} cells"
            raise Unreadable(f"{file}:{line}", f"{why}. {_AS_DOWNLOADED}.")
    return [
        Row(file, line, dict(zip(header, cells, strict=False)))
        for line, cells in body
        if list(map(_folded, cells)) != header
    ]


def _lines(file: str, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(stripped := [cell.replace("\xa0", " ").strip() for cell in cells]):
                yield reader.line_num, stripped
    except csv.Error as error:
        raise Unreadable(f"{file}:{reader.line_num}", error) from None


def _folded(column: str) -> str:
    return re.sub(r"[\s_]", "", column).lower()
