"""Which works are on the dial, and where. Frequencies here are whole tenths of a megahertz."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from zlib import crc32

from datspace_contract.content.work import HIGHEST_FREQUENCY, LOWEST_FREQUENCY
from datspace_site.loading.front_matter import EntryFile
from datspace_site.loading.reading import Reader

MIN_GAP_TENTHS = 32
_LOWEST, _HIGHEST = round(LOWEST_FREQUENCY * 10), round(HIGHEST_FREQUENCY * 10)
# Far enough from the end that the tuner opens on static, and near enough for seven to fit.
_FIRST_PLACE = _LOWEST + 10


def place(reader: Reader, works: Sequence[EntryFile]) -> dict[Path, int]:
    """The stated frequencies, and in the room that they leave, featured and then recent works.

    Works arrive in order of date, and each takes a free place or that of the least wanted work.
    So a new work moves no other: it can only displace one.
    """
    listed = [file for file in works if not file.front.unlisted]
    stated = [(round(file.work.frequency * 10), file) for file in listed if file.work.frequency]
    stated.sort(key=lambda pair: pair[0])
    _check(reader, stated)
    places = _free_places(stated)
    held: dict[int, EntryFile] = {}
    for file in sorted(listed, key=lambda file: (file.date or "", file.slug)):
        if file.work.frequency or not file.work.is_live or not places:
            continue
        start = crc32(file.slug.encode()) % len(places)
        free = [tenths for tenths in places[start:] + places[:start] if tenths not in held]
        if free:
            held[free[0]] = file
            continue
        weakest = min(held, key=lambda tenths: _claim(held[tenths]))
        if _claim(file) > _claim(held[weakest]):
            held[weakest] = file
    return {file.path: tenths for tenths, file in [*stated, *held.items()]}


def _claim(file: EntryFile) -> tuple[bool, str, str]:
    return file.work.featured, file.date or "", file.slug


def _free_places(stated: list[tuple[int, EntryFile]]) -> list[int]:
    taken = {tenths for tenths, _ in stated}
    live = [tenths for tenths, file in stated if file.work.is_live]
    places: list[int] = []
    for tenths in range(_FIRST_PLACE, _HIGHEST + 1):
        is_clear = all(abs(tenths - other) >= MIN_GAP_TENTHS for other in [*live, *places])
        if is_clear and tenths not in taken:
            places.append(tenths)
    return places


def _check(reader: Reader, stated: list[tuple[int, EntryFile]]) -> None:
    for (low, below), (high, above) in pairwise(stated):
        if low == high:
            reader.report(above.path, f"frequency: {high / 10} is taken by {below.slug}")
    for (low, below), (high, above) in pairwise(pair for pair in stated if pair[1].work.is_live):
        if 0 < high - low < MIN_GAP_TENTHS:
            gap = f"at least {MIN_GAP_TENTHS / 10} MHz from {below.slug} ({low / 10})"
            reader.report(above.path, f"frequency: a live station must be {gap}; or leave it out")
