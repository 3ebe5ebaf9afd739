"""A site's own colours, menu, language, home page and name."""

from types import SimpleNamespace

import pytest

from datspace_contract.content.site import Colours, Site
from datspace_site.assets.palette import check_contrast, contrast, palette_of
from datspace_site.loading.reading import ContentError, Reader
from datspace_site.pages.masthead import direction_of, home_title, window_title
from support.own_look import COLOURS, head_of, out
from support.restyled_site import rendered, write_site

__all__ = ["out"]


@pytest.mark.parametrize(
    ("colours", "problems", "warnings"),
    [
        (COLOURS, [], []),
        ({"paper": "#fff"}, ["ink #fff on paper #fff has a contrast of 1.00:1"], []),
        ({"ink": "#777", "paper": "#fff"}, [], ["ink #777 on paper #fff has a contrast of 4.47:1"]),
        ({"accent": "#00f"}, [], ["accent #00f on paper #000 has a contrast of 2.44:1"]),
    ],
)
def test_the_contrast_check_names_the_pair_and_its_ratio(tmp_path, colours, problems, warnings):
    reader = Reader(tmp_path)
    check_contrast(reader, Site(name="a", description="b", colours=colours))
    for said, pairs in ((reader.problems, problems), (reader.warnings, warnings)):
        assert said == [f"content/site.toml: colours: {pair}; text needs 4.5:1" for pair in pairs]


@pytest.mark.parametrize(
    ("ink", "paper"), [("#fff", "#000"), ("#000", "#fff"), ("#000", "#888"), ("#fff", "#036")]
)
def test_every_hue_stands_out_from_the_paper(ink, paper):
    palette = palette_of(Colours(ink=ink, paper=paper))
    assert min(contrast(palette.of_hue(hue), palette.paper) for hue in range(360)) >= 3


def test_the_head_and_its_pictures_have_the_sites_look(out):
    page = head_of(out, "io.html")
    assert page.css_first("html").attrs["lang"] == "pt-PT"
    assert page.css_first("[name=theme-color]").attrs["content"] == COLOURS["paper"]
    assert page.css_first("[name=color-scheme]").attrs["content"] == "light"
    icon = (out / page.css_first("link[type='image/svg+xml']").attrs["href"][1:]).read_text()
    assert COLOURS["paper"] in icon and COLOURS["accent"] in icon
    card = page.css_first("[property='og:image']").attrs["content"].split("/", 3)[3]
    assert b"PLTE" + bytes.fromhex("fbf7ef0a7c72") in (out / card).read_bytes()


def test_the_default_menu_has_the_pages_that_exist(tmp_path):
    links = head_of(rendered(write_site(tmp_path)), "cv.html").css("nav.pages a")
    assert [link.text() for link in links] == ["Index", "About", "CV", "Tape", "Search"]


def test_a_broken_menu_link_is_reported_once_under_its_file(tmp_path):
    with pytest.raises(ContentError) as caught:
        rendered(write_site(tmp_path, menu=[{"label": "Shop", "url": "/shop"}]))
    assert caught.value.problems == ["content/site.toml: the link /shop leads nowhere"]


def test_an_accented_name_survives_in_a_command(out):
    assert "claude mcp add --transport http ines-luk https://" in head_of(out, "ai.html").text()


@pytest.mark.parametrize(
    ("site", "home", "cv"),
    [
        ("Weft", "Weft · Inês Example", "CV of Inês Example · Weft"),
        ("Exam", "Exam · Inês Example", "CV of Inês Example · Exam"),
        ("Inês Example", "Inês Example", "CV of Inês Example"),
        ("ines example's notes", "ines example's notes", "CV of Inês Example"),
        ("Inês", "Inês Example", "CV of Inês Example"),
    ],
)
def test_a_title_says_a_name_once(site, home, cv):
    owner = SimpleNamespace(basics=SimpleNamespace(name="Inês Example"))
    bundle = SimpleNamespace(site=SimpleNamespace(name=site), profile=owner)
    assert window_title(home_title(bundle), bundle) == home
    assert window_title("CV of Inês Example", bundle) == cv


def test_direction():
    tags = ["en", "ar", "he-IL", "pa-Arab", "ks-Deva", "de-1996"]
    assert [tag for tag in tags if direction_of(tag) == "rtl"] == ["ar", "he-IL", "pa-Arab"]
