"""What the build must do for a body to look right, and for a picture to keep its secret."""

import shutil

import pytest
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from datspace_site.loading.content import load
from support import example
from support.network import ROOT
from support.small_site import build_site, render_site

PAGE = "---\ntitle: Photos\n---\n![a](a.jpg) ![b](https://img.example/b.png) <!-- Atlantis -->"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    shutil.copytree(example.ROOT / "content", root / "content")
    (root / "node_modules").symlink_to(ROOT / "node_modules")
    settings = root / "content/site.toml"
    settings.write_text('picture_hosts = ["img.example"]\n' + settings.read_text())
    exif = Image.Exif()
    exif[0x8825] = {18: "Atlantis"}
    for name in ("pages/photos/a.jpg", "pages/photos/unnamed.jpg", "media/m.jpg", "static/s.jpg"):
        file = root / "content" / name
        file.parent.mkdir(exist_ok=True)
        Image.effect_noise((900, 90), 30).save(file, exif=exif)
    (root / "content/pages/photos/index.md").write_text(PAGE)
    (root / "content/_publish").write_text("media\npages/photos")
    (root / "theme/static").mkdir(parents=True)
    shutil.copy(file, root / "theme/static/t.jpg")
    (root / "theme/static/base.css").write_text('a { background: url("./t.jpg") }')
    (root / "out").mkdir()
    render_site(load(root), root, root / "out")
    return root / "out"


def test_no_published_file_has_the_place_or_the_comment(out):
    files = [file for file in out.rglob("*") if file.is_file()]
    assert {"a.jpg", "unnamed.jpg", "m.jpg"} <= {file.name for file in files}
    assert list(out.glob("assets/**/t[.-]*jpg"))
    assert [file for file in files if b"Atlantis" in file.read_bytes()] == []


def test_the_page_has_its_styles_and_its_pictures(out):
    page = LexborHTMLParser((out / "photos.html").read_text())
    sheets = [out / link.attributes["href"][1:] for link in page.css("link[rel=stylesheet]")]
    assert any(".footnotes" in sheet.read_text() for sheet in sheets)
    versions = page.css_first("main img").attributes["srcset"].split(", ")
    assert all((out / version.split()[0][1:]).is_file() for version in versions)


def test_a_link_from_another_file_reaches_the_heading_that_it_does_on_github(tmp_path):
    notes = "# Notes\n\n## Notes\n\nSecond\n\n## Notes\n\nThird\n\n## Notes\n\nFourth"
    site = build_site(tmp_path, {"pages/a.md": notes, "pages/b.md": "# B\n\n[a](a.md#notes-2)"})
    assert "/a#notes-2" in site.values("/b", "main a")
    assert site.page("/a").css_first("h2#notes-2 + p, h2:has(#notes-2) + p").text() == "Third"


def test_the_policy_allows_the_owners_picture_hosts(out):
    assert "; img-src 'self' https://img.example;" in (out / "_headers").read_text()
