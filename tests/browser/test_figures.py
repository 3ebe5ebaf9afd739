"""Diagrams, transparent pictures and long lines, on a phone and in print."""

import io

import pytest
from PIL import Image

from support.browser import PHONE, axe_violations, scrolls_sideways, until
from support.drawings import DIAGRAMS, chart, fence, saved
from support.restyled_site import open_built
from support.small_site import build_site, entry

pytestmark = pytest.mark.slow

LONG = "result = " + " + ".join(f"term_{n}" for n in range(30))
BODY = f"""{fence(DIAGRAMS["flowchart"])}

![dark](dark.png) ![light](light.png)

```python
def total():
    {LONG}
```

| {" | ".join(["Unbreakable"] * 12)} |
|{"---|" * 12}
"""
THEMES = {"dark": "", "light": 'colours = { ink = "#223344", paper = "#fffaf0" }'}
OVERFLOWING = """() => [...document.querySelectorAll("main *")]
  .filter((e) => e.checkVisibility() && e.clientWidth && e.scrollWidth > e.clientWidth + 1)
  .map((e) => e.tagName)"""


@pytest.fixture(scope="module", params=THEMES)
def out(tmp_path_factory, request):
    files = {
        "pages/figures/index.md": entry("Figures", BODY),
        "pages/figures/dark.png": saved(chart("black")),
        "pages/figures/light.png": saved(chart("white")),
    }
    return build_site(tmp_path_factory.mktemp("figures"), files, THEMES[request.param]).out


@pytest.fixture
def page(out, visit):
    return open_built(visit, out, "http://localhost/figures", viewport=PHONE)


def corner(page, selector):
    """How light it is there, of 255."""
    shot = Image.open(io.BytesIO(page.locator(selector).screenshot()))
    return shot.convert("L").getpixel((3, 3))


def test_on_a_phone_the_keyboard_scrolls_what_is_wide(page):
    assert (axe_violations(page), scrolls_sideways(page)) == ([], False)
    assert page.evaluate(OVERFLOWING) == ["DIV", "PRE", "TABLE"]
    for selector in (".diagram > div", "main > pre"):
        page.press(selector, "ArrowRight")
        until(page, f"() => document.querySelector('{selector}').scrollLeft > 0")


@pytest.mark.parametrize("media", ["screen", "print"])
def test_lines_stand_out_from_what_is_behind_them(page, media):
    page.emulate_media(media=media)
    assert corner(page, "[alt=dark]") > 230
    assert corner(page, "[alt=light]") < 30


def test_in_print_nothing_is_cut_off_and_a_diagram_is_on_white(page):
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    assert (page.evaluate(OVERFLOWING), scrolls_sideways(page)) == ([], False)
    assert corner(page, ".diagram img:visible") == 255
