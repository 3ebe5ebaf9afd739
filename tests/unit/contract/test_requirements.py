"""A requirement as an ad words it is read as the right skills, and never as a wider one."""

from datetime import date
from types import SimpleNamespace

import pytest

from datspace_contract.skills.requirements import read_requirement
from datspace_contract.skills.tools import CHECK_SKILLS, SkillsQuery
from support.searchable import catalog_of, entry


@pytest.fixture(scope="module")
def lookup():
    return catalog_of(entry("work")).sources.index.opening_name


def finding(skill, text="", **sections):
    catalog = catalog_of(entry("work", text), **sections)
    source = SimpleNamespace(catalog=catalog, today=date(2026, 12, 31))
    return CHECK_SKILLS.run(source, SkillsQuery(skills=[skill])).skills[0]


@pytest.mark.parametrize(
    ("asked", "needs"),
    [
        ("DNS management", "DNS"),
        ("GDPR compliance", "GDPR"),
        ("Running Kafka in production", "Kafka"),
        ("Hands-on Kubernetes at scale", "Kubernetes"),
        ("Python, Go, or Rust", "Python | Go | Rust"),
        ("Python and Django or Flask", "Python & Django | Flask"),
        ("At least one of Java, Kotlin, Scala", "Java | Kotlin | Scala"),
        ("Frameworks such as Django, Flask", "Django | Flask"),
        ("Backend development, ideally in Go", "backend development"),
        ("Java 11 or later", "Java"),
        ("Python libraries (pandas, NumPy)", "pandas | NumPy"),
        ("Kubernetes (EKS preferred)", "Kubernetes"),
        ("Java 8/11", "Java"),
        ("Python 3.x", "Python"),
        ("ISO 99001", "iso+99001"),
        ("Go deep on Kafka", "Kafka"),
        ("Excel at Python", "Python"),
        ("Q/Z", "q+z"),
        ("automating tests", "test automation"),
        ("German", "German language"),
        ("Unit and integration testing", "unit testing & integration testing"),
        ("MySQL or PostgreSQL wrangling", "MySQL+wrangling | PostgreSQL+wrangling"),
        ("Python or a related field", "Python"),
        ("Building regulations", "building+regulations"),
    ],
)
def test_a_requirement_is_read_as_its_skills(lookup, asked, needs):
    read = read_requirement(asked, lookup).needs
    assert " & ".join(" | ".join("+".join(p.names + p.words) for p in n) for n in read) == needs


@pytest.mark.parametrize("asked", ["Golang (Go)", "Retrieval-augmented generation (RAG)"])
def test_two_spellings_are_one_part(lookup, asked):
    assert len(read_requirement(asked, lookup).parts) == 1


@pytest.mark.parametrize(
    ("asked", "years"),
    [
        ("5+ years of Java", 5),
        ("five (5) years' Java", 5),
        ("3-5 yrs Java", 3),
        ("Java (over 4 years)", 4),
        ("A decade of Java", 10),
        ("24 months of Java", 2),
        ("Java 17", None),
    ],
)
def test_years_are_read_in_any_form(lookup, asked, years):
    read = read_requirement(asked, lookup)
    assert ([part.text for part in read.parts], read.years) == (["Java"], years)


@pytest.mark.parametrize(
    ("asked", "text", "found"),
    [
        ("Python and Django or Flask", "I wrote it in Flask.", True),
        ("Java and Django or Flask", "I wrote it in Flask.", False),
        ("PostgreSQL performance tuning", "I stored orders in Postgres.", False),
        ("Redis administration", "I cached pages in Redis.", False),
        ("Redis administration", "I upgraded our Redis fleet.", True),
        ("React Native", "I wrote it in React.", False),
        ("Production planning", "I did the planning.", False),
        ("German", "I worked for a German bank.", False),
        ("Rust backend development", "I wrote it in Rust. I did its backend development.", True),
        (
            "Perl, Lua, PHP, Java, Scala, Kotlin, Zig",
            "I used Perl, Lua, PHP, Java, Scala, Kotlin.",
            False,
        ),
    ],
)
def test_only_what_is_shown_is_found(asked, text, found):
    assert finding(asked, text).found is found


@pytest.mark.parametrize("asked", ["German", "Fluent German", "German (C1)"])
def test_a_language_of_the_cv_is_listed(asked):
    assert finding(asked, languages=[{"language": "German"}]).match == "listed"


@pytest.mark.parametrize(
    "asked", ["(", "or", "and/or", "5 years", "e.g.", "a (b", "/ & /", "+ (Go)"]
)
def test_odd_text_is_answered(asked):
    assert not finding(asked, "I wrote it in Flask.").found
