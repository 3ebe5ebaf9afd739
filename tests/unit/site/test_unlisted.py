"""An unlisted entry is found by its address and in no other way; other marks stop the build."""

import json

import pytest

from datspace_contract.protocols.discovery import full_text
from datspace_site.loading.content import load
from datspace_site.loading.reading import ContentError
from support.calls import over_json, rpc
from support.memory_app import MemoryNetwork
from support.small_project import project
from support.small_site import build_site, entry

DOMAIN = '[domains]\nio = "weft.example"\n'
HIDDEN = {"unlisted": True, "date": "2024-03-05", "tags": ["wool", "zzhush-tag"]}
FILES = {
    "posts/early.md": entry("Early", "Open words.", date="2024-01-01", tags=["wool"]),
    "posts/late.md": entry("Late", "Open words.", date="2024-06-01"),
    "stations/loom.md": entry("Loom", "Open words."),
    "posts/zzhush-post.md": entry("Zzhush post", "Zzhush words in Haskell.", **HIDDEN),
    "stations/zzhush-work.md": entry("Zzhush work", "Zzhush.", frequency=99.9, **HIDDEN),
    "pages/about.md": entry("Zzhush page", "Zzhush.", **HIDDEN),
}
PATHS = ["/posts/zzhush-post", "/s/zzhush-work", "/about"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("unlisted")
    theme = root / "theme" / "templates"
    theme.mkdir(parents=True)
    (theme / "tape.html").write_text(
        '{% extends "default:tape.html" %}{% block main %}{{ content.works }}'
        "{% for item in content.items %}{{ item.entry.title }}{% endfor %}{% endblock %}"
    )
    return build_site(root, FILES, DOMAIN)


@pytest.fixture(scope="module")
def content(tmp_path_factory):
    return load(project(tmp_path_factory.mktemp("unlisted"), FILES))


@pytest.fixture
def network(content):
    with MemoryNetwork(content.network) as network:
        yield network


def test_no_other_file_names_it(built):
    files = {f"/{file.relative_to(built.out)}": file for file in built.out.rglob("*.*")}
    naming = {
        path
        for path, file in files.items()
        if any(word in file.read_bytes().lower() for word in (b"zzhush", b"/about"))
    }
    assert naming == {path + suffix for path in PATHS for suffix in (".html", ".md")}
    assert "Early" in built.text("/tape.html")
    assert built.values("/posts/late", "a[rel=prev]") == ["/posts/early"]


@pytest.mark.parametrize("path", PATHS)
def test_its_page_and_twin_are_not_indexed(built, path):
    assert built.values(path, "meta[name=robots]", "content") == ["noindex"]
    assert f"\n{path}.md\n  X-Robots-Tag: noindex\n" in built.text("/_headers")
    assert built.values(path, "a[rel=tag]") == ["/tags/wool"]
    assert built.values("/posts/early", "meta[name=robots]", "content") == []


def test_more_twins_than_there_are_rules_are_not_indexed_either(tmp_path):
    files = {f"posts/p{n}.md": entry("P", unlisted=True) for n in range(26)}
    rules = build_site(tmp_path, files).text("/_headers")
    assert "Origin: *\n  X-Robots-Tag: noindex\n" in rules.partition("/*.md\n")[2]
    assert "/posts/" not in rules


def test_no_list_search_or_suggestion_names_it(network, content):
    calls = [
        ("list_stations", {}),
        ("get_graph", {}),
        ("list_entries", {}),
        ("list_entries", {"tag": "wool"}),
        ("search", {"query": "words zzhish Haskell"}),
        ("check_skills", {"skills": ["Haskell", "wool"]}),
        ("fetch", {"id": "post:zhush-post"}),
        ("get_work", {"slug": "zhush-work"}),
    ]
    said = [over_json(network, name, arguments) for name, arguments in calls]
    assert (said[2]["total"], said[3]["total"]) == (3, 1)
    said += [
        network.http.post("/mcp", json=rpc("resources/list")).json()["result"],
        network.http.get("/llms.txt").text,
        full_text(content.network, [item.entry for item in content.items]),
        [each.title for each in content.network.catalog.entries()],
    ]
    assert [each for each in said if "zzhush" in json.dumps(each).lower()] == []


def test_it_is_read_at_its_address(network):
    assert "Zzhush words" in over_json(network, "fetch", {"id": PATHS[0]})["text"]
    assert "frequency" not in over_json(network, "get_work", {"slug": "zzhush-work"})
    reply = network.http.get(PATHS[0], headers={"accept": "text/markdown"})
    assert (reply.headers["x-robots-tag"], reply.text[:13]) == ("noindex", "# Zzhush post")


def test_the_ledger_does_not_give_its_address_away(network):
    network.owner("POST", "/admin/deploy", {"commit": "a" * 40})
    events = over_json(network, "get_ledger", {"type": "publish"})["events"]
    named = {event["data"]["slug"] for event in events}
    assert named == {"loom", "post:early", "post:late", "cv:cv"}
    refusal = network.http.get("/api/cite", params={"id": "post:zzhush-post"}).json()
    assert refusal["error"]["message"] == "post:zzhush-post cannot be cited."


@pytest.mark.parametrize(
    "mark",
    [
        {"hidden": True},
        {"Private": "yes"},
        {"password": "hunter2"},
        {"publish": False},
        {"status": "draft"},
        {"visibility": "private"},
        {"is_draft": True},
        {"darft": True},
        {"unlsted": True},
        {"pubished": False},
        {"publishDate": "2999-01-01"},
        {"_build": {"render": "never"}},
    ],
)
def test_a_mark_that_would_not_be_obeyed_stops_the_build(tmp_path, mark):
    with pytest.raises(ContentError, match="would not hold the entry back"):
        load(project(tmp_path, {"posts/a.md": entry("A", **mark)}))
    for keys in (mark | {"draft": True}, {"params": mark}):
        load(project(tmp_path, {"posts/a.md": entry("A", **keys)}))


@pytest.mark.parametrize(
    "top", ["---\ntitle: A\n---\n", "---\ntitle: A\n---\n---\n", "# A\n\n---\n"]
)
def test_a_mark_outside_the_front_matter_stops_the_build(tmp_path, top):
    with pytest.raises(ContentError, match="`draft: true` is in the text"):
        load(project(tmp_path, {"pages/a.md": f"{top}tags: a\ndraft: true\n---\nWords"}))
    load(project(tmp_path, {"pages/a.md": f"{top}```yaml\ndraft: true\n```"}))


def test_a_key_that_holds_nothing_back_is_only_a_warning(tmp_path):
    keys = {"hidden": False, "publish": True, "status": "done", "craft": "weaving"}
    assert len(load(project(tmp_path, {"posts/a.md": entry("A", **keys)})).warnings) == 4
