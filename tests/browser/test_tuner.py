import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from datspace_site.assets.glyph import glyph_of
from support.browser import PHONE, until
from support.dial import reads

# WebGL clears its picture once it is shown, unless asked not to.
KEEP_PICTURE = """
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
};
window.field = async () => {
    for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
    const canvas = document.querySelector("canvas");
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    const pixels = new Uint32Array(data.buffer);
    const inks = [...new Set(pixels)].filter((pixel) => pixel !== 0xff000000);
    return {
        width: canvas.width,
        inks: inks.map((ink) => [0, 8, 16].map((shift) => (ink >> shift) & 255)),
        lit: Array.from(pixels, (pixel) => Number(pixel !== 0xff000000)).join(""),
    };
};
"""


def test_keys(visit, network):
    page = visit(network.url)
    for key, text in [
        ("ArrowLeft", "87.5 MHz, between stations"),
        ("PageUp", "88.5 MHz, harbour"),
        ("ArrowRight", "88.6 MHz, harbour"),
        ("ArrowUp", "88.7 MHz, harbour"),
        ("End", "108.0 MHz, between stations"),
        ("PageDown", "107.0 MHz, Rain radio"),
        ("ArrowDown", "106.9 MHz, Rain radio"),
        ("Home", "87.5 MHz, between stations"),
    ]:
        page.keyboard.press(key)
        reads(page, text)


def test_wheel_drag_and_scale(visit, network):
    page = visit(network.url, viewport={"width": 820, "height": 700})
    page.mouse.move(200, 200)
    page.mouse.wheel(0, 375)
    reads(page, "88.7 MHz, harbour")
    page.mouse.wheel(-105, 20)
    reads(page, "88.4 MHz, harbour")

    page.mouse.down()
    page.mouse.move(200 + 312, 250, steps=4)
    page.mouse.up()
    page.mouse.move(100, 200)
    reads(page, "92.3 MHz, The night ferry")

    scale = page.get_by_role("slider").bounding_box()
    page.mouse.click(scale["x"] + scale["width"] * 120 / 205, scale["y"] + 30)
    reads(page, "99.5 MHz, orchard")


@pytest.mark.slow
def test_a_finger_drags_the_dial(visit, network):
    page = visit(network.url, viewport=PHONE, has_touch=True, is_mobile=True)
    touch = page.context.new_cdp_session(page)
    for kind, x in [("touchStart", 100), ("touchMove", 125), ("touchMove", 142)]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 250}]})
    reads(page, "88.7 MHz, harbour")


@pytest.mark.slow
def test_seek_glides_to_the_next_station_and_goes_round(visit, network):
    page = visit(network.url)
    page.get_by_label("Seek up").click()
    reads(page, "88.7 MHz, harbour")
    page.get_by_label("Seek down").click()
    reads(page, "106.7 MHz, Rain radio")
    expect(page.locator("#tape-count")).to_have_text("2")


@pytest.mark.slow
def test_readouts(visit, network):
    page = visit()
    page.clock.set_fixed_time(datetime(1973, 1, 2, tzinfo=UTC))
    for frequency, sigma, snr in [
        ("88.7", "0.03", "+30.0 dB"),
        ("89.9", "0.75", "−9.5 dB"),
        ("90.5", "1.00", "−20.0 dB"),
    ]:
        page.goto(f"{network.url}/#{frequency}")
        expect(page.locator(".readouts dd")).to_have_text([sigma, snr, "43,200"])


def test_enter_opens_a_lock_and_back_returns_to_it(visit, network):
    page = visit(f"{network.url}/#98.8")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#locked a")).to_have_attribute("href", "/s/orchard")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("orchard")
    page.go_back()
    reads(page, "98.9 MHz, orchard")


@pytest.mark.slow
def test_the_fragment_survives_a_reload_and_adds_no_history(visit, network):
    page = visit(f"{network.url}/#96.0")
    history = page.evaluate("history.length")
    page.keyboard.press("ArrowRight")
    until(page, "location.hash === '#96.1'")
    page.reload()
    reads(page, "96.1 MHz, between stations")
    assert page.evaluate("history.length") == history
    for off_the_dial in ("#120", "#87.4", "#studio", "#1e2"):
        page.goto(f"{network.url}/{off_the_dial}")
        page.wait_for_url(f"{network.url}/#96.1")
        reads(page, "96.1 MHz, between stations")
        expect(page.get_by_role("status")).to_contain_text("names no frequency")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("status")).to_be_empty()


def test_a_frequency_is_read_as_people_write_it(modules):
    written = ["92.3MHz", "92,3", "92.3.", "92.3 mhz", "92.30", "92.3).", "92.3FM", "92.3>"]
    read = modules.evaluate(
        """async (all) => {
            const { fromFragment } = await import("/tuner/dial.js");
            return all.map((text) => fromFragment(new URL(`#${text}`, location).hash));
        }""",
        [*written, "92", "108.", "923", "92.3.4", "x92.3", ""],
    )
    assert read == [923] * len(written) + [920, 1080, None, None, None, None]


