"""Works, posts and pages as a newcomer writes them."""

import datetime
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datspace_contract.content.work import WORK
from datspace_site.loading import dial, entries
from datspace_site.loading.content import load
from datspace_site.loading.dates import read_date
from datspace_site.loading.front_matter import EntryFile, FrontMatter, WorkFields
from datspace_site.loading.reading import ContentError
from datspace_site.loading.slugs import slugify
from support.calls import over_json, rpc
from support.memory_app import MemoryNetwork
from support.small_project import entry, project


def only(content, kind):
    [item] = [item for item in content.items if item.entry.kind == kind]
    return item


def problems(root):
    with pytest.raises(ContentError) as caught:
        load(root)
    return caught.value.problems


def test_a_work_needs_only_a_title(tmp_path):
    body = "One *hand* shows the tide.\n\nMore."
    content = load(project(tmp_path, {"stations/Tide Clock.md": entry("Tide clock", body)}))
    item = only(content, "work")
    assert (item.entry.path, item.entry.summary) == ("/s/tide-clock", "One hand shows the tide.")
    assert [station.slug for station in content.bundle.stations] == ["tide-clock"]
    assert "Not stated" not in item.entry.markdown
    assert content.warnings == []


def test_a_network_needs_no_works(tmp_path):
    with MemoryNetwork(load(project(tmp_path, {})).network) as network:
        assert over_json(network, "list_stations") == {"stations": []}
        assert over_json(network, "get_work", {"slug": "x"})["error"]["code"] == "not_found"
        assert network.http.get("/openapi.json").status_code == 200


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("locks.md", "---\ntitle: 1973\ndate: 2025-04-02\ntags: [a, C++]\n---\nText."),
        ("locks.markdown", "---\nTitle: 1973\nDate: 2 April 2025\ntags: a, C++, A,\n---\nText."),
        ("locks/index.md", '+++\ntitle = 1973\ndate = 2025-04-02\ntags = ["a", "C++"]\n+++\nText.'),
        ("2025-04-02-locks.md", "---\ntags:\n- a\n- C++\n-\ncover: ''\n---\n\n# 1973\n\nText."),
        (
            "x.md",
            "---\ntitle: 1973\nslug: locks\ndate: 2025/4/2\ntags: a,C++\ndraft: no\n---\nText.",
        ),
    ],
)
def test_each_way_to_write_a_post_gives_the_same_one(tmp_path, name, text):
    content = load(project(tmp_path, {f"posts/{name}": text}))
    post = only(content, "post").entry
    assert (post.id, post.path) == ("post:locks", "/posts/locks")
    assert post.markdown == "# 1973\n\n- Date: 2025-04-02\n- Tags: a, C++\n\nText.\n"
    assert content.warnings == []


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("2025", "2025"),
        ("April 2025", "2025-04"),
        ("Apr 2nd, 2025", "2025-04-02"),
        ("13/04/2025", "2025-04-13"),
        ("04/04/2025", "2025-04-04"),
        ("2025-04-02T00:00:00Z", "2025-04-02"),
        ("2025-04-02 23:30 -0500", "2025-04-02T23:30:00-05:00"),
        ("Wed, 02 Apr 2025 10:00:00 GMT", "2025-04-02T10:00:00+00:00"),
        ("Wed Apr 02 2025 10:00:00 GMT+0100 (BST)", "2025-04-02T10:00:00+01:00"),
        ("2025-04-02 10:00:00 +0000 UTC", "2025-04-02T10:00:00+00:00"),
        ("2025-4-2 9:05 +8", "2025-04-02T09:05:00+08:00"),
        ("2nd of April, 2025 at 5pm", "2025-04-02T17:00:00+00:00"),
        ("12:30 AM APR 2 2025", "2025-04-02T00:30:00+00:00"),
        ("20250402", "2025-04-02"),
        ("20250402 9:05", "2025-04-02T09:05:00+00:00"),
        ("2025 2 April", "2025-04-02"),
        ("2025-04-02 10:00 UTC-5", "2025-04-02T10:00:00-05:00"),
    ],
)
def test_dates_are_taken_as_people_write_them(written, read):
    assert read_date(written) == read


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("02/04/2025", "could be 2025-02-04 or 2025-04-02"),
        ("2/4/25", "whole year"),
        ("2025-02-30", "must be a date"),
        ("2025-13-01", "must be a date"),
        ("2025-04-02 10:00 +9900", "must be a date"),
    ],
)
def test_a_doubtful_date_is_refused(written, cause):
    with pytest.raises(ValueError, match=cause):
        read_date(written)


def test_slugs_keep_names_apart():
    names = ["C", "C++", "C#", "Inês", "What's next?", "Łódź"]
    assert list(map(slugify, names)) == ["c", "cpp", "csharp", "ines", "whats-next", "lodz"]


def test_drafts_and_future_dates_are_loaded_only_when_asked_for(tmp_path):
    today = datetime.date.today()
    files = {
        "posts/today.md": entry("A", date=today),
        "posts/later.md": entry("B", date=today + datetime.timedelta(days=2)),
        "pages/jekyll.md": entry("C", published="false"),
        "stations/draft.md": entry("D", draft="true", frequency=90.1),
    }
    deployed, local = load(project(tmp_path, files)), load(tmp_path, drafts=True)
    assert [item.entry.id for item in deployed.items] == ["post:today", "cv"]
    assert (len(deployed.left_out), deployed.bundle.stations) == (3, [])
    assert {item.entry.slug for item in local.items if item.is_draft} == {
        "later",
        "jekyll",
        "draft",
    }


