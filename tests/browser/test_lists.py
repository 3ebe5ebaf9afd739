"""The pages of works and posts, and their lists, in a browser."""

from urllib.parse import unquote, urlsplit

import pytest

from datspace_site.pages.builder import file_of
from support.browser import DESK, PHONE, axe_violations, scrolls_sideways
from support.journal import LONG, UNPUBLISHED, journal, site
from support.small_site import build_site

pytestmark = pytest.mark.slow
__all__ = ["site"]
COLOURS = 'colours = { ink = "#22303c", paper = "#fbf7ef", accent = "#0a7c72" }'


@pytest.mark.parametrize(("viewport", "colours"), [(PHONE, COLOURS), (DESK, "")], ids=["p", "d"])
def test_each_page_is_accessible_and_fits(visit, tmp_path, viewport, colours):
    site = build_site(tmp_path, journal() | UNPUBLISHED, colours, drafts=True)

    def answer(route):
        path = unquote(urlsplit(route.request.url).path)
        route.fulfill(path=site.out / (path if "." in path else file_of(path))[1:])

    page, faults = visit(viewport=viewport), {}
    page.route("http://localhost/**", answer)
    for path in (
        *("/index/", "/index/page/2", "/s/old", "/posts/", "/posts/warp", "/posts/p25"),
        *("/posts/zq-draft", "/tags/", f"/tags/{LONG.lower()}"),
    ):
        page.goto(f"http://localhost{path}")
        faults[path] = axe_violations(page) + ["scrolls sideways"] * scrolls_sideways(page)
    assert {path: found for path, found in faults.items() if found} == {}
