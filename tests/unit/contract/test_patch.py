"""What a studio patch may hold."""

import json

import pytest

from datspace_contract.core.errors import Problem
from datspace_contract.core.validation import validated
from datspace_contract.studio.patch import Patch, describe_voices
from datspace_contract.studio.presets import PRESETS
from datspace_contract.studio.voices import VOICES
from support.patches import REFUSED, largest


@pytest.mark.parametrize("name", PRESETS)
def test_a_shipped_patch_passes_and_survives_both_of_its_forms(name):
    patch = validated(Patch, PRESETS[name], "the patch")
    assert Patch(**patch.plain()) == Patch(**patch.brief()) == patch


@pytest.mark.parametrize(("patch", "said"), REFUSED)
def test_a_refusal_names_the_place_and_the_rule(patch, said):
    with pytest.raises(Problem) as refusal:
        validated(Patch, patch, "the patch")
    assert said in f"{refusal.value.message} {refusal.value.fix}"


def test_the_largest_patch_fits_in_a_request():
    assert len(json.dumps(Patch(**largest()).plain(), separators=(",", ":"))) < 56_000


def test_every_voice_and_knob_is_described():
    lines = dict(line.split(": ", 1) for line in describe_voices().splitlines()[1:])
    assert list(lines) == list(VOICES)
    assert all(f"{knob} [" in lines[name] for name in VOICES for knob in VOICES[name].knobs)
