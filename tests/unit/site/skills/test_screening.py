"""What `check_skills` and `search` make of the graph: grades, years, order and privacy."""

from datetime import date
from types import SimpleNamespace

import pytest

from datspace_contract.insights.unanswered import words_not_found
from datspace_contract.skills.tools import CHECK_SKILLS, SkillsQuery
from support.searchable import catalog_of, entry


def reply(catalog, *skills):
    source = SimpleNamespace(catalog=catalog, today=date(2026, 12, 31))
    return CHECK_SKILLS.run(source, SkillsQuery(skills=list(skills) or None))


def ask(catalog, skill):
    return reply(catalog, skill).skills[0]


def job(start, end, *highlights, position="Engineer"):
    dates = {"startDate": start} | ({"endDate": end} if end else {})
    return {"name": "Acme", "position": position, "highlights": list(highlights), **dates}


@pytest.fixture(scope="module")
def catalog():
    return catalog_of(
        entry("post:remark", "I tuned Kafka once more.", date="2026-01-01"),
        entry("post:tagged", "A quiet week.", tags=["kafka"], date="2026-02-01"),
        entry("toy", "I wrote a viewer for Kafka.", date="2025-01-01"),
        entry("fast", "It reads 9,000 records a second from Kafka.", date="2021-01-01"),
        entry("harbour", "I built it on Kafka.", title="Harbour", date="2020-03-01"),
        work=[
            job("2020-01", None, "Launched Harbour.", "Wrote Python.", "Profiled our Python."),
            job("2010-01", "2019-12", "Built a shop in Django."),
        ],
        skills=[{"name": "Languages", "keywords": ["Haskell"]}],
    )


@pytest.mark.parametrize(
    ("skill", "found", "match", "via"),
    [
        ("Kafka", True, "named", None),
        ("event streaming", True, "implied", "Kafka"),
        ("Haskell", False, "listed", None),
        ("Pulsar", False, "related", "Kafka"),
        ("basket weaving", False, "none", None),
    ],
)
def test_each_grade(catalog, skill, found, match, via):
    finding = ask(catalog, skill)
    assert (finding.found, finding.match, finding.via) == (found, match, via)
    assert bool(finding.evidence) is found


def test_a_language_does_not_imply_its_framework():
    assert not ask(catalog_of(entry("one", "I wrote it in Python.")), "Django").found


def test_either_part_will_do_for_or_and_both_are_needed_for_and(catalog):
    either, both = reply(catalog, "Python or Scala", "Python and Scala").skills
    assert (either.found, both.found) == (True, False)
    assert [part.found for part in both.parts] == [True, False]
    assert "some of its parts" in both.note


def test_a_sentence_that_shows_two_parts_is_quoted_once():
    catalog = catalog_of(entry("one", "I wrote it in Python and Java."))
    assert len(ask(catalog, "Python/Java").evidence) == 1


def test_years_say_what_they_rest_on(catalog):
    finding = ask(catalog, "5+ years of Python")
    assert (finding.yearsAsked, finding.years) == (5, 17)
    assert finding.yearsBasis == (
        "2 jobs are counted whole. 10 years rest on a single mention in a job."
    )


def test_a_work_that_a_job_names_counts_for_the_job(catalog):
    finding = ask(catalog, "Kafka")
    assert (finding.years, finding.lastUsed) == (7, "2026-12")
    assert finding.evidence[0].job == "Engineer, Acme"


def test_the_best_evidence_is_first(catalog):
    ids = [piece.id for piece in ask(catalog, "Kafka").evidence]
    assert ids == ["work:harbour", "work:fast", "work:toy", "post:remark", "post:tagged"]


def test_what_was_done_comes_before_a_job_title():
    work = [job("2020-01", None, "Led a team of five engineers.", position="Tech Lead")]
    assert "five" in ask(catalog_of(work=work), "technical leadership").evidence[0].quote


def test_each_of_thirty_skills_has_its_best_piece():
    names = [f"Gadget{letter}{other}" for letter in "abcde" for other in "uvwxyz"]
    posts = [entry(f"post:{n}", f"I like using {n}.", date="2026-01-01") for n in names]
    works = [entry(n, f"I built it with {n}.", date="2020-01-01") for n in names]
    findings = reply(catalog_of(*posts, *works), *names).skills
    assert [each.evidence[0].id for each in findings] == [f"work:{name}" for name in names]


def test_the_tag_of_a_post_that_denies_it_shows_nothing():
    catalog = catalog_of(entry("post:no", "I have never used Scala.", tags=["scala"]))
    assert [each.found for each in reply(catalog, "Scala", "JVM").skills] == [False, False]


def test_a_miss_points_to_the_inventory(catalog):
    assert "does not mean" in reply(catalog, "Pulsar").note
    assert reply(catalog, "Kafka").note is None
    inventory = reply(catalog).inventory
    assert {"Kafka", "Python", "Django"} <= set(inventory["named"])
    assert "event streaming" in inventory["implied"]
    assert "Haskell" in inventory["listed"]


def test_an_unlisted_entry_leaves_no_trace():
    text = "I ran Kafka. I have never used Scala."
    hidden = catalog_of(entry("post:hidden", text, tags=["secret"], is_unlisted=True))
    for skills in ((), ("Kafka", "Pulsar", "Scala", "event streaming", "secret")):
        assert reply(hidden, *skills) == reply(catalog_of(), *skills)


def test_an_ads_wrapping_is_not_an_unanswered_word(catalog):
    result = reply(catalog, "5+ years of strong Scala experience", "Python and Elixir")
    assert words_not_found({}, result) == {"scala", "elixir"}


def test_search_has_the_exact_match_before_what_implies_it():
    catalog = catalog_of(
        entry("implied", "Django, Django and more Django.", title="Django", date="2026-01-01"),
        entry("exact", "A long day. " * 40 + "Some Python too.", date="2020-01-01"),
    )
    found = catalog.search("Python", 10, "")
    assert [each.id for each in found.results] == ["work:exact", "work:implied"]


def test_search_quotes_what_implies_a_word_and_says_that_the_word_is_absent():
    catalog = catalog_of(entry("shop", "A long day. " * 40 + "The shop runs on Django."))
    found = catalog.search("Python", 10, "")
    assert "Django" in found.results[0].text
    assert list(found.unknownWords) == ["python"]
