"""A name with accents is found in either of its spellings, and published in one."""

import io
from unicodedata import is_normalized, normalize
from urllib.parse import quote, unquote

import pytest
from PIL import Image

from datspace_site.loading.reading import ContentError
from support.small_site import build_site, entry

PICTURES = [
    "café.png",
    "año/café.png",
    "../../media/año/café.png",
    "/media/año/café.png",
    "/été.png",
    quote("café.png"),
]
LINKS = ["año/plán.pdf", "/media/résumé.pdf", "/été.png", "../née.md", "../él/", "../suelto-ñ.pdf"]


@pytest.mark.parametrize(("saved", "typed"), [("NFD", "NFC"), ("NFC", "NFD"), ("NFD", "NFD")])
def test_either_spelling_finds_the_other(tmp_path, saved, typed):
    picture = io.BytesIO()
    Image.new("L", (4, 4)).save(picture, "PNG")
    pictures = [
        "posts/thé/café.png",
        "posts/thé/año/café.png",
        "media/año/café.png",
        "static/été.png",
    ]
    others = ["posts/thé/año/plán.pdf", "media/résumé.pdf", "posts/suelto-ñ.pdf", "media/listé.txt"]
    body = " ".join([*(f"![a]({each})" for each in PICTURES), *(f"[a]({each})" for each in LINKS)])
    files = dict.fromkeys(pictures, picture.getvalue()) | dict.fromkeys(others, "text")
    files |= {
        "posts/thé/index.md": normalize(
            typed, entry("Tea", body, cover="COVER").replace("COVER", "año/café.png")
        ),
        "posts/née.md": entry("Born"),
        "posts/él/index.md": entry("He"),
        "_publish": normalize(typed, "media/listé.txt"),
    }
    built = build_site(tmp_path, {normalize(saved, name): data for name, data in files.items()})
    assert built.warnings == []
    shown = built.values("/posts/the", "main p img", "src") + built.values("/posts/the", "main p a")
    assert len(shown) == len(PICTURES) + len(LINKS)
    assert {"/posts/nee", "/posts/el"} < set(shown)
    for address in {*map(unquote, shown), "/media/listé.txt"} - {"/posts/nee", "/posts/el"}:
        assert (built.out / address[1:]).is_file(), address
    assert all(is_normalized("NFC", file.name) for file in built.out.rglob("*"))


def test_two_files_that_differ_only_so_are_refused(tmp_path):
    files = {normalize(form, "static/é.txt"): form for form in ("NFC", "NFD")}
    with pytest.raises(ContentError, match="how its accents are stored"):
        build_site(tmp_path, files)
