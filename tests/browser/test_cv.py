"""The CV's page, on screen and in print."""

from support.browser import DESK, PHONE, axe_violations, scrolls_sideways
from support.restyled_site import open_built, rendered, write_site
from support.sample_cv import changed


def test_the_page_is_accessible_and_prints_alone_in_black_on_white(tmp_path, visit):
    resume = changed("work", name="M" * 80, url="https://example.com/" + "a" * 80)
    out = rendered(write_site(tmp_path, resume, colours={"accent": "#fc0"}))
    for viewport in (PHONE, DESK):
        page = open_built(visit, out, "http://localhost/cv", viewport=viewport)
        assert (axe_violations(page), scrolls_sideways(page)) == ([], False)
    page.emulate_media(media="print")
    printed = page.inner_text("body")
    assert printed.startswith("Zoë Example")
    assert printed.endswith("Never late.")
    assert "git.example.com/zoe" in printed
    assert "Print" not in printed
    colours = """() => [getComputedStyle(document.documentElement).backgroundColor,
        ...new Set([...document.querySelectorAll("main :is(a, p, h2)")]
            .filter((each) => each.checkVisibility())
            .map((each) => getComputedStyle(each).color))]"""
    assert page.evaluate(colours) == ["rgb(255, 255, 255)", "rgb(0, 0, 0)"]
