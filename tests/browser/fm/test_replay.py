"""Stop and Play, over and over, on the one engine that a page keeps."""

import subprocess
from statistics import median

import pytest
from playwright.sync_api import expect

from support.browser import until
from support.interruptions import WATCH_SOUND, halt_sound
from support.listening import HOUSE, press_play, reply_for

pytestmark = pytest.mark.slow

# The Unix time at which the speakers last broke a silence, within the past 0.7 s.
ONSET = """
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (target, ...rest) {
  if (target instanceof AudioDestinationNode) {
    window.ear = connect.call(this, new AnalyserNode(this.context, { fftSize: 32768 }));
  }
  return connect.call(this, target, ...rest);
};
window.onset = () => {
  const { context, fftSize } = ear;
  const samples = new Float32Array(fftSize);
  ear.getFloatTimeDomainData(samples);
  const end = context.currentTime;
  let quiet = 0;
  for (const [at, value] of samples.entries()) {
    if (Math.abs(value) < 0.004) quiet++;
    else if (quiet < 2000) quiet = 0;
    else return Date.now() + 1000 * (end - context.currentTime + (at - fftSize) / 48000);
  }
};
"""


def stop(page):
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Play", timeout=30_000)


def test_stop_and_play_keep_no_memory(browser, visit, network):
    """An engine's memory is on other threads, where the page's own heap does not show it."""
    page = visit(network.band("fm") + HOUSE, reduced_motion="reduce")
    devtools, system = page.context.new_cdp_session(page), browser.new_browser_cdp_session()

    def megabytes_after(rounds):
        for _ in range(rounds):
            press_play(page)
            stop(page)
        devtools.send("HeapProfiler.collectGarbage")
        processes = system.send("SystemInfo.getProcessInfo")["processInfo"]
        ids = ",".join(str(each["id"]) for each in processes if each["type"] == "renderer")
        sizes = subprocess.check_output(["ps", "-o", "rss=", "-p", ids])
        return sum(map(int, sizes.split())) / 1024

    first = megabytes_after(2)
    kept = (megabytes_after(10) - first) / 10
    print(f"each Stop and Play keeps {kept:.2f} MB")
    assert kept < 1


def test_the_sound_rejoins_the_beat_after_a_stop_and_an_interruption(visit, network):
    page = visit(script=ONSET + WATCH_SOUND, reduced_motion="reduce")
    reply = reply_for("fold", space=0, density=0, bpm=60)
    page.route("**/decide", lambda route: route.fulfill(json=reply))
    page.goto(network.band("fm") + HOUSE)

    def lateness():
        press_play(page)
        heard = []
        for _ in range(5):
            page.wait_for_timeout(1000)
            # Only the bass starts from silence, half a second after each beat.
            heard.append(until(page, "onset()") % 1000 - 500)
        print(f"notes are {median(heard):.0f} ms late")
        return median(heard)

    first = lateness()
    for leave in (stop, halt_sound):
        leave(page)
        page.wait_for_timeout(1400)
        assert lateness() == pytest.approx(first, abs=30)
