"""What the studio's patches sound like, rendered offline by the real scsynth."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from datspace_contract.studio.presets import PRESETS
from datspace_contract.studio.voices import VOICES
from support.listening import Listener
from support.patches import heaviest, link_to

pytestmark = pytest.mark.slow
CEILING = 0.9


@pytest.fixture(scope="module")
def studio(long_visit, network):
    listener = Listener(long_visit, network.band("studio"))
    listener.page.goto(network.band("studio"))
    listener.play()

    def hear(patch, seconds=2, settle=1):
        name = f"Take {listener.page.evaluate('history.length')} {hash(str(patch)) % 1000}"
        listener.page.goto(network.band("studio") + link_to(patch | {"name": name}))
        expect(listener.page.get_by_label("name")).to_have_value(name)
        return listener.hear(seconds, settle)

    return hear


def alone(voice, **track):
    dry = {"id": "a", "voice": voice, "euclid": {"hits": 4}, "length": 3, "echo": 0, "reverb": 0}
    return {"tempo": 120, "space": 0, "tracks": [dry | track]}


def test_the_shipped_patches_are_as_loud_as_each_other_and_unlike(studio):
    sounds = {name: studio(patch, 4, settle=3) for name, patch in PRESETS.items()}
    for name, sound in sounds.items():
        print(f"{name}: RMS {sound.rms:.2f}, peak {sound.peak:.2f}, {sound.centroid:.0f} Hz")
    assert all(0.07 < sound.rms < 0.2 and sound.peak < CEILING for sound in sounds.values())
    assert all(one.distance(other) > 3 for one, other in combinations(sounds.values(), 2))


def test_every_voice_sounds(studio):
    peaks = {voice: studio(alone(voice), 1, settle=0.7).peak for voice in VOICES}
    print({voice: round(peak, 2) for voice, peak in peaks.items()})
    assert all(0.08 < peak < 0.6 for peak in peaks.values()), peaks


@pytest.mark.parametrize("voice", VOICES)
def test_each_knob_changes_its_voice(studio, voice):
    for knob in VOICES[voice].knobs.keys() - {"spread", "tremolo"}:
        low, high = (studio(alone(voice, knobs={knob: at})) for at in (0, 100))
        flutter = abs(high.flutter - low.flutter)
        assert low.distance(high, per_octave=12) > 0.3 or flutter > 0.05, knob


def test_sends_and_mute(studio):
    clap = {"steps": [{"at": 0}], "euclid": None, "knobs": {"decay": 0}}
    dry, echoed, reverberant = (
        studio(alone("clap", **clap, **send) | {"space": 80}, settle=settle).envelope
        for send, settle in [({}, 8), ({"echo": 100}, 2), ({"reverb": 100}, 2)]
    )
    short, *tails = (sum(level > 0.001 for level in heard) for heard in (dry, echoed, reverberant))
    assert min(tails) > 2 * short > 0
    assert studio(alone("drone", mute=True), 1, settle=4).peak < 0.001


@pytest.mark.parametrize("voice", VOICES)
def test_the_heaviest_patch_stays_under_the_limiter_and_the_engine_takes_it(studio, voice):
    """A node, a bundle or a buffer past the engine's limits is an error, which fails the test."""
    assert 0.3 < studio(heaviest(voice), 1, settle=2).peak < CEILING
    assert studio(alone("kick"), 1, settle=2).peak > 0.1
