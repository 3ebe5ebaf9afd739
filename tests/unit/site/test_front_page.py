"""The front page of `home = "profile"`, the CV in the menu, and what a post says of itself."""

import json

import pytest

from datspace_site.loading.reading import ContentError
from support.small_site import build_site, entry

PROFILE, DOMAIN = 'home = "profile"\n', '[domains]\nio = "weft.example"'
CV = {
    "basics": {"name": "Ada <b>Example", "label": "Weaver", "phone": "555 0100"},
    "work": [
        {"name": "Mill", "position": "Spinner", "startDate": "2010", "endDate": "2012"},
        {"name": "Guild", "position": "Dyer", "startDate": "June 2021", "endDate": "2022"},
        {"name": "Loom", "position": "Weaver", "startDate": "2019-03"},
    ],
    "contact": {"email": "ada@weft.example"},
    "availability": {"openTo": ["Commissions"], "rate": "900 a day"},
}


def texts(site, selector, path="/"):
    return [node.text() for node in site.page(path).css(selector)]


def test_it_says_who_the_owner_is_and_then_what_they_did(tmp_path):
    files = {f"posts/p{n}.md": entry(f"P{n}", date=f"202{n}") for n in range(4)}
    files |= {
        "posts/draft.md": entry("Draft", date="2025", draft=True),
        "posts/unlisted.md": entry("Unlisted", date="2025", unlisted=True),
        "stations/warp.md": entry("Warp"),
        "profile.json": json.dumps(CV),
    }
    site = build_site(tmp_path, files, PROFILE + DOMAIN)
    assert texts(site, "h1, .lede, .terms dd") == ["Ada <b>Example", "Weaver", "Commissions"]
    assert site.values("/", ".who a") == ["/cv", "/contact"]
    assert texts(site, "h2") == ["Experience", "Selected projects", "Posts", "Contact"]
    roles = ["Weaver, Loom", "Dyer, Guild", "Spinner, Mill"]
    assert texts(site, "h3") == [*roles, "Warp", "P3", "P2", "P1"]
    assert site.values("/", "a.dial") == ["/io"] and site.page("/io").css("#scale")
    assert "555" not in site.text("/index.html") and "900" not in texts(site, "main")[0]
    for path, canonical in {"/": "/", "/home/": "/", "/io": "/io", "/index/": "/index/"}.items():
        assert site.values(path, "[rel=canonical]") == [f"https://weft.example{canonical}"]


def test_a_name_alone_leaves_no_hole(tmp_path):
    site = build_site(tmp_path, {}, PROFILE)
    assert texts(site, "main :is(h1, h2, p:not(.actions), dl, ul)") == [
        "Ada Example",
        "Woven things.",
    ]
    assert site.values("/", "main a") == ["/contact"]


@pytest.mark.parametrize(
    ("oldest", "shown"),
    [
        ({"featured": True}, ["W0"]),
        ({"featured": True, "status": "unlit"}, ["W8", "W7", "W6", "W5", "W4", "W3"]),
        ({"featured": True, "unlisted": True}, ["W8", "W7", "W6", "W5", "W4", "W3"]),
    ],
)
def test_featured_works_are_chosen_and_else_the_dials(tmp_path, oldest, shown):
    files = {f"stations/w{n}.md": entry(f"W{n}", date=f"201{n}") for n in range(1, 9)}
    files["stations/w0.md"] = entry("W0", date="2010", **oldest)
    assert texts(build_site(tmp_path, files, PROFILE), ".works h3") == shown


@pytest.mark.parametrize(("file", "title"), [("pages/now", "Index"), ("stations/a", "Projects")])
def test_the_index_is_in_the_menu_when_it_has_more_than_the_cv(tmp_path, file, title):
    site = build_site(tmp_path, {f"{file}.md": entry("One")}, PROFILE)
    assert texts(site, ".pages [href='/index/']") == texts(site, "h1", "/index/") == [title]


def test_a_project_that_names_no_front_page_keeps_the_tuner(tmp_path):
    site = build_site(tmp_path, {})
    assert site.page("/").css("#scale") and not (site.out / "home").exists()


@pytest.mark.parametrize(
    ("label", "url", "menu"),
    [
        ("Résumé", "/cv.pdf", {"Résumé": "/cv"}),
        ("CV", "/old.pdf", {"CV (PDF)": "/old.pdf", "CV": "/cv"}),
        ("Shop", "https://example.org/", {"Shop": "https://example.org/", "CV": "/cv"}),
        ("Career", "/cv", {"Career": "/cv"}),
    ],
)
def test_an_owners_menu_leads_to_the_cv(tmp_path, label, url, menu):
    files = {"static/cv.pdf": b"%PDF-1.4", "static/old.pdf": b"%PDF-1.4"}
    site = build_site(tmp_path, files, f'menu = [{{ label = "{label}", url = "{url}" }}]')
    links = site.page("/index/").css(".pages a:not([rel=search])")
    assert {link.text(): link.attributes["href"] for link in links} == menu


def test_a_post_carries_linked_data_and_may_name_its_first_address(tmp_path):
    first = "https://journal.example/ada?id=1&v=2"
    files = {
        "posts/own.md": entry("</script>", "Words.", date="2024-03-09", tags=["wool"]),
        "posts/copy.md": entry("Copy", date="2024", canonical=first),
    }
    site = build_site(tmp_path, files, DOMAIN)
    own, copy = (
        json.loads(texts(site, "[type='application/ld+json']", f"/posts/{slug}")[0])
        for slug in ("own", "copy")
    )
    assert (own["@type"], own["headline"]) == ("BlogPosting", "</script>")
    assert (own["datePublished"], own["author"]["name"]) == ("2024-03-09", "Ada Example")
    assert [own["image"]] == site.values("/posts/own", "[property='og:image']", "content")
    assert site.values("/posts/copy", "[rel=canonical]") == [first] == [copy["mainEntityOfPage"]]
    assert 'rel="canonical" href="https://journal.example/ada?id=1&amp;v=2"' in site.text(
        "/feed.xml"
    )
    sitemap = site.text("/sitemap.xml")
    assert "/posts/own" in sitemap and "copy" not in sitemap and "journal" not in sitemap


@pytest.mark.parametrize("address", ["journal.example/ada", "javascript:alert(1)"])
def test_a_canonical_address_is_a_whole_web_address(tmp_path, address):
    with pytest.raises(ContentError, match=r"copy\.md.*canonical"):
        build_site(tmp_path, {"posts/copy.md": entry("Copy", canonical=address)})


def test_the_present_job_is_one_that_has_begun_and_not_ended(tmp_path):
    jobs = [
        {"name": "Next", "startDate": "2999-01"},
        {"name": "Term", "startDate": "2020-01", "endDate": "2998-12"},
    ]
    site = build_site(tmp_path, {"profile.json": json.dumps(CV | {"work": jobs})}, PROFILE)
    assert texts(site, ".lines bdi") == ["Jan 2020 – Dec 2998", "Jan 2999 –"]
    person = json.loads(texts(site, '[type="application/ld+json"]')[0])
    assert [each["name"] for each in person["worksFor"]] == ["Term"]
