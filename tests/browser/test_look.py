"""A site's own colours, menu and home page, in a browser."""

import pytest

from support.browser import PHONE, axe_violations, scrolls_sideways, until
from support.own_look import COLOURS, MENU, head_of, out
from support.restyled_site import open_built

pytestmark = pytest.mark.slow
__all__ = ["out"]
# Drawing is over by the time that a test can look, unless the canvas keeps its picture.
KEEP_PICTURE = """const open = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
  return open.call(this, kind, { ...options, preserveDrawingBuffer: true });
};"""
CANVAS_COLOURS = """() => {
  const canvas = document.querySelector("canvas");
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const pixels = new DataView(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  const seen = new Set();
  for (let at = 0; at < pixels.byteLength; at += 4) seen.add(pixels.getUint32(at) >>> 8);
  return seen.size > 1 && [...seen].map((rgb) => `#${rgb.toString(16).padStart(6, "0")}`);
}"""


@pytest.mark.parametrize(
    ("address", "lit"), [("/io", "ink"), ("/#92.3", "accent"), ("/s/harbour", "ink")]
)
def test_canvases_have_the_sites_colours(out, visit, address, lit):
    page = open_built(visit, out, f"http://localhost{address}", script=KEEP_PICTURE)
    page.wait_for_selector("canvas")
    assert set(until(page, CANVAS_COLOURS)) == {COLOURS["paper"], COLOURS[lit]}


@pytest.mark.parametrize("path", ["/", "/io", "/music"])
def test_a_long_menu_fits_a_phone(out, visit, path):
    page = open_built(visit, out, f"http://localhost{path}", viewport=PHONE)
    labels = [item["label"] for item in MENU]
    assert page.locator("nav.pages a").all_inner_texts() == [*labels, "Currículo", "Pesquisar"]
    assert (axe_violations(page), scrolls_sideways(page)) == ([], False)


def test_with_the_index_at_home_links_to_the_tuner_lead_to_io(out, visit):
    page = open_built(visit, out, "http://music.localhost/music#92.3")
    links = [".wordmark", ".bands a", "text=Start"]
    assert [page.locator(link).first.get_attribute("href") for link in links] == [
        "http://localhost/",
        "http://localhost/io#92.3",
        "http://localhost/",
    ]
    names = ("index.html", "index/index.html", "io.html")
    assert [head_of(out, name).css_first("[rel=canonical]").attrs["href"] for name in names] == [
        "https://io.lantern.example/",
        "https://io.lantern.example/",
        "https://io.lantern.example/io",
    ]
