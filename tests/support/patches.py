"""Studio patches at the contract's edges, for the model and for the browser's check."""

import json
import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

from datspace_contract.studio.patch import MAX_HELD, MAX_LOOP, MAX_TRACKS
from datspace_contract.studio.voices import VOICES


def one_track(**track):
    return {"tracks": [{"id": "a", "voice": "fm"} | track]}


# Each with words from its refusal.
REFUSED = [
    ({"tempo": 181}, "tempo"),
    ({"tempo": 99.5}, "tempo"),
    ({"scale": "blues"}, "dorian"),
    ({"name": "two\nlines"}, "U+000A"),
    ({"name": " "}, "name"),
    ({"chords": []}, "chords"),
    ({"code": "alert(1)"}, '"code" is not a parameter'),
    ({"tracks": [{"id": f"t{n}", "voice": "fm"} for n in range(13)]}, "12"),
    ({"tracks": [{"id": f"t{n}", "voice": "cloud"} for n in range(4)]}, "at most 3"),
    ({"tracks": [{"id": "a", "voice": "fm"}] * 2}, "an id of their own"),
    ({"tracks": [{"id": "a"}]}, "voice is missing"),
    (one_track(id="Lead 1"), "tracks.0.id"),
    (one_track(voice="ds_master"), "tracks.0.voice"),
    (one_track(knobs={"amp": 9}), "fm has metal, ratio, spread"),
    (one_track(knobs={"constructor": 9}), "fm has metal, ratio, spread"),
    (one_track(knobs={"metal": 101}), "metal"),
    (one_track(level=[1]), "level"),
    (one_track(steps=[{"at": 16}]), "a loop over 16"),
    (one_track(steps=[{"at": 64}], loop=64), "steps.0.at"),
    (one_track(steps=[{"at": 1}, {"at": 1}]), "one step at each place"),
    (one_track(steps=[{"at": 1}], euclid={"hits": 3}), "not both"),
    (one_track(euclid={"hits": 17}), "no more hits"),
    (one_track(euclid={"hits": 3, "notes": []}), "notes"),
]


def largest():
    steps = [{"at": at, "note": -14, "length": 63.123456} for at in range(MAX_LOOP)]
    knobs = dict.fromkeys(VOICES["acid"].knobs, 100 / 3)
    track = {"voice": "acid", "loop": MAX_LOOP, "steps": steps, "knobs": knobs, "seed": "s" * 16}
    return {"tracks": [track | {"id": f"{number:016}"} for number in range(MAX_TRACKS)]}


def heaviest(voice):
    """Every step of every track, as fast, long, high, thick and loud as the contract takes."""

    def track(number, name):
        most = {"length": MAX_LOOP, "stack": 4, "level": 100, "echo": 100, "reverb": 100}
        pattern = {"hits": 16, "notes": [-14, 0, 21]}
        knobs = dict.fromkeys(VOICES[name].knobs, 100)
        return {"id": f"t{number}", "voice": name, "euclid": pattern, "knobs": knobs, **most}

    others = "pad" if VOICES[voice].kind == "held" else voice
    names = [voice] * MAX_HELD + [others] * (MAX_TRACKS - MAX_HELD)
    return {"tempo": 180, "space": 100, "tracks": [track(*pair) for pair in enumerate(names)]}


def link_to(patch):
    packed = urlsafe_b64encode(zlib.compress(json.dumps(patch).encode())).decode()
    return f"#patch={packed.rstrip('=')}&v=1"


def patch_in(url):
    packed = re.search("#patch=([^&]*)", url)[1]
    return json.loads(zlib.decompress(urlsafe_b64decode(packed + "==")))
