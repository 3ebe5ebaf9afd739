"""A record whose sleeve is its score: rows are eighth notes and columns are scale degrees."""

import re
from dataclasses import dataclass

from datspace_site.assets.glyph import SIZE, Glyph, glyph_of

_SCALES = {
    "minor pentatonic": (0, 3, 5, 7, 10),
    "major pentatonic": (0, 2, 4, 7, 9),
    "dorian": (0, 2, 3, 5, 7, 9, 10),
    "phrygian": (0, 1, 3, 5, 7, 8, 10),
    "aeolian": (0, 2, 3, 5, 7, 8, 10),
    "lydian": (0, 2, 4, 6, 7, 9, 11),
    "mixolydian": (0, 2, 4, 5, 7, 9, 10),
}
_TEMPOS = (100, 112, 120, 128)
_LOWEST_ROOT = 48
NOTE_NAMES = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")

# A MIDI note and its velocity, from 0 to 1.
Note = tuple[int, float]


@dataclass(frozen=True)
class Record:
    number: str
    sleeve: Glyph
    key: str
    bpm: int
    rows: list[list[Note]]


def record_of(number: str) -> Record:
    sleeve = glyph_of(number.lower())
    mode, scale = list(_SCALES.items())[sleeve.seed[16] % len(_SCALES)]
    root = sleeve.seed[17] % 12

    def note(run: re.Match[bytes]) -> Note:
        octave, degree = divmod(run.start(), len(scale))
        velocity = 0.6 + 0.4 * min(len(run[0]), 8) / 8
        return _LOWEST_ROOT + root + 12 * octave + scale[degree], round(velocity, 2)

    # A run of lit cells is one note, struck at its left end. The mirrored half is silent.
    rows = [
        [note(run) for run in re.finditer(b"\1+", bytes(row)) if run.start() < SIZE // 2]
        for row in sleeve.cells
    ]
    bpm = _TEMPOS[sleeve.seed[18] % len(_TEMPOS)]
    return Record(number, sleeve, f"{NOTE_NAMES[root]} {mode}", bpm, rows)
