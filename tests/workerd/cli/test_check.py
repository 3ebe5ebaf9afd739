"""`datspace check`: it passes the real network, and fails each thing that it looks for."""

import json

import pytest

from datspace_cli.audit.checks.pages import missing_for_pages
from support import example
from support.command import starter, stub

needs_chromium = pytest.mark.skipif(bool(missing_for_pages()), reason="needs Chromium")
BEACON = "https://static.cloudflareinsights.com/beacon.min.js/v1"
CASE = "- {question: 'Any seeds?', tool: list_stations, mustContain: [seed]}"


def failed(ran):
    checks = json.loads(ran.out)["checks"]
    return [(check["surface"], check["fault"]) for check in checks if not check["ok"]]


def test_the_projects_cases_pass_on_both_surfaces(datspace, network, monkeypatch):
    monkeypatch.chdir(network.project.root / "content")
    start, cases = network.settled_head(), example.CONTENT.cases
    assert datspace("check", "--json", "--api", network.url).json["ok"]
    network.settled_head()
    calls = [(e["data"]["tool"], e["data"]["surface"]) for e in network.events(start)[:-1]]
    assert calls == [(case.tool, surface) for case in cases for surface in ("mcp", "json")]


def test_outside_a_project_it_asks_what_any_network_can_answer(datspace, network):
    assert "All 18 checks passed" in datspace("check", "--api", network.url).out


def test_an_answer_that_lacks_something_fails(datspace, network, tmp_path):
    (tmp_path / "cases.yaml").write_text(CASE)
    ran = datspace("check", "--json", "--cases", "cases.yaml", "--api", network.url)
    assert ran.code == 1
    assert failed(ran) == [("mcp", "the answer lacks seed"), ("json", "the answer lacks seed")]


@needs_chromium
@pytest.mark.slow
def test_pages_that_are_broken_fail(datspace, monkeypatch, tmp_path):
    monkeypatch.chdir(starter(tmp_path / "site", bands=["io", "ai", "dev", "fm"]).root)
    sound = (
        "<!doctype html><html lang=en><title>T</title><link rel=icon href=data:,><style></style>"
    )
    pages = {
        "/io": f"{sound}<p>Fine",
        "/ai": f"{sound}<p>Words<button></button>",
        "/dev": f"{sound}<p>Words<script>missing()</script>",
        "/fm": sound,
        "/cv": f"{sound}<p>Words<script defer src={BEACON}></script>",
        "/tags/": f"{sound}<p>Words<script defer src=https://other.example/beacon.min.js></script>",
    }

    def answer(asked):
        if asked.path in pages:
            policy = "script-src 'unsafe-inline'"
            headers = {"content-type": "text/html", "content-security-policy": policy}
            return 200, pages[asked.path], headers
        return {"stations": []} if asked.path == "/api/stations" else (404, "Gone", {})

    with stub(answer) as server:
        ran = datspace("check", "--pages", "--json", "--api", server.url)
    *faults, foreign_script = [fault for surface, fault in failed(ran) if surface == "page"]
    assert "other.example" in foreign_script and "Web Analytics" in ran.err
    assert faults == [
        "axe button-name at button",
        "a script failed: missing is not defined",
        "it shows no text",
        "HTTP 404",
    ]
