"""Model-labelled pairs of an ad's words and a sentence, each put to a site of that one sentence."""

from datetime import date
from pathlib import Path
from types import SimpleNamespace

from datspace_contract.skills.tools import CHECK_SKILLS, SkillsQuery
from support.searchable import catalog_of, entry


def is_found(skill, sentence):
    source = SimpleNamespace(catalog=catalog_of(entry("work", sentence)), today=date(2026, 12, 31))
    return CHECK_SKILLS.run(source, SkillsQuery(skills=[skill])).skills[0].found


def pairs(label):
    lines = Path(__file__).with_name("pairs.tsv").read_text("utf-8").splitlines()
    return [line.split("\t")[1:] for line in lines if line.startswith(f"{label}\t")]


def test_nothing_is_falsely_claimed():
    assert len(pairs("no")) > 50
    assert [pair for pair in pairs("no") if is_found(*pair)] == []


def test_nine_in_ten_are_found():
    missed = [pair for pair in pairs("yes") if not is_found(*pair)]
    assert len(missed) <= len(pairs("yes")) / 10, missed
