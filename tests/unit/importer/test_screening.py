"""A job ad's requirements, put to the outside portfolio after `init` and `import`."""

from datetime import date
from pathlib import Path
from types import SimpleNamespace

from datspace_contract.skills.tools import CHECK_SKILLS, SkillsQuery
from datspace_site.loading.content import load


def test_an_ad_gets_the_truth(shared, datspace, monkeypatch):
    assert datspace("init", "mine").code == 0
    monkeypatch.chdir("mine")
    assert datspace("import", shared / "fixtures" / "portfolio").code == 0
    Path("content/posts/languages.md").write_text(
        "---\ntitle: Languages\ndate: 2025-01-01\n---\nI have never used Scala.\n"
    )
    source = SimpleNamespace(catalog=load(Path.cwd()).network.catalog, today=date(2026, 12, 31))

    def ask(*skills):
        return CHECK_SKILLS.run(source, SkillsQuery(skills=list(skills))).skills

    wrapped = ask("Python 3", "5+ years of Python", "Apache Kafka", "Golang (Go)")
    assert [each.match for each in wrapped] == ["named"] * 4
    assert (wrapped[1].yearsAsked, wrapped[1].years) == (5, 9.6)

    parts = [[(p.skill, p.found) for p in f.parts] for f in ask("Python/Go", "Python or Java")]
    assert parts == [[("Python", True), ("Go", True)], [("Python", True), ("Java", True)]]
    assert [each.parts for each in ask("CI/CD", "TCP/IP")] == [None, None]

    implied = ask("container orchestration", "event streaming", "JVM")
    assert {each.match for each in implied} == {"implied"}
    assert [each.via for each in implied] == ["Kubernetes", "Kafka", "Java"]

    backend, leadership = ask("backend development", "technical leadership")
    assert any("Django" in piece.quote for piece in backend.evidence)
    assert any("Led five engineers" in piece.quote for piece in leadership.evidence)

    (mentoring,) = ask("mentoring")
    assert mentoring.lastUsed.startswith("2025")
    assert any("mentored four engineers" in piece.quote for piece in mentoring.evidence)

    others = ["Python", "Go", "Java", "Rust", "Terraform", "React", "Django", "SQL", "AWS"]
    kafka = ask("Kafka", *others)[0]
    assert "40,000 events a second" in kafka.evidence[0].quote
    assert kafka.lastUsed == "2026-12"

    pulsar, scala = ask("Pulsar", "Scala")
    assert (pulsar.found, pulsar.match, pulsar.via) == (False, "related", "Kafka")
    assert (scala.found, scala.evidence) == (False, [])
    assert "post:languages" in scala.note
