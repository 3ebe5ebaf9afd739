"""Edits to a studio patch."""

import pytest

from datspace_contract.core.errors import Problem
from datspace_contract.studio.edits import Edit, edited
from datspace_contract.studio.presets import DEFAULT, PRESETS
from support.patches import largest
from support.studio import setting


def after(*edits, patch=DEFAULT):
    return edited(patch, [Edit(**edit) for edit in edits])


def track(patch, id):
    return next(found for found in patch["tracks"] if found["id"] == id)


def test_set_changes_only_what_it_names():
    patch = after(setting(tempo=90), setting(track="bass", level=10))
    assert patch["tempo"] == 90 and patch["chords"] == DEFAULT["chords"]
    assert track(patch, "bass") == track(after(setting()), "bass") | {"level": 10}


def test_knobs_merge_null_restores_a_default_and_a_new_voice_drops_the_old_knobs():
    turns = [setting(track="melody", knobs={name: 9}) for name in ("metal", "ratio")]
    turned = after(*turns)
    assert track(turned, "melody")["knobs"] == {"metal": 9, "ratio": 9}
    reset = after(setting(track="melody", knobs={"metal": None}, wander=None), patch=turned)
    assert track(reset, "melody")["knobs"] == {"ratio": 9}
    assert "wander" not in track(reset, "melody")
    assert "knobs" not in track(
        after(setting(track="melody", voice="bell"), patch=turned), "melody"
    )


def test_one_kind_of_pattern_replaces_the_other():
    patch = after(
        setting(track="kick", steps=[{"at": 3}]), setting(track="bass", euclid={"hits": 3})
    )
    assert "euclid" not in track(patch, "kick") and "steps" not in track(patch, "bass")


def test_add_remove_and_load():
    adding = {"op": "add", "track": "harp", "values": {"voice": "pluck"}}
    patch = after({"op": "load"}, adding)
    assert patch == {"tracks": [{"id": "harp", "voice": "pluck"}]}
    assert after({"op": "remove", "track": "harp"}, patch=patch) == {}
    for name, preset in PRESETS.items():
        assert after({"op": "load", "preset": name})["name"] == preset["name"]


@pytest.mark.parametrize(
    ("edit", "fix"),
    [
        (setting(track="bas", level=1), "The tracks are kick, hat, bass"),
        (setting(track="bass", levle=1), "Rename it to level"),
        (setting(track="bass", knobs={"metal": 1}), "It has fold, cutoff"),
        (setting(track="bass", knobs=[1]), "knobs"),
        (setting(track="bass", id="kick"), "an id of their own"),
        (setting(tempo=500), "from 50 to 180"),
        ({"op": "add", "track": "kick", "values": {"voice": "kick"}}, "Use another id"),
        ({"op": "add", "track": "new"}, "one of kick, snare"),
        ({"op": "remove"}, "Set track"),
        ({"op": "set", "preset": "dub"}, "Set op to load"),
        ({"op": "load", "track": "kick"}, "Remove track"),
    ],
)
def test_a_bad_edit_is_named_and_gets_a_fix(edit, fix):
    with pytest.raises(Problem) as refusal:
        after(setting(tempo=90), edit)
    assert "edits.1: " in refusal.value.message and fix in refusal.value.fix


def test_a_patch_past_the_size_that_goes_on_air_is_refused():
    with pytest.raises(Problem, match="at most 16,384 go on air"):
        after({"op": "load", "values": largest()})
