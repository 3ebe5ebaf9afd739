"""`fetch` and `list_entries`, over JSON and MCP."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datspace_contract.content.entry_tools import PART_LENGTH, parts_of
from datspace_site.loading.content import load
from support.calls import over_json, over_mcp, rpc
from support.memory_app import MemoryNetwork
from support.small_project import entry, project

LONG = "\n\n".join(f"Paragraph {n} is about herons." for n in range(1000))
FILES = {
    "stations/locks.md": entry("Lock budget", "A tool.", date="2024-06-01", tags="SQL, Go"),
    "stations/undated.md": entry("Undated"),
    "posts/locks.md": entry("Lock queues", "They block.", date="2025-04-02 23:00 -05", tags="sql"),
    "posts/year.md": entry("A year", date="2025"),
    "posts/long.md": entry("Long", LONG, date="2025-12-31"),
    "pages/about.md": entry("About", "Otters."),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = project(tmp_path_factory.mktemp("entries"), FILES, '[domains]\nio = "small.example"')
    with MemoryNetwork(load(root).network, rate_limits=False) as network:
        network.deploy()
        yield network


def both(site, tool, **arguments):
    answer = over_json(site, tool, arguments)
    assert answer == over_mcp(site, tool, arguments)
    return answer


@pytest.mark.parametrize(
    ("name", "id"),
    [
        *((name, "post:locks") for name in ("post:locks", " /posts/locks/ ", "posts/locks.md")),
        ("https://small.example/posts/locks?utm=x#top", "post:locks"),
        ("HTTP://localhost:8787/api/cite?id=post%3Alocks", "post:locks"),
        *((name, "work:locks") for name in ("locks", "/s/locks", "/s/locks.md", "/api/work/locks")),
        ("https://small-ai.me.workers.dev/api/work/locks.md", "work:locks"),
        *((name, "cv") for name in ("cv", "/cv", "/cv.md", "/api/profile", "/resume.json")),
        *((name, "page:about") for name in ("about", "/about")),
    ],
)
def test_fetch_takes_any_name_that_we_gave_out(site, name, id):
    answer = both(site, "fetch", id=name)
    assert (list(answer), answer["id"]) == (["id", "title", "text", "url", "metadata"], id)
    read = site.http.post("/mcp", json=rpc("resources/read", {"uri": name})).json()
    assert read["result"]["contents"][0]["text"] == answer["text"]


@pytest.mark.parametrize(
    ("name", "fix"),
    [
        ("post:loks", "locks"),
        ("/posts/yeer", "post:year"),
        ("https://elsewhere.example/about", "an address on"),
        ("http://[", "give ids"),
        ("/", "give ids"),
        ("post:year~2", "post:year~1"),
    ],
)
def test_a_miss_says_what_to_fetch(site, name, fix):
    error = both(site, "fetch", id=name)["error"]
    assert error["code"] == "not_found"
    assert fix in error["fix"]


def test_whatever_search_finds_can_be_fetched_and_read(site):
    [page] = both(site, "search", query="otters")["pages"]
    assert "Otters." in both(site, "fetch", id=page["url"])["text"]


def test_long_text_comes_in_parts(site):
    texts, id = [], "post:long"
    while id:
        answer = both(site, "fetch", id=id)
        texts.append(answer["text"])
        id = answer["metadata"].get("next")
    assert len(texts) == answer["metadata"]["parts"] == 3
    assert "".join(texts).endswith(f"{LONG}\n")
    assert texts[1].startswith("Paragraph")


@given(st.lists(st.tuples(st.sampled_from(["x", "語", " ", "\n\n"]), st.integers(0, 15_000))))
def test_parts_join_to_the_whole(runs):
    text = "".join(character * count for character, count in runs)
    assert "".join(parts_of(text)) == text
    assert max(map(len, parts_of(text))) <= PART_LENGTH


def test_fetch_names_the_publish_event_and_answers_without_the_ledger(site):
    published = both(site, "fetch", id="cv")["metadata"]
    [event] = [e for e in site.events() if e["seq"] == published["publish"]["seq"]]
    assert (event["type"], event["data"]["hash"]) == ("publish", published["hash"])
    with MemoryNetwork(site.network) as down:
        down.objects.hosts["ledger"].is_down = True
        assert "publish" not in over_json(down, "fetch", {"id": "cv"})["metadata"]


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ({}, "post:long post:locks post:year work:locks work:undated page:about"),
        ({"kind": "Posts", "since": 2025, "until": "2025"}, "post:long post:locks post:year"),
        ({"since": "2025-04-02", "until": "2025-04-02"}, "post:locks post:year"),
        ({"until": "2024-06"}, "work:locks"),
        ({"tag": "Sql"}, "post:locks work:locks"),
        ({"tag": "' OR 1=1"}, ""),
        ({"kind": "cv"}, "cv"),
    ],
)
def test_entries_are_listed_newest_first(site, filters, ids):
    answer = both(site, "list_entries", **filters)
    assert [each["id"] for each in answer["entries"]] == ids.split()
    assert answer["total"] == len(ids.split())


def test_a_list_has_the_tags_in_use_and_pages_to_its_end(site):
    first = both(site, "list_entries", limit=4)
    last = both(site, "list_entries", limit=4, cursor=first["nextCursor"])
    assert first["tags"] == {"SQL": 2, "Go": 1}
    assert (len(first["entries"]), len(last["entries"]), "nextCursor" in last) == (4, 2, False)


@pytest.mark.parametrize(
    ("filters", "fix"),
    [({"kind": "talk"}, "work, post"), ({"since": "April"}, "2025-04"), ({"cursor": "x"}, "next")],
)
def test_a_wrong_filter_says_what_it_takes(site, filters, fix):
    assert fix in both(site, "list_entries", **filters)["error"]["fix"]


def test_a_tool_s_copy_of_an_entry_is_not_for_search_engines(memory):
    for path in ("/api/work/harbour", "/api/work/harbour.md"):
        assert memory.http.get(path).headers["x-robots-tag"] == "noindex"
