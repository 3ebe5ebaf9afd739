"""A new project's pages in a browser: an imported portfolio, and a name alone."""

import json
from urllib.parse import unquote, urlsplit

import pytest

from datspace_site.loading.content import load
from datspace_site.pages.builder import file_of
from support.browser import DESK, axe_violations, scrolls_sideways
from support.command import datspace
from support.network import ROOT
from support.small_site import build_site, render_site

pytestmark = pytest.mark.slow
__all__ = ["datspace"]
SMALL_PHONE = {"width": 360, "height": 640}


def opened(visit, out):
    def answer(route):
        path = unquote(urlsplit(route.request.url).path)
        route.fulfill(path=out / (path if "." in path else file_of(path))[1:])

    page = visit(viewport=SMALL_PHONE)
    page.route("http://localhost/**", answer)
    return page


def faults_of(page, paths):
    faults = []
    for path in paths:
        page.goto(f"http://localhost{path}")
        for viewport in (DESK, SMALL_PHONE):
            page.set_viewport_size(viewport)
            found = axe_violations(page) + ["scrolls sideways"] * scrolls_sideways(page)
            faults += [(path, viewport["width"], fault) for fault in found]
    return faults


def test_an_imported_portfolio_is_accessible(shared, visit, datspace, tmp_path, monkeypatch):
    root, out = tmp_path / "ines", tmp_path / "out"
    assert datspace("init", root).code == 0
    monkeypatch.chdir(root)
    assert datspace("import", shared / "fixtures" / "portfolio").code == 0
    (root / "node_modules").symlink_to(ROOT / "node_modules")
    out.mkdir()
    render_site(load(root), root, out)
    page = opened(visit, out)
    assert (
        faults_of(page, ["/posts/postgres-lock-queues", "/s/pgshift", "/index/", "/cv", "/"]) == []
    )
    assert page.inner_text(".who h1") == "Inês Example"
    page.click(".pages >> text=CV")
    page.wait_for_url("**/cv")


def test_a_name_alone_is_accessible(visit, tmp_path):
    site = build_site(tmp_path, {}, 'home = "profile"')
    assert faults_of(opened(visit, site.out), ["/", "/index/", "/cv"]) == []


def test_a_phones_first_screen_says_who_and_how_to_reach_them(visit, tmp_path):
    terms = {"openTo": ["Staff roles", "Contracts"], "from": "2027-02", "remote": True}
    basics = {
        "name": "Maximiliane Featherstonehaugh",
        "label": "Principal Site Reliability Engineer",
        "location": "Newcastle upon Tyne, United Kingdom",
        "summary": "A long summary. " * 60,
    }
    job = {"name": "Loom", "position": "Weaver", "startDate": "2019"}
    cv = {"basics": basics, "work": [job], "availability": terms | {"note": "A note. " * 60}}
    site = build_site(tmp_path, {"profile.json": json.dumps(cv)}, 'home = "profile"')
    page = opened(visit, site.out)
    assert faults_of(page, ["/"]) == []
    for text in (basics["label"], "Staff roles", "Read the CV", "Write to me"):
        box = page.locator(".who").get_by_text(text).bounding_box()
        assert box["y"] + box["height"] <= SMALL_PHONE["height"], text
