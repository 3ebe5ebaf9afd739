"""The request to Clef Flash, which scores options and writes no text, and its reply."""

import math
from typing import Annotated, Any

from pydantic import BaseModel, Field

from datspace_fm.bank import Bank
from datspace_fm.chance import fnv1a, mulberry32, shuffled
from datspace_fm.decision import weigh
from datspace_fm.models import RATINGS, SCALES, SYSTEMS, TEMPOS, Answers, Verdict
from datspace_fm.moods import RUBRICS, SCALE_MOODS, SYSTEM_MOODS

MODEL_ID = "@cf/cloudflare/clef-flash"
USD_PER_MILLION_TOKENS = 0.038
_NOTE = (
    "A listener answered these odd questions so that a radio station could be tuned for them."
    " Read the answers together, as one mood, and not literally."
)


def request_for(answers: Answers, bank: Bank) -> dict[str, Any]:
    """Every word comes from the bank or from this package; a visitor supplies only ids."""
    # Shuffled, so that a liking for the first option favours no option in particular.
    chance = mulberry32(fnv1a(answers.canonical))
    systems = {name: str(SYSTEM_MOODS[name]) for name in shuffled(SYSTEMS, chance)}
    scales = {name: str(SCALE_MOODS[name]) for name in shuffled(SCALES, chance)}
    questions = {
        "system": _question("choice", "Which kind of sound suits this person?", systems),
        "scale": _question("choice", "Which feeling is closest to this person's?", scales),
        **{name: _question("score", *rubric) for name, rubric in RUBRICS.items()},
    }
    state = {"note": _NOTE, "answers": [bank.wording(answer) for answer in answers.ordered]}
    return {"model": "clef-flash", "state": state, "questions": questions}


def _question(kind: str, instructions: str, criteria: object) -> dict[str, object]:
    return {"type": kind, "instructions": instructions, "criteria": criteria}


class _Choice(BaseModel):
    choice: str
    probabilities: dict[str, Annotated[float, Field(ge=0, le=1, strict=True)]]


class _Score(BaseModel):
    score: Annotated[float, Field(strict=True, allow_inf_nan=False)]


class _Answers(BaseModel):
    system: _Choice
    scale: _Choice
    tempo: _Score
    density: _Score
    brightness: _Score
    space: _Score
    motion: _Score


class _Usage(BaseModel):
    input_tokens: Annotated[int, Field(ge=0, le=10**9)]


class _Reply(BaseModel):
    answers: _Answers
    usage: _Usage | None = None


def read_reply(reply: object) -> Verdict:
    """Raises ValueError for a reply of any other shape than the documented one."""
    parsed = _Reply.model_validate(reply)
    answers = parsed.answers
    top = {name: len(levels) - 1 for name, (_, levels) in RUBRICS.items()}
    scores = {name: min(max(getattr(answers, name).score, 0), top[name]) for name in RUBRICS}
    decision = weigh(
        {name: answers.system.probabilities.get(name, 0) for name in SYSTEMS},
        {name: answers.scale.probabilities.get(name, 0) for name in SCALES},
        TEMPOS[math.floor(scores["tempo"] + 0.5)],
        {rating: scores[rating] / top[rating] for rating in RATINGS},
    )
    tokens = parsed.usage.input_tokens if parsed.usage else None
    cost = None if tokens is None else tokens * USD_PER_MILLION_TOKENS / 10**6
    return Verdict(decision=decision, source="clef-flash", inputTokens=tokens, costUsd=cost)
