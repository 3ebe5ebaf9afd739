import json
import shutil

import pytest

from datspace_cli import Client
from datspace_contract.tools import TOOLS
from datspace_site.loading import content
from datspace_site.loading.content import load
from datspace_site.loading.reading import ContentError
from support import example
from support.calls import over_json, over_mcp
from support.memory_app import MemoryNetwork

YEAR = 365.25 * 86400


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(example.ROOT, tmp_path / "project")


def add_settings(project, text):
    with (project / "content/site.toml").open("a") as file:
        file.write(f"\n{text}\n")


@pytest.fixture
def recruited(project, shared):
    """An outside portfolio's works, posts and CV."""
    source, folder = shared / "fixtures/portfolio", project / "content"
    shutil.copy(source / "resume.json", folder / "profile.json")
    for theirs, ours in (("projects", "stations"), ("posts", "posts")):
        for file in (source / "content" / theirs).glob("*/index.md"):
            _, front, body = file.read_text().split("---\n", 2)
            kept = [
                line for line in front.splitlines() if line.startswith(("ti", "ta", "de", "da"))
            ]
            prose = [line for line in body.splitlines() if "](" not in line]
            (folder / ours).mkdir(exist_ok=True)
            lines = ["---", *kept, "---", *prose]
            (folder / ours / f"{file.parent.name}.md").write_text("\n".join(lines))
    with MemoryNetwork(load(project).network) as network:
        yield network


def test_a_recruiter_s_skills_are_answered_in_one_small_call(recruited):
    reply = recruited.http.get("/api/skills?skills=Python,Rust,Scala")
    python, rust, scala = reply.json()["skills"]
    assert len(reply.content) < 6000
    jobs = [each["date"] for each in python["evidence"] if each["kind"] == "job"]
    assert jobs == ["2022-03-01 to now", "2017-06 to 2022-02"]
    assert (rust["found"], "years" in rust, scala["found"]) == (True, False, False)
    (k8s,) = over_mcp(recruited, "check_skills", {"skills": ["k8s"]})["skills"]
    assert [each["kind"] for each in k8s["evidence"]] == ["work", "certificate"]
    assert k8s["listed"] and k8s["evidence"][0]["id"] == "work:costlens"


def test_a_recruiter_s_searches_are_answered(recruited):
    def search(query):
        return over_json(recruited, "search", {"query": query})

    postgres = {each["id"] for each in search("What has she built with Postgres?")["results"][:2]}
    assert postgres == {"work:pgshift", "post:postgres-lock-queues"}
    honours = search("publications talks awards")
    assert honours["results"][0]["id"] == "cv" and list(honours["unknownWords"]) == ["talks"]


def test_a_current_job_runs_to_the_worker_s_today(network):
    def years():
        return over_json(network, "check_skills", {"skills": ["Kotlin"]})["skills"][0]["years"]

    before = years()
    network.clock.advance(2 * YEAR)
    assert years() == pytest.approx(before + 2)


def test_the_command_and_the_client_show_the_evidence(network, run):
    with Client(network.url) as client:
        kotlin, scala = client.check_skills(["Kotlin", "Scala"]).skills
    assert kotlin.found and not scala.found
    shown = " ".join(run("skills", "Kotlin", "Scala").out.split())
    assert f"{kotlin.years} years" in shown and kotlin.evidence[0].quote in shown
    assert "No evidence on this site." in shown.partition("Scala, ")[2]
    assert run("skills", "Kotlin,Scala").out == run("skills", "Kotlin", "Scala").out


def test_the_command_screens_an_ad_of_more_than_one_batch(network, run, tmp_path):
    crafts = [f"- Weaving w{number}x" for number in range(31)]
    lines = ["Requirements", "- 9+ years of Kotlin", "- Knit\x1b[2Jting", *crafts]
    (ad := tmp_path / "ad.txt").write_text("\n".join(lines))
    shown = run("skills", "--from", str(ad)).out
    assert shown.splitlines()[1].split()[4] == "named" and " of 9 " in shown
    assert "1 of 33 found." in shown and "\x1b" not in shown
    assert len(json.loads(run("skills", "--from", str(ad), "--json").out)["skills"]) == 33
    assert "Kotlin" in run("skills").out


@pytest.mark.parametrize("skills", [[], [" "], ["x" * 101], ["a\nb"], ["x"] * 31, [1]])
def test_bad_skills_are_refused(network, skills):
    assert over_mcp(network, "check_skills", {"skills": skills})["error"]["code"] == "invalid_input"


def test_the_tool_s_listing_is_small():
    assert len(json.dumps(TOOLS["check_skills"].listing(), separators=",:")) < 2100


def test_an_owner_adds_aliases_in_site_toml(project):
    add_settings(project, '[aliases]\nSuperCollider = ["sclang", "超级对撞机"]')
    catalog = load(project).network.catalog
    for query in ("SCLANG", "超级对撞机"):
        assert catalog.search(query, 10, "") == catalog.search("SuperCollider", 10, "")
        assert catalog.search(query, 10, "").hits


@pytest.mark.parametrize("row", ['Go = ["?"]', '"" = ["go"]', "Go = 1"])
def test_an_alias_that_could_find_nothing_is_refused(project, row):
    add_settings(project, f"[aliases]\n{row}")
    with pytest.raises(ContentError, match="aliases"):
        load(project)


def test_a_catalog_past_its_limit_is_refused(monkeypatch):
    monkeypatch.setattr(content, "MAX_CATALOG_BYTES", 1000)
    with pytest.raises(ContentError, match=r"search index it takes .* the limit is 1,000"):
        load(example.ROOT).network.catalog.search("a", 1, "")