@pytest.mark.slow
def test_the_dial_is_where_it_was_left_after_a_station_is_read(visit, network):
    page = visit(f"{network.url}/#99,5MHz.", reduced_motion="reduce")
    page.wait_for_url(f"{network.url}/#99.5")
    page.get_by_role("link", name="orchard").click()
    page.get_by_role("link", name=".io", exact=True).click()
    reads(page, "99.5 MHz, orchard")
    assert page.url == f"{network.url}/#99.5"


def test_a_lock_shows_the_glyph_in_its_hue(visit, network):
    page = visit(f"{network.url}/#99.5", script=KEEP_PICTURE)
    field = page.evaluate("field()")
    assert field["inks"] == [[240, 87, 66]]  # hsl(7, 85%, 60%)
    width, lit = field["width"], field["lit"]
    height = len(lit) // width
    side = int(0.8 * min(width, height) / 24)
    left, top = (width - 24 * side) // 2 + 1, (height - 24 * side) // 2 + 1
    assert glyph_of("orchard").cells == tuple(
        tuple(lit[(top + y * side) * width + left + x * side] == "1" for x in range(24))
        for y in range(24)
    )


@pytest.mark.parametrize(("motion", "still"), [("reduce", True), ("no-preference", False)])
@pytest.mark.slow
def test_static_moves_unless_motion_is_reduced(visit, network, motion, still):
    page = visit(f"{network.url}/#90.4", script=KEEP_PICTURE, reduced_motion=motion)
    first = page.evaluate("field()")
    assert first["inks"] == [[255, 255, 255]]
    assert first["lit"].count("1") / len(first["lit"]) == pytest.approx(0.5, abs=0.02)
    page.wait_for_timeout(200)
    assert (page.evaluate("field()") == first) is still
    page.keyboard.press("ArrowRight")
    assert page.evaluate("field()") != first


@pytest.mark.slow
def test_the_field_comes_back_after_a_lost_context(visit, network):
    page = visit(f"{network.url}/#99.5", script=KEEP_PICTURE)
    before = page.evaluate("field()")
    page.evaluate("""async () => {
        const canvas = document.querySelector("canvas");
        const fault = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
        canvas.addEventListener("webglcontextlost", () => setTimeout(() => fault.restoreContext()));
        fault.loseContext();
        await new Promise((done) => canvas.addEventListener("webglcontextrestored", done));
    }""")
    assert page.evaluate("field()") == before


@pytest.mark.parametrize(
    ("fragment", "heading"), [("", "Index"), ("#99.5", "orchard"), ("#96.1", "Index")]
)
@pytest.mark.slow
def test_without_webgl_the_station_or_the_index_opens_and_says_why(
    visit, network, fragment, heading
):
    page = visit(script="HTMLCanvasElement.prototype.getContext = () => null")
    page.goto(f"{network.url}/{fragment}", wait_until="commit")
    expect(page.locator("h1")).to_have_text(heading)
    expect(page.get_by_text("The dial needs WebGL2")).to_be_in_viewport()
    page.get_by_role("link", name="Index", exact=True).click()
    expect(page.get_by_text("The dial needs WebGL2")).to_be_hidden()


def test_without_javascript_every_station_is_reached(visit, network):
    page = visit(network.url, java_script_enabled=False)
    page.get_by_role("link", name="the index").click()
    expect(page.locator(".stations a")).to_have_count(6)
    page.get_by_role("link", name="bellows").click()
    expect(page.locator("h1")).to_have_text("bellows")


@pytest.mark.parametrize(
    ("script", "count"),
    [
        ("sessionStorage.tape = '{not json'", "1"),
        ("sessionStorage.tape = '[null, 7, {}]'", "1"),
        ("Object.defineProperty(window, 'sessionStorage', { get() { throw new Error(); } })", "0"),
        (
            "sessionStorage.tape = JSON.stringify("
            "Array(50).fill({ slug: 'a', title: 'A', frequency: 90, time: 0 }))",
            "50",
        ),
    ],
    ids=["corrupt", "wrong shape", "blocked", "full"],
)
@pytest.mark.slow
def test_the_dial_works_whatever_the_tape_holds(visit, network, script, count):
    page = visit(f"{network.url}/#88.7", script=script)
    reads(page, "88.7 MHz, harbour")
    expect(page.locator("#tape-count")).to_have_text(count)


@pytest.mark.slow
def test_a_dial_with_no_live_station_is_all_static(visit, network):
    html = re.sub(r'"stations":\[.*?\}\]', '"stations":[]', network.http.get("/").text)
    page = visit()
    page.route(f"{network.url}/", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.goto(f"{network.url}/#88.7")
    page.get_by_label("Seek up").click()
    page.get_by_role("button", name="Sound").click()
    reads(page, "88.7 MHz, between stations")
    expect(page.locator("#sigma")).to_have_text("1.00")
