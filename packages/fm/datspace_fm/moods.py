"""The options in words, for the model and for the page.

Each is a mood and a familiar use. Musical terms would leave the model nothing to match an
answer with, and it would settle on one option whatever the answers were.
"""

from typing import NamedTuple

from datspace_fm.models import Scale, System


class Mood(NamedTuple):
    feeling: str
    use: str

    def __str__(self) -> str:
        return f"{self.feeling}, like {self.use}."


SYSTEM_MOODS: dict[System, Mood] = {
    "sine": Mood("Cool, exact and spotless", "the beeps of a laboratory working through the night"),
    "pulse": Mood("Playful, springy and off balance", "the music for a cartoon chase"),
    "grain": Mood("Soft, misty and scattered", "a nature film of drizzle, dust and fireflies"),
    "drone": Mood("Still, vast and patient", "the long held note of a meditation"),
    "fold": Mood("Driving, physical and relentless", "a basement club at three in the morning"),
    "bits": Mood("Busy, mechanical and nostalgic", "an arcade game on an old home computer"),
}

SCALE_MOODS: dict[Scale, Mood] = {
    "phrygian": Mood("Tense, dark and dangerous", "the music before a duel"),
    "aeolian": Mood("Sad, tender and lonely", "a ballad for a goodbye in the rain"),
    "dorian": Mood("Easy, confident and streetwise", "a funk band on a night drive"),
    "lydian": Mood("Hopeful, bright and full of wonder", "the flying scene in a children's film"),
    "pentatonic": Mood("Plain, warm and homely", "a folk tune hummed by a fire"),
    "wholetone": Mood("Dizzy, odd and unreal", "the harp that starts a dream on television"),
    "harmonic": Mood("Solemn, ancient and pure", "bells and horns across a mountain valley"),
}

# Each rubric's question, and its levels from lowest to highest.
RUBRICS: dict[str, tuple[str, list[str]]] = {
    "tempo": (
        "How fast does this person want to move?",
        [
            "Lying still, nearly asleep",
            "Breathing slowly in a chair",
            "Wandering with nowhere to be",
            "An easy walk",
            "A brisk walk with a purpose",
            "Dancing",
            "Running",
            "Racing flat out",
        ],
    ),
    "density": (
        "How much does this person want going on at once?",
        [
            "Almost nothing: an empty room",
            "A little: a dripping tap",
            "Some: a quiet street",
            "Plenty: a busy market",
            "No gaps at all: a downpour",
        ],
    ),
    "brightness": (
        "How bright is this person's mood?",
        [
            "Muffled: under a blanket in the dark",
            "Dim: a lamp at dusk",
            "Even: an overcast noon",
            "Clear: a frosty morning",
            "Glaring: sun on snow, or a strobe",
        ],
    ),
    "space": (
        "How large is the place this person imagines?",
        [
            "Close and dry: a cupboard",
            "Small: a kitchen",
            "Roomy: a dance hall",
            "Huge: a cathedral",
            "Endless: open sea or the night sky",
        ],
    ),
    "motion": (
        "How much change does this person want?",
        [
            "None: a frozen lake",
            "Barely any: a shadow crossing a wall",
            "Steady: clouds going by",
            "Frequent: the view from a train",
            "Constant: a flock of starlings",
        ],
    ),
}
