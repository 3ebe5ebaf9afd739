"""Files other than pictures lose the place where they were made."""

import io
import struct
import zipfile

import pytest
from PIL import Image

from datspace_site.media.location import without_location
from support.caps import capped_call

HERE = b"+51.4778-000.0015/"
FRAMES, ROUTE = b"frames" * 9, b"GPS (Atlantis)"
XMP = b'<rdf:RDF><rdf:Description exif:GPSLatitude="Atlantis" dc:rights="Mine"/></rdf:RDF>'


def box(kind, *parts):
    body = b"".join(parts)
    return struct.pack(">I4s", 8 + len(body), kind) + body


def track(handler, offset, size):
    """One chunk of two samples."""
    tables = [
        box(b"stsc", struct.pack(">5I", 0, 1, 1, 2, 1)),
        box(b"stsz", struct.pack(">5I", 0, 0, 2, 1, size - 1)),
        box(b"stco", struct.pack(">3I", 0, 1, offset)),
    ]
    media = box(b"hdlr", bytes(8), handler), box(b"minf", box(b"stbl", *tables))
    return box(b"trak", box(b"mdia", *media))


def video(*in_moov, route=b"", handler=b"meta", after=b""):
    start = box(b"ftyp", b"qt  ") + box(b"mdat", FRAMES, route)
    tracks = track(b"vide", 20, len(FRAMES))
    tracks += track(handler, 20 + len(FRAMES), len(route)) if route else b""
    return start + box(b"moov", tracks, box(b"udta", box(b"\xa9nam", b"Mine")), *in_moov) + after


def photo():
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x8825] = {18: "Atlantis"}
    Image.new("RGB", (8, 8)).save(file, "JPEG", exif=exif, comment="Mine")
    return file.getvalue()


def published(project, name, data):
    return without_location(project.root, project.write(f"media/{name}", data)).read_bytes()


KEYS = box(b"keys", b"com.apple.quicktime.location.name")
VIDEOS = {
    "android": video(box(b"udta", box(b"\xa9xyz", HERE))),
    "iphone": video(box(b"meta", KEYS, box(b"ilst", box(b"\0\0\0\1", b"Atlantis")))),
    "itunes": video(box(b"udta", box(b"meta", bytes(4), box(b"ilst", box(b"\xa9xyz", b"+51.4"))))),
    "3gpp": video(box(b"udta", box(b"loci", b"Atlantis"))),
    "xmp": video(after=box(b"uuid", bytes(16), XMP)),
    "left by an editor": video(after=box(b"free", b"Atlantis")),
    "action camera": video(route=b"GPS5Atlantis"),
    "drone": video(route=ROUTE, handler=b"sbtl"),
    "cut short": video(box(b"udta", box(b"loci", b"Atlantis, lost")))[:-3],
}


@pytest.mark.parametrize("kind", VIDEOS)
def test_a_video_loses_its_place_and_no_frame_moves(project, kind):
    before = VIDEOS[kind]
    after = published(project, "a.MOV", before)
    assert b"Atlantis" not in after and b"51.4" not in after
    assert (len(after), after.index(FRAMES)) == (len(before), before.index(FRAMES))
    assert track(b"vide", 20, len(FRAMES)) in after and b"Mine" in after


def test_subtitles_stay(project):
    subtitled = video(route=b"Hello there", handler=b"sbtl")
    assert published(project, "a.mp4", subtitled) == subtitled


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jpg.XMP", b"\xef\xbb\xbf<?xml version='1.0'?>" + XMP),
        ("a.xml", b"<x:xmpmeta>" + XMP),
        ("a.webm", b"\x1a\x45\xdf\xa3 Mine LOCATION" + HERE),
        ("a.mp3", b"ID3 Mine location" + HERE),
        ("a.pdf", b"%PDF-1.4 stream\n" + photo()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_lose_their_place(project, name, data):
    after = published(project, name, data)
    assert b"Atlantis" not in after and b"51.4" not in after
    assert b"Mine" in after and len(after) == len(data)


def test_a_photo_in_an_archive_loses_its_place(project):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("words.xml", "Atlantis")
        archive.writestr("media/a.jpg", photo())
    with zipfile.ZipFile(io.BytesIO(published(project, "a.docx", packed.getvalue()))) as archive:
        assert archive.read("words.xml") == b"Atlantis"
        assert archive.read("media/a.jpg") == published(project, "a.jpg", photo()) != photo()


def test_files_that_are_odd_are_quick(project):
    nested = b""
    for _ in range(2_000):
        nested = box(b"trak", nested)
    for name, data in (("a.mp4", video(nested)), ("a.xmp", b"<rdf:RDF>" + b"<a:City>" * 50_000)):
        assert len(capped_call(published, project, name, data)) == len(data)
    with (huge := project.write("media/b.mp4", video())).open("ab") as file:
        file.truncate(2**31)
    assert capped_call(without_location, project.root, huge) == huge
    huge.unlink()
