"""The patches that ship with the studio, as the plain data that `Patch` takes."""

from typing import Any


def _steps(*places: int, **shared: int) -> list[dict[str, int]]:
    return [{"at": at, **shared} for at in places]


def _tune(notes: dict[int, int], **shared: int) -> list[dict[str, int]]:
    return [{"at": at, "note": note, **shared} for at, note in notes.items()]


def _track(id: str, voice: str, level: int, **rest: Any) -> dict[str, Any]:
    return {"id": id, "voice": voice, "level": level, **rest}


_DRY = {"echo": 0, "reverb": 5}
_WET = {"echo": 100, "reverb": 100}

# Links that name the eight knobs of `static/studio/eight-knobs.js` are changes to this one.
DEFAULT: dict[str, Any] = {
    "name": "House",
    "chords": [0, 0, 5, 3],
    "tracks": [
        _track("kick", "kick", 63, euclid={"hits": 4}, **_WET),
        _track("hat", "hat", 44, euclid={"hits": 4, "rotate": 2}, **_WET),
        _track(
            "bass", "fold", 50, length=2.4, **_WET,
            steps=_tune({2: 0, 3: 7, 6: 0, 10: 0, 11: 7, 14: 0}),
        ),
        _track(
            "melody", "fm", 55, length=3.2, wander=6, seed="57d10a04", **_WET,
            euclid={"hits": 5, "sway": 2},
        ),
        _track("mist", "cloud", 30, **_WET),
    ],
}  # fmt: skip

_DUB = {
    "name": "Dub",
    "tempo": 118,
    "swing": 14,
    "root": "A",
    "scale": "aeolian",
    "chords": [0, 0, 0, 0, 0, 0, -2, -1],
    "space": 88,
    "brightness": 78,
    "tracks": [
        _track("kick", "kick", 62, euclid={"hits": 4}, knobs={"tune": 35, "decay": 24}, **_DRY),
        _track("hat", "hat", 34, euclid={"hits": 4, "rotate": 2}, pan=20, echo=15, reverb=20),
        _track(
            "shaker", "hat", 20, loop=15, euclid={"hits": 9}, chance=70, pan=-35, reverb=30,
            knobs={"tone": 20, "decay": 5},
        ),
        _track(
            "rim", "snare", 36, loop=32, steps=[{"at": 12}, {"at": 27, "chance": 60}], echo=100,
            knobs={"tune": 85, "snap": 15, "decay": 4},
        ),
        _track(
            "sub", "sub", 44, loop=32, octave=-1, length=2.5, **_DRY,
            steps=_tune({2: 0, 6: 0, 11: 0, 18: 0, 22: 0, 27: 2, 30: -1}),
        ),
        _track(
            "stab", "pad", 80, loop=32, stack=3, length=0.8, echo=100, reverb=70,
            steps=[*_steps(3, 6), *_steps(14, 22, 29, velocity=70, chance=45)],
            knobs={"cutoff": 24, "attack": 0, "release": 5},
        ),
        _track("air", "cloud", 14, reverb=100, knobs={"density": 10, "size": 70}),
    ],
}  # fmt: skip

_ACID = {
    "name": "Acid",
    "tempo": 132,
    "swing": 8,
    "root": "G",
    "scale": "phrygian",
    "space": 38,
    "tracks": [
        _track("kick", "kick", 66, euclid={"hits": 4}, knobs={"tune": 50, "decay": 20}, **_DRY),
        _track("clap", "clap", 48, steps=[*_steps(4, 12), *_steps(15, velocity=45, chance=25)]),
        _track("open", "hat", 36, euclid={"hits": 4, "rotate": 2}, knobs={"decay": 36}, echo=0),
        _track(
            "closed", "hat", 26, euclid={"hits": 16}, chance=78, pan=-25, **_DRY,
            knobs={"tone": 75, "decay": 4},
        ),
        _track(
            "line", "acid", 62, loop=14, length=0.9, wander=1, echo=55, reverb=20,
            steps=[
                *_tune({0: 0, 3: 7, 6: 3, 11: 7}),
                *_tune({1: 0, 4: 0, 7: 0, 9: -1, 12: 0}, velocity=55),
                *_tune({2: 0, 8: 8, 13: 4}, velocity=75, chance=50),
            ],
        ),
        _track(
            "toms", "tom", 36, loop=24, length=1.5, chance=65, pan=35,
            euclid={"hits": 5, "rotate": 3, "notes": [0, 4, 2]},
        ),
    ],
}  # fmt: skip

_GLASS = {
    "name": "Glass",
    "tempo": 76,
    "root": "D",
    "scale": "lydian",
    "chords": [0, 0, 1, 1, 5, 5, 4, 1],
    "space": 82,
    "brightness": 84,
    "tracks": [
        _track("ground", "drone", 34, follow=False, echo=0, knobs={"overtones": 35}),
        _track(
            "strings", "pad", 38, loop=32, steps=_steps(0), length=26, stack=3, echo=10, reverb=90,
            knobs={"cutoff": 16, "attack": 80, "release": 70},
        ),
        _track(
            "harp", "pluck", 56, loop=13, length=10, chance=85, pan=-25, echo=45, reverb=70,
            euclid={"hits": 6, "notes": [0, 4, 7, 2, 9]},
        ),
        _track(
            "chime", "bell", 36, loop=23, length=14, wander=7, chance=70, octave=1, pan=30,
            euclid={"hits": 3}, echo=70, reverb=90,
        ),
        _track("dust", "cloud", 14, reverb=100, knobs={"density": 0, "size": 25}),
    ],
}  # fmt: skip

_LATE = {
    "name": "Late",
    "tempo": 82,
    "swing": 48,
    "root": "D#",
    "scale": "ionian",
    "chords": [1, 4, 0, 5, 3, 2, 1, -3],
    "space": 42,
    "brightness": 58,
    "tracks": [
        _track(
            "kick", "kick", 58, loop=32, knobs={"tune": 55, "decay": 14}, **_DRY,
            steps=[*_steps(0, 10, 16, 26), *_steps(7, 19, 29, velocity=60, chance=60)],
        ),
        _track(
            "snare", "snare", 46, echo=5, reverb=35, knobs={"snap": 50, "decay": 22},
            steps=[*_steps(4, 12), *_steps(9, 15, velocity=28, chance=45)],
        ),
        _track(
            "hat", "hat", 40, pan=18, knobs={"tone": 30, "decay": 7}, **_DRY,
            steps=[*_steps(0, 4, 8, 12), *_steps(2, 6, 10, 14, velocity=60), *_steps(3, chance=35)],
        ),
        _track(
            "bass", "sub", 40, length=3, **_DRY,
            steps=[{"at": 0, "length": 6}, {"at": 10}, {"at": 14, "note": -3, "length": 1.5}],
        ),
        _track(
            "piano", "keys", 58, stack=4, length=14, echo=15, reverb=55,
            steps=[{"at": 0, "note": 2}, {"at": 7, "note": 2, "velocity": 60, "chance": 60}],
        ),
        _track(
            "vibes", "bell", 36, loop=28, length=7, wander=5, chance=60, echo=60, reverb=70,
            euclid={"hits": 7, "rotate": 2, "notes": [2, 4, 0]}, knobs={"shine": 15},
        ),
    ],
}  # fmt: skip

PRESETS = {"house": DEFAULT, "dub": _DUB, "acid": _ACID, "glass": _GLASS, "late": _LATE}
