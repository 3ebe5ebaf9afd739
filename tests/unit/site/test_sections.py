"""A folder of talks or papers that site.toml alone describes."""

import json

import feedparser
import pytest

from datspace_contract.content.section import Section
from datspace_site.loading.cache import LoadCache
from datspace_site.loading.content import load
from datspace_site.loading.reading import ContentError
from support.calls import over_mcp
from support.journal import DOMAIN
from support.memory_app import MemoryNetwork
from support.small_site import build_site, entry, write_files

SECTIONS = """
[sections.papers.keys]
authors = "list"
publication = { label = "Venue" }
doi = "doi"
abstract = "paragraph"
pdf = "file"
code = "link"

[sections.notes]
title = "Field notes"
"""
SILT = """---
title: Silt in weirs
date: 2024-03-05
authors: [Sam Example, Julia Lee]
publication: <b>Weir</b> Letters
doi: https://doi.org/10.0000/silt
abstract: I measured silt with Kubernetes.
pdf: silt 1.pdf
code: https://example.net/silt
reviews: private.pdf
fee: SECRETFEE
---
A poster is coming.
"""
FILES = {
    "papers/silt/index.md": SILT,
    "papers/silt/silt 1.pdf": b"%PDF silt",
    "papers/silt/private.pdf": b"%PDF SECRETREVIEW",
    "papers/flat.md": entry("Flat", date="2023", pdf="flat.pdf", authors="Lee, A. B.; Roy, Julia"),
    "papers/flat.pdf": b"%PDF flat",
    "papers/soon.md": entry("Soon", draft=True, pdf="soon.pdf"),
    "papers/soon.pdf": b"%PDF SECRETDRAFT",
    "notes/mud.md": entry("Mud", "Brown."),
    "posts/open.md": entry("Open", date="2025"),
}
PDF = "/papers/silt/silt%201.pdf"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build_site(tmp_path_factory.mktemp("sections"), FILES, DOMAIN + "\n" + SECTIONS)


def problems_of(root, files, settings):
    with pytest.raises(ContentError) as error:
        build_site(root, files, settings)
    return error.value.problems


def test_the_named_keys_are_on_the_page_and_in_the_list(site):
    page, links = site.page("/papers/silt"), ["https://doi.org/10.0000/silt", PDF]
    shown = {dt.text(): dd.text() for dt, dd in zip(page.css("dt"), page.css("dd"), strict=True)}
    assert shown == {
        "Authors": "Sam Example, Julia Lee",
        "Venue": "<b>Weir</b> Letters",
        "DOI": "10.0000/silt",
        "Abstract": "I measured silt with Kubernetes.",
        "PDF": "silt 1.pdf",
        "Code": "example.net/silt",
    }
    assert site.values("/papers/silt", "dd a")[:2] == links
    assert site.values("/papers/", ".brief a")[:2] == links
    assert site.values("/papers/", ".rows > li > a") == ["/papers/silt", "/papers/flat"]
    assert "Lee, A. B.; Roy, Julia" in site.page("/papers/").text()


def test_a_section_is_in_the_menu_and_has_a_feed(site):
    assert {"/papers/", "/notes/"} < set(site.values("/posts/open", "header a"))
    assert site.page("/notes/").css_first("h1").text() == "Field notes"
    assert site.values("/papers/", "a[href$='.xml']")[0] == "/papers/feed.xml"
    own, whole = (feedparser.parse(site.text(f"{at}/feed.xml")) for at in ("/papers", ""))
    assert (own.bozo, own.feed.title) == (False, "Papers · Weft")
    assert [each.id for each in own.entries] == [each.id for each in whole.entries[1:]]
    assert own.feed.id != whole.feed.id
    assert f"https://weft.example{PDF}" in own.entries[0].content[0].value
    assert "/papers/feed.xml\n  Content-Type: application/atom+xml" in site.text("/_headers")


def test_only_what_is_named_is_published(site):
    files = [path for path in site.out.rglob("*") if path.is_file()]
    assert {path.name for path in files if path.suffix == ".pdf"} - {"cv.pdf"} == {
        "silt 1.pdf",
        "flat.pdf",
    }
    assert not [path for path in files if b"SECRET" in path.read_bytes()]
    named = [warning.split(": ")[1] for warning in site.warnings]
    assert named[:2] == ["reviews", "fee"] and "private.pdf" in site.warnings[2]
    assert len(named) == 3


