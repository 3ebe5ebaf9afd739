"""Weights to a decision, and the local draw that supplies them when the model cannot."""

import math
from collections.abc import Mapping
from typing import TypeVar

from datspace_fm.chance import fnv1a, mulberry32
from datspace_fm.models import (
    MIN_SIGMA,
    RATINGS,
    SCALES,
    SYSTEMS,
    TEMPOS,
    Answers,
    Decision,
    Scale,
    System,
    Tempo,
)

Option = TypeVar("Option", System, Scale)


def key_of(answers: Answers) -> str:
    return f"{fnv1a(answers.canonical):08x}"


def weigh(
    systems: Mapping[System, float],
    scales: Mapping[Scale, float],
    bpm: Tempo,
    ratings: Mapping[str, float],
) -> Decision:
    """The heaviest system and scale win, and the first wins a tie."""
    system_shares, scale_shares = _shares(systems), _shares(scales)
    first, second, *_ = sorted(system_shares.values(), reverse=True)
    return Decision(
        system=max(system_shares, key=system_shares.__getitem__),
        systems=system_shares,
        scale=max(scale_shares, key=scale_shares.__getitem__),
        scales=scale_shares,
        bpm=bpm,
        sigma=max(second / first, MIN_SIGMA),
        **ratings,
    )


def draw(answers: Answers) -> Decision:
    """A decision seeded by the answers alone. The page's `fm/draw.js` makes the same one."""
    chance = mulberry32(fnv1a(f"local|{answers.canonical}"))
    # Exponential weights, once normalised, make every split of probability equally likely.
    systems = {system: -math.log(1 - next(chance)) for system in SYSTEMS}
    scales = {scale: -math.log(1 - next(chance)) for scale in SCALES}
    bpm = TEMPOS[int(next(chance) * len(TEMPOS))]
    return weigh(systems, scales, bpm, {rating: next(chance) for rating in RATINGS})


def _shares(weights: Mapping[Option, float]) -> dict[Option, float]:
    total = sum(weights.values())
    return {name: weight / total if total else 1 / len(weights) for name, weight in weights.items()}
