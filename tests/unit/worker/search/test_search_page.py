"""The search page, as a browser with no script uses it."""

import json
from urllib.parse import quote

import pytest
from selectolax.lexbor import LexborHTMLParser

from datspace_site.loading.content import load
from support.console import Browser, texts
from support.memory_app import LIMITS, MemoryNetwork
from support.network import OWNER
from support.small_site import build_site, entry, write_files

MARKUP = '"><script>alert("%slot:main%")</script> %(word)s'
POSTS = {
    "posts/tides.md": entry(
        "Tides", "I tried two synthesizers on the kernel.", date="2024-03-09", tags=["R&D / sea"]
    ),
    "posts/ops.md": entry("Running k8s", "Django sat beside Redis, a flakehunter and C++."),
    "posts/trip.md": entry("Trip", "Œuvres ﬁne… in der Straße von Łódź, cafe\u0301 too."),
    "posts/cjk.md": entry("Notes", "全文検索を作った。서울에서 살았다."),
    "posts/html.md": entry("<b>Bold</b> & co", "The `<img src=x>` element."),
    "posts/secret.md": entry("Zeppelin", "kernel", unlisted=True, tags=["airship"], date="2025"),
}


def network_of(root, files, settings=""):
    site = f'name = "Weft"\ndescription = "Woven."\nbands = ["io"]\n{settings}'
    profile = json.dumps({"basics": {"name": "Ada Example"}})
    write_files(root, {"site.toml": site, "profile.json": profile} | files)
    return load(root).network


@pytest.fixture(scope="module")
def content(tmp_path_factory):
    return network_of(tmp_path_factory.mktemp("search"), POSTS, "unanswered = true")


@pytest.fixture
def served(content):
    with MemoryNetwork(content) as served:
        yield served


def search(visitor, query):
    return visitor.get(f"/search?q={quote(query)}")


def values(page, selector, attribute="href"):
    return [node.attributes[attribute] for node in LexborHTMLParser(page.text).css(selector)]


@pytest.mark.parametrize(
    ("query", "marks"),
    [
        ("the synthesizer", ["synthesizers"]),
        ("runs", ["Running"]),
        ("Kubernetes", ["k8s"]),
        ("Python", ["Django"]),
        ("hunter", ["flakehunter"]),
        ("c++", ["C++"]),
        ("kernal", ["kernel"]),
        ("lodz strasse café oeuvres fine", ["Œuvres", "ﬁne", "Straße", "Łódź", "café"]),
        ("全文検索", ["全文検索"]),
        ("서울", ["서울"]),
        ("sea", ["sea"]),
    ],
)
def test_what_matched_is_marked(served, query, marks):
    assert texts(search(Browser(served), query), "mark") == marks


def test_a_result_has_its_kind_date_and_passage_and_a_typo_is_told(served):
    page = search(Browser(served), "kernal xylophone")
    assert values(page, ".found a") == ["/posts/tides"]
    assert texts(page, ".found p") == [
        "post · 2024-03-09",
        "I tried two synthesizers on the kernel.",
    ]
    assert texts(page, "[role=status] p") == [
        "“kernal” appears nowhere, so this shows “kernel”.",
        "No entry has these words: xylophone.",
        "1 result",
    ]


def test_the_order_and_the_most_results_are_the_tools(tmp_path):
    posts = {f"posts/p{n}.md": entry(f"P{n}", "tide " * n + "and sand") for n in range(1, 25)}
    with MemoryNetwork(network_of(tmp_path, posts)) as served:
        page = search(Browser(served), "tide")
        results = served.http.get("/api/search?q=tide&limit=20").json()["results"]
    assert texts(page, ".found a") == [result["title"] for result in results]
    assert texts(page, "[role=status]") == ["The best 20 results"]
    assert "daily count" not in page.text


@pytest.mark.parametrize("query", ["", "  ", "Zeppelin", "?!", "\0"])
def test_with_no_result_it_offers_tags_entries_the_cv_and_the_form(served, query):
    visitor = Browser(served)
    page = search(visitor, query)
    assert page.status_code == 200 and ("Nothing here" in page.text) == bool(query.strip())
    assert texts(page, ".found a")[0] == "Tides" and "/posts/secret" not in page.text
    assert values(page, ".actions a") == ["/cv", "/index/", "/contact/new"]
    [tag] = values(page, ".tries a")
    assert texts(visitor.get(tag), ".found h2") == ["Tides"]