def test_agents_get_the_named_keys_and_no_other(site):
    with MemoryNetwork(load(site.out.parent).network) as network:
        fetched = over_mcp(network, "fetch", {"id": "paper:silt"})
        listed = over_mcp(network, "list_entries", {"kind": "papers"})
        found = over_mcp(network, "search", {"query": "letters"})
        skills = over_mcp(network, "check_skills", {"skills": ["Kubernetes", "Julia"]})
        network.deploy()
        published = over_mcp(network, "fetch", {"id": "note:mud"})["metadata"]["publish"]
        description = network.network.tools["list_entries"].description
    assert fetched["text"] == site.text("/papers/silt.md")
    assert f"- PDF: {PDF}\n" in fetched["text"] and "- Venue: <b>" in fetched["text"]
    fields = fetched["metadata"]["fields"]
    assert (fields["authors"], fields["pdf"]) == (["Sam Example", "Julia Lee"], PDF)
    assert fields.pop("abstract") and listed["entries"][0]["fields"] == fields
    assert found["results"][0]["id"] == "paper:silt"
    used, co_author = skills["skills"]
    assert used["evidence"][0]["id"] == "paper:silt" and not co_author["found"]
    assert published["revision"] == 1
    assert description.endswith("Other kinds here: paper, note.")
    assert "SECRET" not in json.dumps([fetched, listed, found, skills])


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("[sections.posts]", "sections.posts: posts belongs to the built-in kind post"),
        ("[sections.s]", "s belongs to the built-in kind work, in content/stations"),
        ("[sections.works]", "the kind work is built in; use content/stations"),
        ("[sections.api]", "sections.api: /api is a path of the network"),
        ("[sections.tags]", "/tags is a path of the network"),
        ("[sections.static]", "content/static is a folder of the network"),
        ("[sections.Talks]", "lower-case letters"),
        ("[sections.talks]\n[sections.talk]", "the kind talk is taken, at content/site.toml"),
        ("[sections.recipes]", "the kind recipe is taken, at extensions/own.py:2"),
        ("[sections.shelf]", "/shelf"),
        ("[sections.talks.keys]\ndate = 'text'", "keys.date: every entry has this key"),
        ("[sections.talks.keys]\npdf = 'pdf'", "'doi', 'link' or 'file'"),
    ],
)
def test_a_section_that_cannot_be_is_named(tmp_path, settings, said):
    (tmp_path / "extensions").mkdir()
    (tmp_path / "extensions/own.py").write_text(
        "from datspace import *\nextension = Extension(kinds=[Kind(name='recipe')], "
        "routes=[Route('GET', '/shelf/all', lambda: 'Rye')])"
    )
    [problem] = problems_of(tmp_path, {}, settings)
    assert "site.toml" in problem and said in problem


@pytest.mark.parametrize(
    ("front", "said"),
    [
        ({"pdf": "gone.pdf"}, "pdf: gone.pdf is not a file"),
        ({"pdf": "../site.toml"}, "is not a file"),
        ({"pdf": "/gone.pdf"}, "/gone.pdf"),
        ({"pdf": "javascript:alert(1)"}, "is not a file"),
        ({"code": "javascript:alert(1)"}, "code: must be a whole address"),
        ({"doi": "soon"}, "doi: must be a DOI"),
        ({"status": "draft"}, "would not hold the entry back"),
    ],
)
def test_a_wrong_value_is_named(tmp_path, front, said):
    settings = SECTIONS.replace("keys]", "keys]\nstatus = 'text'")
    problems = problems_of(tmp_path, {"papers/a.md": entry("A", **front)}, settings)
    assert any(each.startswith("content/papers/a.md") and said in each for each in problems)


def test_a_folder_with_no_section_is_not_published_until_it_has_one(tmp_path):
    [warning] = build_site(tmp_path, {"talks/a.md": entry("A", venue="Porto")}).warnings
    assert warning.endswith("publish it as a section, add [sections.talks] to site.toml")
    cache, settings = LoadCache(), (tmp_path / "content/site.toml").read_text()
    seen = []
    for more in ("", "[sections.talks]", "[sections.talks]\nkeys.venue = 'text'", ""):
        write_files(tmp_path, {"site.toml": settings + more})
        items = load(tmp_path, cache=cache).items
        seen.append([item.entry.fields for item in items if item.entry.kind == "talk"])
    assert seen == [[], [{}], [{"venue": "Porto"}], []]


def test_a_kind_is_its_folder_in_the_singular():
    folders = ["talks", "case-studies", "stories", "movies", "news", "series", "press", "teaching"]
    names = ["talk", "case-study", "story", "movie", "news", "series", "press", "teaching"]
    assert [Section().as_kind(folder).name for folder in folders] == names


def test_a_key_loses_its_comments_and_its_link_to_a_draft(tmp_path):
    keys = {"abstract": "Silt <!-- SECRET --> settles.", "authors": ["Lee", "<!-- SECRET -->"]}
    files = {
        "papers/silt.md": entry("Silt", code="/posts/secret", **keys),
        "posts/secret.md": entry("Secret", draft=True),
    }
    site = build_site(tmp_path, files, SECTIONS)
    assert [dd.text() for dd in site.page("/papers/silt").css("dd")] == ["Lee", "Silt settles."]
    assert "secret" not in site.text("/papers/silt.md").lower()
    assert "silt.md: code: /posts/secret is a draft" in site.warnings[0]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("papers", ""),
        ("papers", "[sections.papers]"),
        ("posts", 'menu = [{ label = "Mine", url = "/posts" }]'),
        ("tags", 'menu = [{ label = "Mine", url = "/tags" }]'),
    ],
)
def test_a_page_has_its_name_to_itself_while_that_list_is_empty(tmp_path, name, settings):
    site = build_site(tmp_path, {f"pages/{name}.md": entry("Mine")}, settings)
    assert (site.warnings, site.page(f"/{name}").css_first("h1").text()) == ([], "Mine")
    assert not (site.out / name / "index.html").exists()


def test_a_page_keeps_its_address_beside_a_section_of_its_name(tmp_path):
    files = {"pages/papers.md": entry("Mine"), "papers/silt.md": entry("Silt")}
    site = build_site(tmp_path, files, "[sections.papers]")
    titles = [site.page(path).css_first("h1").text() for path in ("/papers", "/papers/")]
    assert titles == ["Mine", "Papers"]
    [warning] = site.warnings
    assert warning.startswith("content/pages/papers.md: keeps /papers, and a list is at /papers/")
