"""Takes out of a picture, a video or a file that holds them the place where it was made.

Saving a picture again would cost it quality, and Pillow cannot save HEIC or a camera's raw file.
But every format holds a place in the same three ways (Exif, XMP and IPTC), so those are found by
their own signatures and overwritten where they lie. No offset moves and no pixel changes.
"""

import base64
import io
import re
import shutil
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from datspace_site import cache
from datspace_site.media.video import blank_video

# Cloudflare's limit on one static asset.
MAX_FILE_BYTES = 25 * 2**20

_PNG = b"\x89PNG\r\n\x1a\n"
_PNG_METADATA = re.compile(rb"xml:|raw profile|exif:|gps", re.IGNORECASE)
# JPEG, PNG, GIF, WebP, TIFF and raw files, Photoshop, JPEG XL and 2000, HEIC, AVIF and CR3.
_PICTURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8|RIFF....WEBP|II[*UR]|MM\0\*|FUJIFILM|8BPS|\0\0\0\x0c(?:JXL|jP )"
    rb"|....ftyp(?:hei.|hev.|m[is]f1|avi[fs]|crx )",
    re.DOTALL,
)
_VIDEO = re.compile(rb"....ftyp|\0...(?:moov|mdat|wide|free|skip)", re.DOTALL)
# WebM, MP3 and FLAC, whose tags a converter copies from a phone's video.
_TAGGED = (b"\x1a\x45\xdf\xa3", b"ID3", b"fLaC")
_ZIP = b"PK\x03\x04"
# A PDF holds its JPEGs and its XMP as they are. The last two begin an XMP sidecar.
_OTHERS = (*_TAGGED, b"%PDF-", b"<?xpacket", b"<x:xmpmeta")
_TIFF = re.compile(rb"II[*U]\0|IIR[OS]|MM\0\*")
_GPS, _EXIF, _MAKER_NOTE = 0x8825, 0x8769, 0x927C
_BYTES_OF_TYPE = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4}
_XMP = re.compile(rb"<rdf:RDF.*?(?:</rdf:RDF>|\Z)", re.DOTALL)
_PLACE = rb"[\w-]+:(?:GPS\w*|\w*L(?:at|ongt?)itude|City|State|Country\w*|(?:Sub)?Location\w*)"
_XMP_PLACE = re.compile(
    rb"""\s%s\s*=\s*(?:"[^"]*"|'[^']*')|<%s\b[^<>]*/>|<(%s)\b.*?(?:</\1>|\Z)""" % ((_PLACE,) * 3),
    re.DOTALL | re.IGNORECASE,
)
_IPTC_START = re.compile(
    rb"\x1c(?:\x02\0\0\x02\0.|\x01\x5a\0\x03)|(?<=8BIM\x04\x04\0\0....)", re.DOTALL
)
_IPTC_PLACES = {26, 27, 90, 92, 95, 100, 101}
# ISO 6709, in such tags and in the film that a phone appends to a motion photo.
_COORDINATES = re.compile(rb"[+-]\d\d\.\d{3,}[+-]\d{3}\.\d{3,}(?:[+-][\d.]+)?/")
# JPEG XL's compressed metadata, and the GPS directory of Canon's CR3.
_WHOLE_BOX = re.compile(rb"brob(?:Exif|xml )|CMT4II")
_EMBEDDED = re.compile(rb"(data:image/[\w+]+;base64,)((?:[\w+/=\s]|&#1[03];)+)")


def without_location(root: Path, file: Path) -> Path:
    """The file to publish for `file`: itself, or a copy in the cache if it tells of a place."""
    with file.open("rb") as opened:
        head = opened.read(16)
    # The build refuses a file past the limit, which may be too large to read.
    if file.stat().st_size > MAX_FILE_BYTES:
        return file
    if not (_may_hold_place(head, file.name) or head.startswith(_ZIP)):
        return file
    key = cache.key_of(cache.digest_of(root, file), file.suffix)
    copy = cache.folder(root, "pictures") / key
    is_clean = copy.with_suffix(".clean")
    if is_clean.exists():
        return file
    if copy.exists():
        return copy
    data = file.read_bytes()
    scrubbed = _scrub_zip(data) if head.startswith(_ZIP) else scrub(data, file.name)
    if scrubbed == data:
        cache.write(is_clean, b"")
        return file
    return cache.write(copy, scrubbed)


def _may_hold_place(head: bytes, name: str) -> bool:
    is_known = _PICTURE.match(head) or _VIDEO.match(head) or head.startswith(_OTHERS)
    return bool(is_known) or name.lower().endswith((".svg", ".xmp"))


def scrub(original: bytes, name: str = "") -> bytes:
    if original.startswith(_PNG):
        return _scrub_png(original)
    if name.lower().endswith(".svg"):
        return _scrub_svg(original)
    if _VIDEO.match(original) and b"moov" in original and not _PICTURE.match(original):
        blank_video(video := bytearray(original))
        original = bytes(video)
    return _overwrite(original, is_tiff=name.lower().endswith((".tif", ".tiff")))


