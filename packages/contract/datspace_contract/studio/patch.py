"""A patch: all that the studio plays, as data.

`static/studio/patch.js` holds a patch to this model's schema and repeats the rules below that a
schema cannot state.
"""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator
from pydantic_core import to_json

from datspace_contract.core.errors import echo
from datspace_contract.core.model import SLUG_PATTERN, Model, OneLine, Trimmed, Whole
from datspace_contract.core.schema import shape_of
from datspace_contract.core.wording import describe
from datspace_contract.studio.voices import VOICES

STEPS_IN_BAR = 16
DEFAULT_TEMPO = 112
MAX_TRACKS = 12
MAX_LOOP = 64
# A cloud may hold 120 grains at once, which is far more work than any other voice.
MAX_HELD = 3

Scale = Literal[
    "phrygian",
    "aeolian",
    "dorian",
    "mixolydian",
    "ionian",
    "lydian",
    "pentatonic",
    "wholetone",
    "harmonic",
]
Root = Literal["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"]
if TYPE_CHECKING:
    VoiceName = str
else:
    VoiceName = Literal[tuple(VOICES)]

# Two decimals are finer than the ear, and keep a patch's size bounded.
_Short = AfterValidator(lambda value: round(value, 2))
Percent = Annotated[float, Field(ge=0, le=100), _Short]
Length = Annotated[float, Field(ge=0.1, le=MAX_LOOP), _Short]
Degree = Annotated[int, Field(ge=-14, le=21), Whole]
Place = Annotated[int, Field(ge=0, le=MAX_LOOP - 1), Whole]
TrackId = Annotated[str, Field(pattern=SLUG_PATTERN, max_length=16)]
Tempo = Annotated[int, Field(ge=50, le=180), Whole]


class Step(Model):
    at: Place = Field(description="Sixteenths from the start of the loop. Beats are 0, 4, 8, 12.")
    note: Degree = Field(0, description="Degrees of the scale above the chord's root.")
    velocity: Annotated[int, Field(ge=1, le=100), Whole] = 100
    chance: Annotated[int, Field(ge=0, le=100), Whole] = 100
    length: Length | None = Field(None, description="In steps, in place of the track's.")


class Euclid(Model):
    hits: Annotated[int, Field(ge=0, le=MAX_LOOP), Whole] = Field(
        description="How many, spread evenly over the loop."
    )
    rotate: Place = Field(0, description="Moves them this many steps later.")
    sway: Place = Field(0, description="Every other loop comes this many steps earlier.")
    notes: list[Degree] = Field(
        [0], min_length=1, max_length=16, description="Taken in turn, running on across loops."
    )


class Track(Model):
    id: TrackId = Field(description="Its name, such as bass or lead-2.")
    voice: VoiceName
    loop: Annotated[int, Field(ge=1, le=MAX_LOOP), Whole] = Field(
        STEPS_IN_BAR, description="Steps before the pattern repeats. A bar has 16."
    )
    steps: list[Step] = Field([], max_length=MAX_LOOP)
    euclid: Euclid | None = Field(None, description="A pattern in place of steps.")
    chance: Percent = Field(100, description="That each note plays, times a step's own.")
    length: Length = Field(2, description="Of each note, in steps. Drums have a decay knob.")
    octave: Annotated[int, Field(ge=-2, le=2), Whole] = 0
    stack: Annotated[int, Field(ge=1, le=4), Whole] = Field(
        1, description="Thirds piled on each note: 3 is a triad, 4 a seventh chord."
    )
    wander: Annotated[int, Field(ge=0, le=14), Whole] = Field(
        0, description="Raises notes by up to this many degrees, on a curve redrawn every 16 bars."
    )
    follow: bool = Field(True, description="Whether notes move with the patch's chords.")
    seed: TrackId | None = Field(None, description="Decides chance and wander. The id, if absent.")
    knobs: dict[str, Percent] = Field(
        {}, description="The voice's, by name. Others keep a default."
    )
    level: Percent = 60
    pan: Annotated[float, Field(ge=-100, le=100), _Short] = 0
    echo: Percent = Field(30, description="Sent to the echo.")
    reverb: Percent = Field(50, description="Sent to the reverb.")
    mute: bool = False

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        knobs = VOICES[self.voice].knobs
        for name in self.knobs:
            if name not in knobs:
                raise ValueError(
                    f"must not have the knob {echo(name)}, as {self.voice} has {', '.join(knobs)}"
                )
        if self.euclid and self.steps:
            raise ValueError("must have steps or euclid, not both")
        if self.euclid and self.euclid.hits > self.loop:
            raise ValueError(f"must have no more hits than its loop has steps, {self.loop}")
        places = [step.at for step in self.steps]
        if places and max(places) >= self.loop:
            raise ValueError(f"must have a loop over {max(places)} to hold a step at {max(places)}")
        if len(set(places)) < len(places):
            raise ValueError("must have at most one step at each place (stack makes chords)")
        return self


