from datetime import date
from types import SimpleNamespace

import pytest

from datspace_contract.skills.tools import CHECK_SKILLS, SkillsQuery
from support.searchable import catalog_of, entry

TODAY = date(2026, 12, 15)


def check(catalog, *skills):
    source = SimpleNamespace(catalog=catalog, today=TODAY)
    return CHECK_SKILLS.run(source, SkillsQuery(skills=skills))


def one(catalog, skill):
    return check(catalog, skill).skills[0]


def job(start, end=None, summary="Payments in Python.", **given):
    record = {"name": "Acme", "position": "Engineer", "startDate": start, "endDate": end}
    return record | {"summary": summary} | given


def shown_in(text):
    """The same sentence in a work and in a job, which are read by different code."""
    return catalog_of(entry("work", text), work=[job("2020", summary=text)])


@pytest.mark.parametrize(
    ("skill", "text"),
    [
        ("Go", "The services are written in Go."),
        ("go", "Go is what the services are written in."),
        ("Go", "Go, Rust and Python."),
        ("Go", "Moved to Go."),
        ("Go", "The stack. Python. Go. Redis."),
        ("Go", "A Go-based proxy."),
        ("Go", "Error Handling in Go"),
        ("Go", "Mostly golang."),
        ("Go", "Goで書きました。"),
        ("golang", "Go 1.22 fixed the loop."),
        ("dotnet", "An ASP.NET site."),
        ("C", "Drivers in C/C++."),
        ("C", "Written in C. It is quick."),
        ("C++", "Written in C++17."),
        ("R", "Models in R and Stan."),
        ("Rust", "Rust services for routing."),
        ("k8s", "Runs on Kubernetes."),
        ("Postgres", "PostgreSQL's locks."),
        ("machine learning", "An ML pipeline."),
        ("distributed systems", "A distributed-system course."),
        ("kafka", "Streams through Kafka."),
        ("IT", "Ran the IT desk."),
        ("数据库", "我们设计了分布式数据库系统。"),
    ],
)
def test_a_name_is_evidence(skill, text):
    evidence = one(shown_in(text), skill).evidence
    assert [(each.id, each.quote) for each in evidence] == [("cv", text), ("work:work", text)]


@pytest.mark.parametrize(
    ("skill", "text"),
    [
        ("Go", "There was nothing to go on."),
        ("Go", "Go and see for yourself."),
        ("Go", "It was late. Go home, they said."),
        ("Go", "Where to Go Next"),
        ("Go", "Let It Go"),
        ("Go", "Go-to-market planning."),
        ("Go", "Led the Go-To-Market and Go/No-Go meetings."),
        ("Go", "Worked at Google."),
        (".NET", "Fishing with a net, at example.net."),
        ("C", "Written in C++, C# and Objective-C."),
        ("C", "Raised a Series C at 20 °C, for the C-suite."),
        ("C", "A novel by Arthur C. Clarke."),
        ("R", "Led R&D."),
        ("Rust", "Scraped the rust off, in trust."),
        ("Swift", "Swift action was taken."),
        ("Spring", "Launched in Spring 2020."),
        ("React", "We react to alerts."),
        ("REST", "The rest is history."),
        ("machine learning", "Add 50 ml. The machine was learning."),
        ("Scala", "A scalable design."),
        ("Java", "Written in JavaScript."),
        ("accounting", "Opened an account."),
        ("Kubernetis", "Runs on Kubernetes."),
        ("it", "It is what it is."),
        ("the", "All the same."),
        ("?", "Why?"),
        ("数据库", "数据和据库。"),
    ],
)
def test_a_common_word_or_a_near_one_is_never_evidence(skill, text):
    finding = one(shown_in(text), skill)
    assert (finding.found, finding.listed, finding.evidence) == (False, False, [])
    assert finding.note == "No evidence on this site."