def _overwrite(original: bytes, *, is_tiff: bool = False) -> bytes:
    data = bytearray(original)
    for header in _TIFF.finditer(original):
        with suppress(struct.error):  # Pixels that look like a header, or Exif cut short.
            _blank_exif(data, header.start(), is_raw=not (header.start() or is_tiff))
    for packet in _XMP.finditer(original):
        for place in _XMP_PLACE.finditer(original, *packet.span()):
            _fill(data, place.start(), len(place[0]), b" ")
    if b"8BIM\x04\x04" in original or _TIFF.match(original):
        for start in _IPTC_START.finditer(original):
            _blank_iptc(data, start.start())
    if b"moov" in original or original.startswith(_TAGGED):
        for place in _COORDINATES.finditer(original):
            data[place.start() : place.end()] = re.sub(rb"\d", b"0", place[0])
    if original[4:12].startswith((b"JXL", b"ftypcrx")):
        for box in _WHOLE_BOX.finditer(original):
            size = int.from_bytes(original[box.start() - 4 : box.start()]) or len(original)
            _fill(data, box.start(), size - 4)
            data[box.start() : box.start() + 4] = b"free"
    return bytes(data)


def _fill(data: bytearray, start: int, size: int, byte: bytes = b"\0") -> None:
    data[start : start + size] = byte * len(data[start : start + size])


def _blank_exif(data: bytearray, base: int, *, is_raw: bool) -> None:
    """Exif is a TIFF structure: directories of 12-byte entries, with offsets from `base`."""
    order = "<" if data[base] == ord("I") else ">"

    def number(form: str, at: int) -> int:
        return int(struct.unpack_from(order + form, data, at)[0])

    def entries(directory: int) -> Iterator[tuple[int, int, int]]:
        """The tag of each, and where its value starts and how long it is."""
        for index in range(number("H", directory)):
            at = directory + 2 + 12 * index
            tag, kind, count, offset = struct.unpack_from(order + "HHII", data, at)
            if 1 <= kind <= 13:
                size = count * _BYTES_OF_TYPE.get(kind, 1)
                yield tag, base + offset if size > 4 else at + 8, size

    directory, seen = base + number("I", base + 4), {base}
    while directory not in seen:  # A TIFF file has one for each page.
        seen.add(directory)
        for tag, value, size in entries(directory):
            if tag not in (_GPS, _EXIF) or size != 4:
                continue
            inner = base + number("I", value)
            for inner_tag, start, length in list(entries(inner)):
                # Some cameras name the town in their maker's note. A raw file needs its own.
                if tag == _GPS or (inner_tag == _MAKER_NOTE and not is_raw):
                    _fill(data, start, length)
            if tag == _GPS:
                _fill(data, inner, 2 + 12 * number("H", inner))
        directory = base + number("I", directory + 2 + 12 * number("H", directory))


def _blank_iptc(data: bytearray, at: int) -> None:
    while data[at : at + 1] == b"\x1c" and at + 5 <= len(data):
        record, dataset, size = struct.unpack_from(">BBH", data, at + 1)
        if record == 2 and dataset in _IPTC_PLACES:
            _fill(data, at + 5, size, b" ")
        at += 5 + size


def _scrub_png(picture: bytes) -> bytes:
    """Chunks have checksums. Text may be compressed, so a chunk of metadata in text goes whole."""
    parts, at = [_PNG], len(_PNG)
    while at + 12 <= len(picture):
        size, kind = struct.unpack_from(">I4s", picture, at)
        chunk = picture[at : at + 12 + size]
        at += len(chunk)
        body = chunk[8:-4]
        if kind.lower() == b"exif":
            body = kind + _overwrite(body)
            parts.append(chunk[:4] + body + zlib.crc32(body).to_bytes(4))
        elif not (kind in (b"tEXt", b"zTXt", b"iTXt") and _PNG_METADATA.match(body)):
            parts.append(chunk)
    return b"".join([*parts, picture[at:]])


def _scrub_zip(original: bytes) -> bytes:
    """Office documents and e-books are ZIP archives too. One with no place is not packed again."""
    # Damaged, locked or packed in a way that is not known: such an archive goes as it is.
    unreadable = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
    with suppress(*unreadable), zipfile.ZipFile(io.BytesIO(original)) as archive:
        scrubbed = {}
        for member in archive.infolist():
            with archive.open(member) as opened:
                if _may_hold_place(head := opened.read(16), member.filename):
                    data = head + opened.read(2 * MAX_FILE_BYTES)
                    if not opened.read(1) and (clean := scrub(data, member.filename)) != data:
                        scrubbed[member] = clean
        if scrubbed:
            with zipfile.ZipFile(packed := io.BytesIO(), "w") as copy:
                for member in archive.infolist():
                    source = scrubbed.get(member)
                    old = io.BytesIO(source) if source else archive.open(member)
                    with old, copy.open(member, "w") as new:
                        shutil.copyfileobj(old, new)
            return packed.getvalue()
    return original


def _scrub_svg(drawing: bytes) -> bytes:
    def embedded(found: re.Match[bytes]) -> bytes:
        with suppress(ValueError):
            picture = base64.b64decode(re.sub(rb"&#1[03];", b"", found[2]))
            if (scrubbed := scrub(picture)) != picture:
                return found[1] + base64.b64encode(scrubbed)
        return found[0]

    return _overwrite(_EMBEDDED.sub(embedded, drawing))
