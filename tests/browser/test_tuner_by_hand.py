"""The dial and the tape, under hands that pause, miss by a little and go Back."""

import pytest
from playwright.sync_api import expect

from support.browser import DESK, PHONE, scrolls_sideways
from support.dial import place_of, reads, swipe

pytestmark = pytest.mark.slow

TOUCH = {"viewport": PHONE, "has_touch": True, "is_mobile": True, "reduced_motion": "reduce"}
# The pairs of the tuner's parts that lie on one another, and those that leave the screen sideways.
CLASHES = """() => {
  const parts = [...document.querySelectorAll(
    ".masthead a, .frequency span, .readouts dt, .readouts dd, .programme, #scale, .controls > *",
  )].filter((part) => part.offsetWidth);
  const box = (part) => part.getBoundingClientRect();
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 12;
  return parts.flatMap((part, at) => [
    ...parts.slice(at + 1).filter((other) => meet(box(part), box(other))),
    ...(box(part).left < 0 || box(part).right > innerWidth ? [document.head] : []),
  ].map((other) => `${part.textContent.trim()} / ${other.id || other.tagName}`));
}"""


def test_only_stations_rested_on_are_taped_and_a_cleared_tape_stays_clear(visit, network):
    page = visit(viewport=PHONE, reduced_motion="reduce")
    page.clock.install(time=0)
    page.goto(network.url)
    page.clock.pause_at(3600)
    page.mouse.move(*place_of(page, 87.5))
    page.mouse.down()
    for sweep in ([88.7], [92.3, 96, 99.5, 103.1, 99.5], [96, 92.3, 88.7, 92.3]):
        for megahertz in sweep:
            page.mouse.move(*place_of(page, megahertz))
            page.clock.run_for(100)
        page.clock.run_for(500)
    page.mouse.up()
    page.get_by_role("link", name="Tape 3").click()
    expect(page.locator("#tape a")).to_have_text(["harbour", "orchard", "The night ferry"])
    mail = page.get_by_role("link", name="Send it").get_attribute("href")
    assert mail.startswith(f"{network.url}/contact?subject=")
    assert (mail.count("MHz"), "99.5%20MHz%20%20orchard" in mail) == (3, True)

    page.get_by_role("button", name="Clear").click()
    for come_back in (page.go_back, page.reload):
        come_back()
        reads(page, "92.3 MHz, The night ferry")
        page.clock.run_for(1000)
    page.go_forward()
    expect(page.get_by_text("The tape is blank")).to_be_visible()


@pytest.mark.parametrize("way", ["link", "Enter", "glyph"])
def test_opening_a_station_puts_it_on_a_cleared_tape(visit, network, way):
    page = visit(f"{network.url}/#99.5", reduced_motion="reduce")
    page.get_by_role("link", name="Tape 1").click()
    page.get_by_role("button", name="Clear").click()
    page.go_back()
    expect(page.get_by_role("link", name="Tape 0")).to_be_visible()
    if way == "Enter":
        page.get_by_role("slider").press("Enter")
    else:
        page.click("#locked a" if way == "link" else "#glyph")
    expect(page.locator("h1")).to_have_text("orchard")
    page.get_by_role("link", name="Tape").click()
    expect(page.locator("#tape a")).to_have_text(["orchard"])


def test_a_finger_need_not_be_exact(visit, network):
    page = visit(network.url, **TOUCH)
    swipe(page, 100, 170)
    reads(page, "88.7 MHz, harbour")
    swipe(page, 100, 160)
    reads(page, "90.4 MHz, between stations")
    page.touchscreen.tap(180, 300)
    for megahertz, miss, text in [
        (92.3, -12, "92.3 MHz, The night ferry"),
        (99.5, 12, "99.5 MHz, orchard"),
    ]:
        x, y = place_of(page, megahertz)
        page.touchscreen.tap(x + miss, y + 20)
        reads(page, text)
    page.touchscreen.tap(180, 300)
    expect(page.locator("h1")).to_have_text("orchard")
    page.go_back()
    expect(page.get_by_role("link", name="Tape 3")).to_be_visible()


def test_a_name_is_a_target_and_the_wheel_passes_no_station(visit, network):
    page = visit(f"{network.url}/#106.7", viewport=DESK, reduced_motion="reduce")
    name = page.get_by_role("slider").get_by_text("The night ferry").bounding_box()
    page.mouse.click(name["x"] + 2, name["y"] + 5)
    reads(page, "92.3 MHz, The night ferry")
    for notch, text in [
        (-120, "91.9 MHz, The night ferry"),
        (-120, "91.5 MHz, between stations"),
        (180, "92.1 MHz, The night ferry"),
        (120, "92.3 MHz, The night ferry"),
        (6000, "99.5 MHz, orchard"),
    ]:
        page.mouse.wheel(0, notch)
        reads(page, text)


def test_enter_and_the_arrows_work_wherever_the_focus_was_left(visit, network):
    page = visit(network.url, viewport=PHONE, reduced_motion="reduce")
    for button in ("Seek up", "Sound"):
        page.get_by_role("button", name=button).click()
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("harbour")
        page.go_back()
        reads(page, "88.7 MHz, harbour")

    page.get_by_role("link", name="harbour").focus()
    page.keyboard.press("ArrowRight")
    reads(page, "88.8 MHz, harbour")
    # Whoever tabs to a button can press it again and again.
    page.get_by_role("button", name="Seek up").focus()
    for text in ("92.3 MHz, The night ferry", "99.5 MHz, orchard"):
        page.keyboard.press("Enter")
        reads(page, text)


def test_a_newcomer_learns_what_a_station_is_and_how_to_write(visit, network):
    page = visit(network.url, **TOUCH)
    expect(page.get_by_text("Each station on this dial is a work")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("link", name="Contact")).to_have_attribute("href", "/contact")
    page.get_by_role("link", name=".music").tap()
    expect(page.get_by_role("link", name="Contact")).to_have_attribute("href", "/contact")


@pytest.mark.parametrize("path", ["/#103.1", "/music", "/index/"])
def test_text_at_twice_its_size_fits_a_phone(visit, network, path):
    page = visit(viewport=PHONE)
    sizes = {"fontSizes": {"standard": 32, "fixed": 26}}
    page.context.new_cdp_session(page).send("Page.setFontSizes", sizes)
    page.goto(network.url + path)
    assert page.evaluate("getComputedStyle(document.body).fontSize") == "36px"
    assert (page.evaluate(CLASHES), scrolls_sideways(page)) == ([], False)


def test_a_small_phone_on_its_side_shows_the_whole_tuner(visit, network):
    page = visit(f"{network.url}/#103.1", **TOUCH | {"viewport": {"width": 568, "height": 270}})
    page.evaluate("document.fonts.ready")
    assert (page.evaluate(CLASHES), page.evaluate("document.body.scrollHeight")) == ([], 270)
