"""One visit to the whole network, in Firefox and in WebKit."""

from io import BytesIO

import pytest
from PIL import Image
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

from support.listening import HOUSE

pytestmark = pytest.mark.slow

ORCHARD_HUE = (240, 87, 66)


def tuned_to(person, text):
    def reading():
        dials = person.driver.find_elements(By.CSS_SELECTOR, "[role=slider]")
        return [dial.get_dom_attribute("aria-valuetext") for dial in dials]

    person.waits(lambda: reading() == [text], f"for the dial to read {text}")


def test_every_band_opens_from_the_header(person, network):
    person.opens(network.url)
    for band, text in [
        ("ai", "On the air"),
        ("dev", "Intact"),
        ("fm", "Question 1"),
        ("music", "Nothing is playing"),
        ("studio", "Save as WAV"),
        ("io", "Each station on this dial is a work"),
    ]:
        person.presses(f".{band}")
        person.sees(text)
        assert "JavaScript is off" not in person.reads()
        assert person.driver.execute_script(
            "return document.documentElement.scrollWidth <= innerWidth"
        )


def test_the_dial_tunes_and_the_tape_keeps_it(person, network):
    person.opens(network.url)
    person.presses("Seek")
    tuned_to(person, "88.7 MHz, harbour")

    scale = person.driver.find_element(By.CSS_SELECTOR, "[role=slider]")
    hand = person.hand().move_to_element(scale).click_and_hold()
    hand.move_by_offset(round(scale.size["width"] * 2.1 / 20.5), 0).release().perform()
    tuned_to(person, "99.5 MHz, orchard")

    def share_in_hue():
        picture = Image.open(BytesIO(person.driver.get_screenshot_as_png())).convert("RGB")
        area = picture.width * picture.height
        return sum(n for n, colour in picture.getcolors(area) if colour == ORCHARD_HUE) / area

    person.waits(lambda: share_in_hue() > 0.02, "for the glyph to take its hue")
    person.types(Keys.ARROW_RIGHT, Keys.ENTER)
    person.sees("This station as JSON")
    person.driver.back()
    tuned_to(person, "99.6 MHz, orchard")

    person.presses(".music")
    person.sees("Nothing is playing")
    person.presses("Tape")
    person.sees("Clear the tape")
    assert [name in person.reads() for name in ("harbour", "ferry", "orchard")] == [1, 0, 1]
    person.presses(".io")
    tuned_to(person, "99.6 MHz, orchard")


def test_the_ledger_is_verified_in_both_languages(person, network):
    person.opens(network.band("dev"))
    person.sees("Intact")
    # The second visit has a checkpoint to hold the ledger to.
    network.settled_head()
    person.driver.refresh()
    person.sees("Intact")
    before = person.reads().lower().count("intact")
    person.presses("Run it in Python")
    person.sees("Intact", times=before + 1)
    person.presses("Prove it")
    person.sees("Proved")


@pytest.mark.parametrize(
    ("band", "fragment", "start", "stop"),
    [
        ("io", "#92.3", "Sound", "Sound"),
        ("music", "", "LTN001", "Stop"),
        ("fm", HOUSE, "Play", "Stop"),
        ("studio", "", "Play", "Stop"),
    ],
    ids=["tuner", "music", "fm", "studio"],
)
def test_sound_reaches_the_speakers_and_stops(person, network, band, fragment, start, stop):
    person.opens(f"{network.url if band == 'io' else network.band(band)}/{fragment}")
    person.hears_silence()
    person.presses(start)
    person.hears_sound()
    person.presses(stop)
    person.hears_silence()
