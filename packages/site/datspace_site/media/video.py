"""Takes out of an MP4 or MOV file the boxes that may say where it was made.

Each maker has boxes of its own for that, so what is not known to be harmless goes. A box that goes
becomes an empty `free` box of the same size, so no offset moves and no frame changes.
"""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

# What stays, in each box that is looked into.
_KEPT = {
    b"file": rb"ftyp|moov|mdat|moof|mfra|s[is]dx|ssix|styp|pdin",
    b"moov": rb"mvhd|trak|mvex|iods|pssh|cmov|udta|meta",
    b"trak": rb"(?!free|skip)....",
    b"udta": rb"meta|name|titl|auth|cprt|chpl|kind|tagc|\xa9(?:nam|ART|aut|cpy|day|mak|mod|swr)",
    b"meta": rb"hdlr|ilst",
    b"ilst": rb"(?!\xa9xyz)....",
}
_PLAYED = (b"vide", b"soun", b"auxv", b"pict", b"tmcd")
_CAPTIONS = (b"text", b"sbtl", b"subt", b"clcp", b"subp")
# Drones and dashcams write their position as subtitles.
_POSITION = re.compile(rb"GPS ?[(:]|latitude ?:|\$G[PN](?:RMC|GGA)", re.IGNORECASE)


class Box(NamedTuple):
    kind: bytes
    start: int
    body: int
    end: int


def blank_video(data: bytearray) -> None:
    _blank_in(data, Box(b"file", 0, 0, len(data)))


def _blank_in(data: bytearray, parent: Box, depth: int = 0) -> None:
    for box in _boxes(data, parent):
        # Apple's and Android's keys: the position, its accuracy and the name of the place.
        has_keys = box.kind == b"meta" and _find(data, box, b"keys")
        is_kept = re.fullmatch(_KEPT[parent.kind], box.kind, re.DOTALL) and depth < len(_KEPT)
        if has_keys or not is_kept or (box.kind == b"trak" and _blank_track(data, box)):
            data[box.start + 4 : box.start + 8] = b"free"
            data[box.body : box.end] = bytes(box.end - box.body)
        elif box.kind in _KEPT:
            _blank_in(data, box, depth + 1)


def _boxes(data: bytearray, parent: Box) -> Iterator[Box]:
    at = parent.body
    # In MP4 a version comes first, and in MOV it does not.
    if parent.kind == b"meta" and not any(data[at : at + 4]):
        at += 4
    while at + 8 <= parent.end:
        size, kind = struct.unpack_from(">I4s", data, at)
        body = at + 8
        if size == 1:
            size, body = int.from_bytes(data[body : body + 8]), body + 8
        end = min(at + size, parent.end) if size else parent.end
        if end < body:
            return
        yield Box(kind, at, body, end)
        at = end


def _find(data: bytearray, box: Box | None, *kinds: bytes) -> Box | None:
    for kind in kinds:
        box = box and next((each for each in _boxes(data, box) if each.kind == kind), None)
    return box


def _blank_track(data: bytearray, track: Box) -> bool:
    """Zeroes the samples of a track of data, such as an action camera's route. True if it did."""
    handler = _find(data, track, b"mdia", b"hdlr")
    kind = bytes(data[handler.body + 8 : handler.body + 12]) if handler else b""
    chunks: list[slice] = []
    if kind not in _PLAYED:
        with suppress(struct.error):  # A table that is cut short.
            chunks.extend(_chunks(data, _find(data, track, b"mdia", b"minf", b"stbl")))
    if kind in _CAPTIONS and not any(_POSITION.search(data[chunk]) for chunk in chunks):
        return False
    for chunk in chunks:
        data[chunk] = bytes(len(data[chunk]))
    return bool(chunks)


def _chunks(data: bytearray, tables: Box | None) -> Iterator[slice]:
    """Where a track's samples lie: each chunk has an offset, and a run of samples with sizes."""

    def rows(kind: bytes, form: str, skip: int = 8) -> list[tuple[int, ...]]:
        box = _find(data, tables, kind)
        return list(struct.iter_unpack(form, data[box.body + skip : box.end])) if box else []

    counts = {first: count for first, count, _ in rows(b"stsc", ">3I")}
    one_size, _, *sizes = [size for (size,) in rows(b"stsz", ">I", 4)] + [0, 0]
    count = sample = done = 0
    for number, (offset,) in enumerate(rows(b"stco", ">I") or rows(b"co64", ">Q"), 1):
        count = counts.get(number, count)
        size = one_size * count or sum(sizes[sample : sample + count])
        sample, done = sample + count, done + size
        if done > len(data):
            return
        yield slice(offset, offset + size)
