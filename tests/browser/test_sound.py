"""What reaches the speakers, on the tuner and on the music band."""

import pytest
from playwright.sync_api import expect

from support.browser import PHONE, until
from support.interruptions import WATCH_SOUND, halt_sound

# Puts an analyser beside the speakers.
PROBE = """
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (to, ...rest) {
    if (to instanceof AudioDestinationNode) {
        const options = { fftSize: 8192, smoothingTimeConstant: 0 };
        window.analyser ??= new AnalyserNode(to.context, options);
        connect.call(this, analyser);
    }
    return connect.call(this, to, ...rest);
};
window.peak = () => {
    const samples = new Float32Array(8192);
    analyser.getFloatTimeDomainData(samples);
    return Math.max(...samples.map(Math.abs));
};
window.pitch = () => {
    const bins = new Float32Array(4096);
    analyser.getFloatFrequencyData(bins);
    return (bins.indexOf(Math.max(...bins)) * analyser.context.sampleRate) / 8192;
};
"""


def test_the_tuner_is_silent_until_asked(visit, network):
    page = visit(f"{network.url}/#92.2", script=PROBE, reduced_motion="reduce")
    page.keyboard.press("ArrowRight")
    assert page.evaluate("window.analyser") is None

    page.get_by_role("button", name="Sound").click()
    until(page, f"peak() > 0.1 && Math.abs(pitch() - {110 * 2 ** (5 / 12)}) < 6")
    page.goto(f"{network.url}/#101.3")
    until(page, "peak() > 0.02 && pitch() > 1200")

    page.evaluate("""() => {
        Object.defineProperty(document, "hidden", { value: true, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    until(page, "peak() === 0")
    page.evaluate("delete document.hidden; document.dispatchEvent(new Event('visibilitychange'))")
    until(page, "peak() > 0.02")
    page.get_by_role("button", name="Sound").click()
    until(page, "peak() === 0")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
@pytest.mark.slow
def test_one_sleeve_plays_at_a_time(visit, network, motion):
    page = visit(network.band("music"), script=PROBE, reduced_motion=motion)
    expect(page.locator(".spine b")).to_have_text([f"LTN{n:03}" for n in range(1, 13)])
    assert page.evaluate("window.analyser") is None

    page.get_by_role("button", name="LTN002").click()
    page.get_by_role("button", name="LTN001").click()
    expect(page.get_by_role("button", pressed=True)).to_contain_text("LTN001")
    expect(page.get_by_role("status")).to_have_text("LTN001 · C# lydian · 112 BPM")
    assert until(page, "peak() > 0.05 && peak()") < 1
    expect(page.locator(".sleeves .row:visible")).to_have_count(0 if motion == "reduce" else 1)

    page.keyboard.press("Escape")
    expect(page.get_by_role("button", pressed=True)).to_have_count(0)
    until(page, "peak() === 0")


@pytest.mark.slow
def test_a_record_stays_in_view_and_can_be_stopped_from_anywhere(visit, network):
    page = visit(network.band("music"), script=PROBE, viewport=PHONE, has_touch=True)
    sleeve = page.get_by_role("button", name="LTN001")
    sleeve.tap()
    until(page, "peak() > 0.05")
    page.get_by_role("button", name="LTN012").scroll_into_view_if_needed()
    expect(sleeve).not_to_be_in_viewport()
    picture = page.get_by_label("Now playing").locator("path")
    expect(picture).to_be_in_viewport()
    expect(picture).to_have_attribute("d", sleeve.locator("path").get_attribute("d"))
    page.get_by_role("button", name="Stop").tap()
    until(page, "peak() === 0")
    expect(page.get_by_role("button", name="Stop")).to_be_hidden()


@pytest.mark.parametrize(("path", "button"), [("/#92.3", "Sound"), ("/music", "LTN001")])
@pytest.mark.slow
def test_sound_that_the_device_halts_can_be_resumed(visit, network, path, button):
    page = visit(network.url + path, script=WATCH_SOUND)
    page.get_by_role("button", name=button).click()
    until(page, "contexts[0].state === 'running' && navigator.audioSession.type === 'playback'")
    halt_sound(page)
    page.get_by_role("button", name="Resume").click()
    until(page, "contexts[0].state === 'running'")
    expect(page.get_by_role("button", name="Resume")).to_be_hidden()
    page.get_by_role("button", name=button, pressed=True).click()
    until(page, "contexts[0].state === 'suspended' && navigator.audioSession.type === 'auto'")
