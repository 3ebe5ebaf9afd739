"""What `POST /decide` takes and gives."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from datspace_contract.core.model import Model

System = Literal["sine", "pulse", "grain", "drone", "fold", "bits"]
Scale = Literal["phrygian", "aeolian", "dorian", "lydian", "pentatonic", "wholetone", "harmonic"]
Tempo = Literal[60, 72, 84, 96, 108, 120, 135, 150]
Letter = Literal["a", "b", "c", "d"]
Reason = Literal["rate_limited", "over_budget", "unavailable"]

# The order of each is part of the wire: the local draw and ties follow it.
SYSTEMS: tuple[System, ...] = get_args(System)
SCALES: tuple[Scale, ...] = get_args(Scale)
TEMPOS: tuple[Tempo, ...] = get_args(Tempo)
LETTERS: tuple[Letter, ...] = get_args(Letter)
RATINGS = ("density", "brightness", "space", "motion")
MAX_ANSWERS = 7
MIN_SIGMA = 0.03

QuestionId = Annotated[str, Field(pattern=r"^q[0-9]{3}$")]
Share = Annotated[float, Field(ge=0, le=1)]


class Answer(Model):
    q: QuestionId = Field(description="A question's id.")
    a: Letter = Field(description="Which of its four answers.")


class Answers(Model):
    v: Literal[1]
    answers: Annotated[list[Answer], Field(min_length=1, max_length=MAX_ANSWERS)]

    @field_validator("v", mode="before")
    @classmethod
    def _refuse_true(cls, value: object) -> object:
        return None if value is True else value  # to Python, True == 1

    @model_validator(mode="after")
    def _check_repeats(self) -> Self:
        if len({answer.q for answer in self.answers}) < len(self.answers):
            raise ValueError("a question is answered twice")
        return self

    @property
    def ordered(self) -> list[Answer]:
        return sorted(self.answers, key=lambda answer: answer.q)

    @property
    def canonical(self) -> str:
        """One text for the same answers in any order, such as `v1|q007:a|q008:a`."""
        return "|".join([f"v{self.v}", *(f"{answer.q}:{answer.a}" for answer in self.ordered)])


class Decision(Model):
    system: System
    systems: dict[System, Share] = Field(description="Each system's probability.")
    scale: Scale
    scales: dict[Scale, Share] = Field(description="Each scale's probability.")
    bpm: Tempo
    density: Share
    brightness: Share
    space: Share
    motion: Share
    sigma: Annotated[float, Field(ge=MIN_SIGMA, le=1)] = Field(
        description="Doubt: the second system's probability over the first's."
    )


class Verdict(Model):
    """A decision and who made it. The model's are cached in this form."""

    decision: Decision
    source: Literal["clef-flash", "local"]
    reason: Reason | None = Field(default=None, description="Why the model did not decide.")
    inputTokens: int | None = None
    costUsd: float | None = None


class Decided(Verdict):
    key: Annotated[str, Field(pattern=r"^[0-9a-f]{8}$")] = Field(
        description="A hash of the answers, which seeds the station's patterns."
    )
    cached: bool
    ms: int = Field(description="How long the server took.")
    serverTime: int = Field(description="The server's clock, in milliseconds since 1970.")
