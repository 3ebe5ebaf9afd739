"""What scsynth really plays in Chromium, rendered offline. An engine's failure fails its test."""

from itertools import combinations

import pytest

from datspace_fm.models import SYSTEMS
from support.listening import FRAME_S, Listener

pytestmark = pytest.mark.slow

# What rises when the pad goes from left to right, and from bottom to top.
PAD = {
    "sine": ("fullness", "centroid"),
    "pulse": ("fullness", "centroid"),
    "grain": ("fullness", "fullness"),
    "drone": ("flutter", "centroid"),
    "fold": ("mids", "mids"),
    "bits": ("fullness", "centroid"),
}
# What rises with each rating.
RATINGS = {"bpm": "flutter", "density": "rms", "brightness": "centroid", "space": "fullness"}
CEILING = 0.9


@pytest.fixture(scope="module")
def fm(long_visit, network):
    return Listener(long_visit, network.band("fm"))


def report(name, sound):
    print(f"{name}: RMS {sound.rms:.2f}, peak {sound.peak:.2f}, centroid {sound.centroid:.0f} Hz")


def ends_of(listener, slider, **window):
    """The sound with a slider at its lowest, and at its highest."""
    sounds = []
    for key in ("Home", "End"):
        listener.page.press(slider, key)
        sounds.append(listener.hear(**window))
    return sounds


def test_six_systems_play_and_are_unlike_each_other(fm):
    sounds = {system: fm.tune(system).hear(4, settle=4) for system in SYSTEMS}
    for system, sound in sounds.items():
        report(system, sound)
        assert 0.04 < sound.rms < 0.25 and sound.peak < CEILING, system
    for one, other in combinations(SYSTEMS, 2):
        print(f"{one} to {other}: {sounds[one].distance(sounds[other]):.1f} dB")
        assert sounds[one].distance(sounds[other]) > 4, (one, other)


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_quietest_station_is_heard_and_the_loudest_does_not_clip(fm, system):
    fm.tune(system, bpm=60, density=0, brightness=0, space=0)
    assert fm.hear(4, settle=4).peak > 0.05
    fm.tune(system, bpm=150, density=1, brightness=1, space=1, sigma=1)
    for slider in ("#pad-x", "#pad-y"):
        fm.page.press(slider, "End")
    most = fm.hear()
    fm.page.keyboard.press("Escape")
    assert 0.2 < most.peak < CEILING


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_axis_of_the_pad_changes_the_sound(fm, system):
    fm.tune(system, space=0, density=0.3).hear(0.1, settle=3)
    for slider, measure in zip(("#pad-x", "#pad-y"), PAD[system], strict=True):
        low, high = (getattr(sound, measure) for sound in ends_of(fm, slider, seconds=3))
        print(f"{system} {slider}: {measure} × {high / low:.2f}")
        assert high > 1.15 * low, (slider, measure)
        fm.page.keyboard.press("Escape")


def ends_of_rating(fm, rating):
    plain = {"space": 0, "density": 0.3, "motion": 0}
    levels = (60, 150) if rating == "bpm" else (0, 1)
    fm.tune("pulse", **plain).hear(0.1, settle=3)
    return [fm.tune("pulse", **plain | {rating: level}).hear(4) for level in levels]


@pytest.mark.parametrize("rating", RATINGS)
def test_each_rating_is_heard(fm, rating):
    low, high = (getattr(sound, RATINGS[rating]) for sound in ends_of_rating(fm, rating))
    assert high > 1.15 * low


def test_motion_is_heard_as_change_between_bars(fm):
    def change_between_bars(sound):
        bar = round(2 / FRAME_S)
        pairs = zip(sound.envelope, sound.envelope[bar:], strict=False)
        return sum(abs(first - second) for first, second in pairs)

    frozen, restless = map(change_between_bars, ends_of_rating(fm, "motion"))
    assert restless > 2 * frozen


def test_doubt_is_heard_as_hiss_and_then_as_the_runner_up(fm):
    systems = dict.fromkeys(SYSTEMS, 0) | {"grain": 0.5, "fold": 0.5}
    fm.tune("grain").hear(0.1, settle=3)
    locked, doubtful, tied = (
        fm.tune("grain", systems=systems, sigma=sigma).hear() for sigma in (0.1, 0.5, 1)
    )
    assert doubtful.power(5000, 9000) > 100 * locked.power(5000, 9000)
    assert tied.power(35, 70) > 100 * doubtful.power(35, 70)


def test_two_listeners_hear_the_same_bar_though_one_clock_is_wrong(visit, network):
    right, wrong = (
        Listener(visit, network.band("fm"), error).tune("pulse", space=0, motion=1).hear(4)
        for error in (0, -3_601_370)
    )
    assert right.envelope == pytest.approx(wrong.envelope, abs=right.rms / 3)


def test_notes_fall_on_the_beats_of_the_1973_clock_and_stop_fades_to_exact_silence(visit, network):
    fm = Listener(visit, network.band("fm"))
    levels = fm.tune("fold", space=0, density=0, bpm=60).hear(4, settle=1.023).envelope
    onsets = [at for at in range(1, len(levels)) if levels[at - 1] < 0.002 <= levels[at]]
    # Only the off-beat bass starts from silence; each kick falls in a note's tail.
    off_beats = [1.5, 2.5, 3.5, 4.5]
    assert [1.024 + at * FRAME_S for at in onsets] == pytest.approx(off_beats, abs=0.02)

    assert fm.tune("drone", space=1, sigma=1).hear(1).rms > 0.04
    fm.page.click("#play")
    assert fm.hear(0.2, settle=0.3).rms > 0.01
    assert fm.hear(1, settle=0.6).peak == 0
