"""Which sentences claim the skill that stands in their brackets. Model-labelled."""

import re

import pytest

from datspace_contract.search.everyday import is_common_noun
from datspace_contract.skills.stance import is_claimed

NOT_CLAIMED = {
    "a denial": (
        "None of my jobs so far has involved [Kafka].",
        "No hands-on [Hadoop] experience.",
        "I have no production experience with Pulumi, [Terraform] or Ansible.",
        "[Terraform] was out of scope for my role.",
        "We held no health data, so [HIPAA] never came up.",
        "My knowledge of [Tableau] is nil.",
        "The [backups were never restored].",
    ),
    "a wish": (
        "He hopes eventually to pick up [GraphQL].",
        "[Scala] is a language I keep meaning to pick up.",
        "TODO: port this to [TypeScript].",
    ),
    "a thing turned down": (
        "We came close to adopting [MongoDB].",
        "Chose PostgreSQL over [MongoDB].",
        "The move to [Docker] was put on hold.",
        "A customer asked for [SAML], but we declined to build it.",
    ),
    "a supposition": (
        "Had we run an [A/B test], we might have caught it.",
        "One could build this in [Django].",
        "Is [Istio] worth it?",
    ),
    "another's work": (
        "Our platform group operates the [Kubernetes] clusters.",
        "I was [mentored] by a staff engineer.",
        "Paired daily with the [tech lead].",
        "Hired [Java] developers.",
        "Sold [Salesforce] licences.",
        "Hired a consultant to build the [PyTorch] model.",
    ),
    "disowned later": (
        "The app was in [Kotlin], but I never touched it.",
        "The backend ran on [Django]; I only wrote the UI.",
    ),
}
CLAIMED = (
    "Never lost a message with [Kafka].",
    "Upgraded [PostgreSQL] with no downtime.",
    "Not only wrote [Python] but taught it.",
    "Chose [PostgreSQL] over MongoDB.",
    "Migrated from [MySQL] to PostgreSQL.",
    "My team and I moved everything to [Terraform].",
    "Led the team that rolled out [Kubernetes].",
    "[Hired Java developers].",
    "Worked for six years as a [Java] developer.",
    "[Python] is my main language.",
    "Added [Redis] so that pages will load if the database is down.",
    "Built a [Kafka] pipeline used by another team.",
)


@pytest.mark.parametrize("sentence", [each for kind in NOT_CLAIMED.values() for each in kind])
def test_a_mention_is_no_claim(sentence):
    assert not is_claimed(*re.split(r"[][]", sentence))


@pytest.mark.parametrize("sentence", CLAIMED)
def test_a_deed_is_a_claim(sentence):
    assert is_claimed(*re.split(r"[][]", sentence))


@pytest.mark.parametrize(
    ("text", "is_common"),
    [
        ("Fed a python at the zoo.", True),
        ("Rewrote the python script.", False),
        ("Wrote it in python.", False),
        ("all my python, in lower case", False),
    ],
)
def test_a_name_without_its_capital_needs_a_sign_of_a_tool(text, is_common):
    assert is_common_noun(text, *re.search("python", text).span()) == is_common
