"""A model's scores on an entry's page."""

import mimetypes
import re
from urllib.parse import urlsplit

from datspace_site.loading.content import load
from support.browser import PHONE, axe_violations, scrolls_sideways
from support.memory_app import MemoryNetwork
from support.reviewing import review
from support.small_site import build_site, entry

FILES = {"posts/orchard.md": entry("Orchard", "Trees."), "posts/other.md": entry("Other", "Text.")}
SETTINGS = '[reviews]\nshow_scores = true\n[domains]\nio = "weft.example"'


def test_a_page_shows_the_scores_as_a_model_s(tmp_path, visit):
    built = build_site(tmp_path, FILES, SETTINGS)
    assert "connect-src 'self' https://weft.example" in built.text("/_headers")
    policy = re.search("Content-Security-Policy: (.*)", built.text("/_headers"))[1]
    with MemoryNetwork(load(tmp_path).network) as network:
        network.ports.models.answer = review
        name = "@cf/<b>a-model-with-a-name-that-is-too-long-for-a-phone"
        network.owner("POST", "/admin/reviews", {"slug": "orchard", "models": [name]})

        def serve(route):
            url = urlsplit(route.request.url)
            if url.path.startswith("/api/"):
                route.fulfill(json=network.http.get(f"{url.path}?{url.query}").json())
                return
            file = built.out / (url.path[1:] + ("" if "." in url.path else ".html"))
            type = mimetypes.guess_type(file)[0] or "application/octet-stream"
            route.fulfill(
                path=file, headers={"content-security-policy": policy, "content-type": type}
            )

        page = visit(viewport=PHONE)
        page.route("http://localhost/**", serve)
        page.goto("http://localhost/posts/orchard")
        scores = page.get_by_role("region", name="Scored by a model")
        shown = f"JSON 9 · English 8 · Clarity 7.5\n{name}, 2026-11-01"
        assert scores.get_by_role("listitem").inner_text() == shown
        assert (axe_violations(page), scrolls_sideways(page)) == ([], False)
        with page.expect_response("**/api/scores*"):
            page.goto("http://localhost/posts/other")
        assert not scores.is_visible()