def test_the_query_and_the_content_stay_text(served):
    page = search(Browser(served), f"{MARKUP} bold img")
    assert values(page, "input", "value") == [f"{MARKUP} bold img"]
    assert "<b>Bold</b> & co" in texts(page, ".found a")
    assert texts(page, "script, img, b") == []


@pytest.mark.parametrize(("length", "status"), [(200, 200), (201, 400), (9000, 414)])
def test_a_long_query_is_refused_and_kept(served, length, status):
    page = search(Browser(served), "x" * length)
    assert (page.status_code, values(page, "input", "value")) == (status, ["x" * length])
    assert ("Shorten it to 200" in page.text) == (status != 200)


def test_it_shares_the_tools_limit_and_a_refusal_keeps_the_query(served):
    visitor = Browser(served)
    for _ in range(LIMITS["AGENT_LIMIT"] - 1):
        visitor.get("/api/search?q=tide")
    assert [search(visitor, "tide").status_code for _ in range(2)] == [200, 429]
    assert visitor.get("/search").status_code == 200
    served.ports.limiter.limits.update(AGENT_LIMIT=1000, FEED_LIMIT=0)
    page = search(visitor, "tide")
    assert (page.status_code, page.headers["retry-after"]) == (429, "60")
    assert values(page, "input", "value") == ["tide"] and "Wait 60 seconds" in page.text


def test_only_the_words_that_find_nothing_are_kept_and_the_page_says_so(served, caplog):
    caplog.set_level("DEBUG", "root")
    before = served.http.get("/ledger.json").json()
    page = search(Browser(served), "kernel xylophone")
    search(Browser(served), "grace@example.com")
    served.pass_time(5)
    assert served.http.get("/ledger.json").json() == before
    words = served.http.get("/admin/unanswered", headers=OWNER).json()["words"]
    assert [each["word"] for each in words] == ["xylophone"]
    assert "Ada Example sees a daily count" in page.text
    assert page.headers["referrer-policy"] == "strict-origin"
    assert page.headers["cache-control"] == "no-store"
    assert not [r for r in caplog.records if r.name != "httpx" and "xylophone" in r.getMessage()]


ROUTE = """from datspace import Extension, Route
extension = Extension(routes=[Route("GET", "/search", lambda: "Mine")])
"""
KIND = """from datspace import Extension, Kind
extension = Extension(kinds=[Kind(name="hunt", path="/search/{slug}")])
"""


@pytest.mark.parametrize(
    ("files", "is_taken"),
    [
        ({}, False),
        ({"_redirects": "/* /index/ 404\n/search/label/* /index/"}, False),
        ({"pages/search.md": entry("Mine")}, True),
        ({"pages/a.md": entry("Mine", aliases=["/search/"])}, True),
        ({"_redirects": "/search https://example.org/find 302"}, True),
        ({"_redirects": "/:slug /posts/:slug", "posts/search.md": entry("Mine")}, True),
        ({"static/search.html": "Mine"}, True),
        ({"static/search/index.html": "Mine"}, True),
        ({"../extensions/mine.py": ROUTE}, True),
        ({"../extensions/mine.py": KIND, "hunts/a.md": entry("Mine")}, True),
    ],
)
def test_what_the_owner_has_at_its_address_stays_there(tmp_path, files, is_taken):
    built = build_site(tmp_path, files)
    path = "/index/search" if is_taken else "/search"
    assert [warning for warning in built.warnings if "does not apply" not in warning] == []
    for page in ("/io", "/404", "/cv"):
        assert built.values(page, ".masthead [rel=search]") == [path]
    with MemoryNetwork(load(tmp_path).network) as served:
        assert values(served.http.get(f"{path}?q=ada"), "form", "action") == [path]
        for own in ("/search", "/search/"):
            assert ("<form" in served.http.get(own).text) != is_taken
        # The web Worker sends these on, before it looks for a redirect.
        is_sent_on = "/search" in served.network.routes.public_paths()
        assert is_sent_on == (not is_taken or ROUTE in files.values())