def test_nothing_is_ignored_in_silence(tmp_path):
    files = {
        "posts/a.md": entry("A", "![A](used.svg)", tgas="[x]", params="{mood: calm}"),
        "posts/used.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
        "posts/unused.png": "",
        "posts/_index.md": entry("Posts"),
        "projects/b.md": entry("B"),
        "about.md": entry("About"),
        "post/c.md": entry("C"),
    }
    content = load(project(tmp_path, files, settings='langauge = "pt"\n[colours]\ninks = "#000"'))
    assert sorted(content.warnings) == [
        "content/about.md: is not read; a page belongs in content/pages/",
        "content/post: is not read; did you mean posts?",
        "content/posts/_index.md: is not read; lists are made from the entries themselves",
        "content/posts/a.md: tgas: is not a known key; did you mean tags?",
        "content/posts/unused.png: is not published, as no entry refers to it",
        "content/projects: is not read; did you mean stations?",
        "content/site.toml: colours.inks: is not a known key; did you mean ink?",
        "content/site.toml: langauge: is not a known key; did you mean language?",
    ]
    assert only(content, "post").params == {"mood": "calm", "tgas": ["x"]}
    assert content.params == {"langauge": "pt"}


def test_a_misspelt_title_is_named_beside_the_missing_one(tmp_path):
    with pytest.raises(ContentError, match=r"(?s)title: is missing.*did you mean title\?"):
        load(project(tmp_path, {"posts/a.md": "---\ntitel: A\n---\n"}))


def test_two_files_cannot_share_a_slug(tmp_path):
    root = project(tmp_path, {"posts/a.md": entry("A"), "posts/a/index.md": entry("B")})
    assert problems(root) == ["content/posts/a.md: slug: a is taken by content/posts/a/index.md"]


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 2), ("MAX_TEXT_BYTES", 50)])
def test_content_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(entries, limit, value)
    [problem] = problems(project(tmp_path, {f"posts/{n}.md": entry("A") for n in range(3)}))
    assert problem.endswith(f"the limit is {value}")


def works(count):
    return {f"stations/w{n}.md": entry(f"W{n}", date=f"{2000 + n}-01-01") for n in range(count)}


def test_the_dial_takes_stated_then_featured_then_recent_works(tmp_path):
    files = works(12) | {
        "stations/stated.md": entry("Stated", frequency=88.5),
        "stations/old.md": entry("Old", "x " * 80, featured="true", date="1990"),
    }
    with MemoryNetwork(load(project(tmp_path, files)).network) as network:
        stations = over_json(network, "list_stations")["stations"]
        off, old = (over_json(network, "get_work", {"slug": slug}) for slug in ("w0", "old"))
        nodes = over_json(network, "get_graph")["nodes"]
        twin = network.http.get("/api/work/w0.md").text
    assert {s["slug"] for s in stations} == {"stated", "old", "w7", "w8", "w9", "w10", "w11"}
    assert list(stations[0]) == ["slug", "title", "frequency", "domain", "status", "summary"]
    assert (off["onDial"], off["status"], off["story"]) == (False, "live", {})
    assert "frequency" not in off
    assert "MHz" not in twin
    assert (len(old["summary"]) <= 90, old["description"]) == (True, " ".join("x" * 80))
    assert sum(node["kind"] == "work" for node in nodes) == 14


@given(st.lists(st.booleans(), min_size=1, max_size=20), st.sampled_from([None, 875, 963, 1080]))
def test_a_newer_work_moves_no_other(featured, stated):
    def work(n, is_featured, tenths=None):
        fields = WorkFields(frequency=tenths and tenths / 10, featured=is_featured)
        front = FrontMatter(title="A work")
        return EntryFile(WORK, f"w{n}.md", f"w{n}", f"{2000 + n}", front, fields, {}, None)

    every = [work(-1, False, stated), *(work(n, flag) for n, flag in enumerate(featured))]
    before, after = dial.place(None, every[:-1]), dial.place(None, every)
    assert all(after.get(slug, tenths) == tenths for slug, tenths in before.items())
    assert len(before.keys() - after.keys()) <= 1
    places = sorted(after.values())
    assert all(high - low >= 32 for low, high in itertools.pairwise(places))


def test_a_works_hash_does_not_move_with_the_dial(tmp_path):
    few = load(project(tmp_path, works(2))).works
    many = load(project(tmp_path, works(12))).works
    assert {work.hash for work in few} == {w.hash for w in many if w.slug in ("w0", "w1")}


def test_long_lists_come_in_pages_and_long_batches_are_cut_short(tmp_path):
    files = {f"posts/p{n}.md": entry("P", summary="s" * 190) for n in range(120)}
    files["stations/long.md"] = entry("Long", "word " * 30_000)
    with MemoryNetwork(load(project(tmp_path, files)).network) as network:
        first = network.http.post("/mcp", json=rpc("resources/list")).json()["result"]
        following = rpc("resources/list", {"cursor": first["nextCursor"]})
        second = network.http.post("/mcp", json=following).json()["result"]
        manual = network.http.get("/llms.txt").text
        call = rpc("tools/call", {"name": "get_work", "arguments": {"slug": "long"}})
        batch = network.http.post("/mcp", json=[call] * 20).json()
    assert len({each["uri"] for each in first["resources"] + second["resources"]}) == 122
    assert "nextCursor" not in second
    assert len(manual.encode()) < 24_000
    assert all(text in manual for text in ("## Stations", "## Posts", "more](", "## CV"))
    assert ["result" in reply for reply in batch] == [True] * 2 + [False] * 18