def _fit_together(tracks: list[Track]) -> list[Track]:
    if len({track.id for track in tracks}) < len(tracks):
        raise ValueError("must each have an id of their own")
    if sum(VOICES[track.voice].kind == "held" for track in tracks) > MAX_HELD:
        raise ValueError(f"must have at most {MAX_HELD} with the voice cloud or drone")
    return tracks


class Patch(Model):
    name: Annotated[str, Field(min_length=1, max_length=40), Trimmed, OneLine] = "Untitled"
    tempo: Tempo = Field(DEFAULT_TEMPO, description="Beats a minute.")
    swing: Percent = Field(0, description="Delays every second step. 67 makes triplets.")
    root: Root = "F"
    scale: Scale = Field("dorian", description="pentatonic is minor; harmonic is overtones 8-15.")
    chords: list[Annotated[int, Field(ge=-7, le=7), Whole]] = Field(
        [0],
        min_length=1,
        max_length=16,
        description="Each bar's root in turn, as a degree of the scale from 0.",
    )
    space: Percent = Field(45, description="The size of the echo and the reverb.")
    brightness: Percent = Field(90, description="A low-pass on the whole mix.")
    tracks: Annotated[list[Track], Field(max_length=MAX_TRACKS), AfterValidator(_fit_together)] = []

    def brief(self) -> dict[str, Any]:
        """The same patch with its defaults left out."""
        return self.model_dump(mode="json", exclude_defaults=True)


_NESTED = {
    "tracks": f"a list of up to {MAX_TRACKS} tracks, of which {MAX_HELD} may be a cloud or a drone",
    "steps": "a list of steps",
    "euclid": "a euclid",
}


def describe_fields() -> str:
    """A line on each field of a patch and of its parts, from their schemas."""
    lines = []
    parts = {"patch": Patch, "track": Track, "step": Step, "euclid": Euclid}
    for noun, model in parts.items():
        lines.append(f"Fields of a {noun}, with defaults in brackets:")
        shape = shape_of(model)
        for name in shape.fields:
            field = shape.part(name)
            default = ""
            if "default" in field.schema:
                default = f" [{to_json(field.schema['default']).decode()}]"
            kind, about = _NESTED.get(name) or describe(field), field.schema.get("description", "")
            lines.append(f"- {name}{default}: {kind}. {about}".strip())
    return "\n".join(lines)


def describe_voices() -> str:
    """A line on each voice and its knobs, for whoever composes without the editor."""
    lines = ["Knobs run from 0 to 100; the default is in brackets."]
    for name, voice in VOICES.items():
        knobs = "; ".join(f"{key} [{knob.start}] {knob.hint}" for key, knob in voice.knobs.items())
        held = " It needs no steps: one only moves it." if voice.kind == "held" else ""
        lines.append(f"{name}: {voice.about}{held} Knobs: {knobs}.")
    return "\n".join(lines)
