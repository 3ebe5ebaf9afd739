"""Opens the fm and studio pages, plays them, and measures what reaches the speakers."""

import json
import math
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

import pytest
from playwright.sync_api import Browser, Page

from datspace_fm.models import SYSTEMS
from datspace_site.assets.hashed import STATIC
from support.browser import Visitor, until

HOUSE = "#q007a.q008a.q009a"
# A whole number of minutes after 1973 began, so a bar starts here at 60 and at 120 BPM.
NOW = 1_798_219_380_000
FRAME_S = 512 / 48000
_BIN_HZ = 48000 / 4096
_OFFLINE = Path(__file__).with_name("offline_audio.js").read_text()
# Notes the true Unix time for which each note is sent to the engine, and lets a test set the clock.
_WATCH = """
window.notes = [];
window.deviceError = %d;
const [trueNow, post] = [Date.now, MessagePort.prototype.postMessage];
Date.now = () => trueNow() + deviceError;
MessagePort.prototype.postMessage = function (message, ...rest) {
  const text = message?.oscData && new TextDecoder().decode(message.oscData);
  if (text?.startsWith("#bundle") && text.includes("%s")) {
    const tag = new DataView(message.oscData.buffer, message.oscData.byteOffset + 8);
    notes.push((tag.getUint32(0) - 2208988800 + tag.getUint32(4) / 2 ** 32) * 1000);
  }
  return post.call(this, message, ...rest);
};
"""


@dataclass(frozen=True)
class Sound:
    """`envelope` is the left channel's RMS in each frame; `spectrum` is both channels' power."""

    peak: float
    envelope: list[float]
    spectrum: list[float]

    @property
    def rms(self) -> float:
        return math.sqrt(fmean(level**2 for level in self.envelope))

    @property
    def centroid(self) -> float:
        """The spectrum's centre of gravity in Hz, which the ear takes for brightness."""
        weights = [math.sqrt(power) for power in self.spectrum]
        return fmean([at * _BIN_HZ for at in range(len(weights))], weights)

    @property
    def fullness(self) -> float:
        """1 for an unbroken sound, and near 0 for rare short ones."""
        return fmean(self.envelope) / self.rms

    @property
    def flutter(self) -> float:
        """How much the level changes in a tenth of a second."""
        slow = [fmean(self.envelope[at : at + 10]) for at in range(len(self.envelope) - 10)]
        return fmean(abs(a - b) for a, b in zip(slow, slow[10:], strict=False)) / self.rms

    @property
    def mids(self) -> float:
        """The share of the sound that lies above the kick and below the hats."""
        return math.sqrt(self.power(700, 3000) / sum(self.spectrum))

    def power(self, low: float, high: float) -> float:
        return sum(self.spectrum[round(low / _BIN_HZ) : round(high / _BIN_HZ)])

    def distance(self, other: "Sound", per_octave: int = 3) -> float:
        """The mean gap in dB over bands from 100 Hz to 12.8 kHz, to 50 dB below the whole."""
        edges = [100 * 2 ** (step / per_octave) for step in range(7 * per_octave + 1)]
        floor = max(sum(self.spectrum), sum(other.spectrum)) / 10**5
        return fmean(
            abs(10 * math.log10((self.power(*band) + floor) / (other.power(*band) + floor)))
            for band in pairwise(edges)
        )


def about(decision: dict[str, Any]) -> dict[str, Any]:
    """Equal to the same decision from a platform whose logarithms differ in the last digit."""
    return {
        name: value if isinstance(value, str) else pytest.approx(value, rel=1e-12)
        for name, value in decision.items()
    }


def reply_for(system: str, **changes: Any) -> dict[str, Any]:
    """A reply of /decide for a locked station with middling ratings."""
    decision = {
        "system": system,
        "systems": {name: 0.9 if name == system else 0.02 for name in SYSTEMS},
        "scale": "dorian",
        "bpm": 120,
        "density": 0.55,
        "brightness": 0.6,
        "space": 0.2,
        "motion": 0.5,
        "sigma": 0.03,
    }
    return {"decision": decision | changes, "key": "05f4fb1a", "source": "clef-flash", "ms": 1}


class Listener:
    """A page whose sound is rendered offline, on a device whose clock is `error` ms out."""

    def __init__(self, visit: Visitor, url: str, error: int = 0, **options: Any) -> None:
        self._url, self._error, self._visits = url, error, 0
        script = f"window.DEVICE_TIME = {NOW + error}; window.DEVICE_ERROR = {error};\n{_OFFLINE}"
        self.page = visit(script=script, **options)

    def tune(self, system: str, **changes: Any) -> "Listener":
        """Follows a new link, which the server decides as given, and plays it."""
        self._visits += 1
        reply = reply_for(system, **changes)
        self.page.route("**/decide", lambda route: route.fulfill(json=reply))
        question, letter = divmod(self._visits, 4)
        self.page.goto(f"{self._url}#q{question + 1:03}{'abcd'[letter]}")
        until(self.page, "document.querySelector('#status').textContent.startsWith('Tuned')")
        return self.play()

    def play(self) -> "Listener":
        if self.page.text_content("#play") == "Play":
            press_play(self.page)
        return self

    def hear(self, seconds: float = 2, settle: float = 1) -> Sound:
        """The same bars each time, so that only what the test changed can differ."""
        window = {"from": NOW + self._error, "settle": settle, "seconds": seconds}
        return Sound(**json.loads(self.page.evaluate("(window) => listen(window)", window)))


def page_with_modules(browser: Browser, name: str, paths: list[str]) -> Page:
    """An empty page, whose global `name` has all that these files of `static/` export."""
    page, origin = browser.new_page(), "http://modules.localhost"
    page.route(f"{origin}/", lambda route: route.fulfill(content_type="text/html", body=""))
    page.route(
        f"{origin}/**/*.js",
        lambda route: route.fulfill(path=STATIC / route.request.url.removeprefix(f"{origin}/")),
    )
    page.goto(origin)
    page.evaluate(
        """async ([name, paths]) => {
          const modules = await Promise.all(paths.map((path) => import(`/${path}`)));
          window[name] = Object.assign({}, ...modules);
        }""",
        [name, paths],
    )
    return page


def press_play(page: Page) -> None:
    page.click("#play")
    until(page, "document.querySelector('#play').textContent === 'Stop'", 60)


def watching(synthdef: str, device_error: int = 0) -> str:
    """A page's script that keeps in `notes` the times of one SynthDef's notes."""
    return _WATCH % (device_error, synthdef)
