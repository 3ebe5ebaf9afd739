"""The CV's table of sections agrees with its models."""

from typing import get_args, get_origin

from datspace_contract.cv.profile import Profile
from datspace_contract.cv.sections import SECTIONS, Section


def lists_in_a_profile():
    for name, field in Profile.model_fields.items():
        for kind in (field.annotation, *get_args(field.annotation)):
            if get_origin(kind) is list and name != "notStated":
                yield name, get_args(kind)[0]


def test_each_list_has_a_section_that_names_only_its_keys():
    models, usual = dict(lists_in_a_profile()), Section("")
    assert models.keys() == SECTIONS.keys()
    for name, section in SECTIONS.items():
        named = [section.heading, section.body, section.facts, *(section.evidence or ())[2:]]
        named += {section.text, section.keywords} - {usual.text, usual.keywords}
        assert set(" ".join(named).split()) <= set(models[name].model_fields), name
