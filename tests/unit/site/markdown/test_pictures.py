import base64
import io
import shutil
import struct

import pytest
from PIL import Image, ImageCms, PngImagePlugin
from selectolax.lexbor import LexborHTMLParser

from datspace_site.markdown import pictures
from datspace_site.media.location import without_location

GPS, ORIENTATION = 0x8825, 0x0112
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
XMP = (
    b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF><rdf:Description exif:GPSLatitude="Atlantis"'
    b' dc:rights="Mine"><photoshop:City>Atlantis</photoshop:City></rdf:Description></rdf:RDF>'
    b"</x:xmpmeta>"
)


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def photo(format="JPEG", size=(64, 32), **options):
    """Red on the left as it is stored, and so at the top as it is seen."""
    image = Image.effect_noise(size, 30).convert("RGB")
    image.paste("red", (0, 0, size[0] // 2, size[1]))
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    exif[GPS] = {1: "N", 2: (51.0, 28.0, 40.0), 18: "Atlantis"}
    if format == "PNG":
        options["pnginfo"] = PngImagePlugin.PngInfo()
        options["pnginfo"].add_itxt("XML:com.adobe.xmp", XMP.decode(), zip=True)
    return saved(image, format, exif=exif.tobytes(), xmp=XMP, icc_profile=PROFILE, **options)


def shown(page):
    return LexborHTMLParser(page.html).css_first("img").attributes


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_a_picture_loses_its_place_and_nothing_else(project, format):
    file = project.write("media/misnamed.dat", photo(format))
    published = without_location(project.root, file)
    with Image.open(file) as before, Image.open(published) as after:
        assert before.getexif().get_ifd(GPS)
        assert not after.getexif().get_ifd(GPS)
        assert after.getexif().get(ORIENTATION) == before.getexif().get(ORIENTATION)
        assert after.tobytes() == before.tobytes()
        assert after.info["icc_profile"] == PROFILE
        assert "Atlantis" not in str(after.info)
    data = published.read_bytes()
    assert b"Atlantis" not in data
    assert struct.pack("<4I", 51, 1, 28, 1) not in data
    assert struct.pack(">4I", 51, 1, 28, 1) not in data


def test_a_place_is_found_wherever_a_jpeg_hides_it(project):
    iptc = b"\x1c\x02\x5a\0\x08Atlantis\x1c\x02\x74\0\x04Mine"
    block = b"Photoshop 3.0\08BIM\x04\x04\0\0" + len(iptc).to_bytes(4) + iptc
    segment = b"\xff\xed" + (len(block) + 2).to_bytes(2) + block
    data = b"\xff\xd8" + segment + photo()[2:] + photo() + b"moov\xa9xyz+51.4778-000.0015/"
    published = without_location(project.root, project.write("media/a.jpg", data)).read_bytes()
    assert b"Atlantis" not in published
    assert b"51.4778" not in published
    assert published.count(b"Mine") == 3


def test_a_photo_inside_an_svg_loses_its_place(project):
    svg = b'<svg viewBox="0 0 30 20"><image href="data:image/jpeg;base64,%s"/></svg>'
    project.write("posts/here/a.svg", svg % base64.b64encode(photo()))
    page = project.render("![a](a.svg)")
    inside = page.files["/posts/here/a.svg"].read_bytes().split(b",")[1].split(b'"')[0]
    assert b"Atlantis" not in base64.b64decode(inside)
    assert shown(page) == {"src": "/posts/here/a.svg", "alt": "a", "width": "30", "height": "20"}


def test_a_linked_picture_loses_its_place(project):
    project.write("posts/here/a.jpg", photo())
    assert b"Atlantis" not in project.render("[a](a.jpg)").files["/posts/here/a.jpg"].read_bytes()


def test_a_file_with_no_place_is_published_as_it_is(project):
    for data in (saved(Image.new("1", (9, 9)), "PNG"), b"Text " + XMP, b"", b"\xff\xd8\xffMM\0*"):
        file = project.write("media/a.png", data)
        assert without_location(project.root, file) == file


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_smaller_versions_are_upright_and_keep_their_profile(project, render, format):
    project.write("posts/here/a.pic", photo(format, size=(1200, 900)))
    page = render("Words\n\n![a](a.pic)")
    img = shown(page)
    assert (img["width"], img["height"], img["loading"]) == ("900", "1200", "lazy")
    versions = dict(reversed(each.split()) for each in img["srcset"].split(", "))
    assert list(versions) == ["400w", "800w", "900w"]
    assert img["src"] == versions["900w"]
    with Image.open(page.files[versions["400w"]]) as small:
        assert (small.size, dict(small.getexif())) == ((400, 533), {})
        assert small.getpixel((390, 10))[0] > 240 > small.getpixel((10, 520))[0]
        assert small.info["icc_profile"] == PROFILE


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA", "I;16", "CMYK", "F"])
def test_every_mode_of_colour_gives_a_picture(project, mode):
    project.write("media/a.tif", saved(Image.new(mode, (500, 50)), "TIFF"))
    page = project.render("![a](/media/a.tif)")
    with Image.open(page.files[shown(page)["src"]]) as picture:
        assert (picture.size, "A" in picture.mode) == ((500, 50), "A" in mode)


def test_an_animation_is_left_whole(project):
    frames = [Image.effect_noise((500, 50), 50 + n) for n in range(2)]
    project.write("static/a.gif", saved(frames[0], "GIF", save_all=True, append_images=frames[1:]))
    page = project.render("![a](/a.gif)")
    assert shown(page) == {"src": "/a.gif", "alt": "a", "width": "500", "height": "50"}


@pytest.mark.parametrize(("given", "size"), [("width=16", (16, 32)), ('height="8px"', (4, 8))])
def test_an_owners_size_is_kept(project, given, size):
    project.write("media/a.jpg", photo())
    img = shown(project.render(f'<img src="../media/a.jpg" {given}>'))
    assert (int(img["width"]), int(img["height"])) == size


@pytest.mark.parametrize(
    ("data", "why"),
    [(b"", "is not a JPEG"), (photo()[:-200], "is damaged"), (photo(size=(99, 99)), "pixels")],
    ids=["empty", "cut short", "huge"],
)
def test_a_picture_that_cannot_be_read_is_reported(project, monkeypatch, data, why):
    monkeypatch.setattr(pictures, "MAX_PIXELS", 5000)
    source = project.write("posts/here/a.jpg", data).with_name("index.md")
    page = project.render("\n![a](a.jpg)")
    assert [(line, why in message) for line, message in page.warnings] == [(2, True)]
    assert b"Atlantis" not in page.files[shown(page)["src"]].read_bytes()
    with pytest.raises(ValueError, match=why):
        project.renderer().targets.picture("a.jpg", source, "/posts/here")


def test_a_picture_on_another_host(render):
    body = "![Chart](http://img.example/a.png) [![Badge](https://img.example/b.svg)](/about)"
    page = render(body)
    links = '<a href="http://img.example/a.png">Chart</a> <a href="/about">Badge</a>'
    assert links in page.html
    assert all("picture_hosts" in message for _, message in page.warnings)
    assert len(page.warnings) == 2
    allowed = render(body, picture_hosts=["img.example"])
    assert (shown(allowed)["src"], allowed.warnings) == ("https://img.example/a.png", [])


def test_the_work_is_kept_by_content(project, monkeypatch):
    data = photo(size=(900, 600), quality=95)
    project.write("posts/here/a.jpg", data)
    first = project.render("![a](a.jpg)")
    with monkeypatch.context() as patch:
        patch.delattr(Image, "open")
        project.write("posts/here/a.jpg", data)
        assert project.render("![a](a.jpg)") == first
    shutil.rmtree(project.root / ".datspace/cache/pictures")
    assert all(file.exists() for file in project.render("![a](a.jpg)").files.values())
    project.write("posts/here/a.jpg", photo())
    assert shown(project.render("![a](a.jpg)"))["width"] == "32"