@pytest.mark.parametrize(
    ("spans", "years", "last_used"),
    [
        ([("2017-06", "2022-02"), ("2022-03-01", None)], 9.6, "2026-12"),
        ([("2018-01", "2019-12"), ("2019-01", "2020-12")], 3, "2020-12"),
        ([("2010-01", "2010-12"), ("2020-01", "2020-06")], 1.5, "2020-06"),
        ([("2017", "2019")], 2, "2019"),
        ([("2019", "2019")], 0.5, "2019"),
        ([("Jan 2020", "December 2020")], 1, "2020-12"),
        ([("2026-01", "2030-01")], 1, "2026-12"),
        ([("2027-03", None)], None, None),
        ([("2026-12-16", None)], None, None),
        ([("", None)], None, None),
        ([("some time ago", "2020-05")], None, "2020-05"),
    ],
)
def test_years_count_each_month_once(spans, years, last_used):
    jobs = [job(*span) for span in spans] + [job("2001", "2009", "Routing in Java.")]
    finding = one(catalog_of(work=jobs), "Python")
    assert (finding.found, finding.years, finding.lastUsed) == (True, years, last_used)


@pytest.mark.parametrize(
    ("span", "said"),
    [
        (["2027-03"], "from 2027-03"),
        (["2026-12-16"], "from 2026-12-16"),
        (["2026-12-15"], "2026-12-15 to now"),
        (["2026"], "2026 to now"),
        (["2027-03", "2027-09"], "2027-03 to 2027-09"),
    ],
)
def test_a_job_runs_to_now_only_once_it_has_begun(span, said):
    assert one(catalog_of(work=[job(*span)]), "Python").evidence[0].date == said


def test_each_kind_of_evidence_has_its_id_and_quote():
    catalog = catalog_of(
        entry("costs", "It counts.", title="Costs", tags=["go", "k8s"], date="2024-05-01"),
        entry("post:pods", "Kubernetes evicts pods.", title="Pods", date="2025-02-03T10:00:00Z"),
        entry("page:about", "I read about Kubernetes."),
        certificates=[{"name": "Certified Kubernetes Administrator", "date": "2023-04-01"}],
        skills=[{"name": "Platforms", "keywords": ["Kubernetes"]}],
    )
    finding = one(catalog, "Kubernetes")
    assert [(each.id, each.kind, each.quote, each.date) for each in finding.evidence] == [
        ("cv", "certificate", "Certified Kubernetes Administrator", "2023-04-01"),
        ("post:pods", "post", "Kubernetes evicts pods.", "2025-02-03"),
        ("work:costs", "work", "Tags: go, k8s", "2024-05-01"),
    ]
    assert (finding.listed, finding.years, finding.lastUsed) == (True, None, "2025-02")
    assert one(catalog, "Go").evidence[0].id == "work:costs"


def test_a_skill_that_is_only_listed_or_mentioned_says_so():
    catalog = catalog_of(
        entry("page:about", "I mean to learn Haskell."),
        skills=[{"name": "go"}],
        work=[job("2020", name="Oracle")],
    )
    listed, mentioned, employer = check(catalog, "Golang", "Haskell", "Oracle").skills
    assert (listed.found, listed.listed, listed.note[:11]) == (False, True, "Only listed")
    assert not mentioned.found and "page:about" in mentioned.note
    assert not employer.found


def test_an_owner_s_alias_counts():
    catalog = catalog_of(
        entry("work", "Patterns in sclang."), aliases={"SuperCollider": ["sclang"]}
    )
    assert one(catalog, "supercollider").found


def test_a_reply_keeps_to_its_size_and_shows_every_kind():
    text = f"{'A long sentence, ' * 9}with Python, Kafka and Rust in it."
    entries = [entry(f"{kind}:n{n}", text) for n in range(100) for kind in ("work", "post")]
    jobs = [job(f"{year}-01", f"{year}-12", text) for year in range(2000, 2020)]
    catalog = catalog_of(*entries, work=jobs)
    findings = check(catalog, "Python", "Kafka", "Rust")
    assert len(findings.model_dump_json(exclude_none=True, indent=2).encode()) <= 5950
    for finding in findings.skills:
        assert {each.kind for each in finding.evidence} == {"job", "work", "post"}
        assert all(finding.skill in each.quote for each in finding.evidence)
        assert finding.years == 20 and "more" in finding.note
    many = check(catalog, *(f"Python{'!' * n}" for n in range(30)))
    assert [len(finding.evidence) for finding in many.skills] == [1] * 30


def test_a_search_that_gave_up_does_not_say_no():
    catalog = catalog_of(entry("work", f"An account, {'and so on ' * 8}. " * 700))
    finding = one(catalog, "accounting")
    assert not finding.found and "may be more" in finding.note
