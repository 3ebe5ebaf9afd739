"""The words that found nothing: what is kept with the setting on, and that nothing is without."""

import pytest

from datspace_cli.project.starter import write_starter
from datspace_contract.insights import unanswered
from datspace_site.loading.content import load
from support.backups import restore
from support.calls import json_call, mcp_call, rpc
from support.console import signed_in, texts
from support.memory_app import MemoryNetwork
from support.network import bearer
from support.small_project import entry, project

DAY = 86_400


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """By whether they have the setting."""
    files = {"posts/kiln.md": entry("Kiln", "Firing clay.")}
    return {
        is_on: load(project(tmp_path_factory.mktemp("site"), files, setting)).network
        for is_on, setting in ((True, "unanswered = true"), (False, ""))
    }


@pytest.fixture
def network(sites):
    with MemoryNetwork(sites[True], rate_limits=False) as network, network.taking_every_request():
        yield network


def search(network, query):
    json_call(network, "search", {"query": query}).raise_for_status()
    network.pass_time(2)


def stored(network):
    network.objects.hosts["budget"].rpc("cut")  # Its first call makes its tables.
    return network.query("Budget", "SELECT word, count FROM unanswered ORDER BY 1, day")


def all_stores(network):
    stores = ("Ledger", "Inbox", "Budget", "D1")
    return "\n".join(line for store in stores for line in network.sql(store).iterdump())


def test_words_and_skills_that_found_nothing_are_counted_by_day(network):
    search(network, "Has she worked with clay and Haskell?")
    network.pass_time(DAY)
    mcp_call(network, "search", {"query": "haskell"}, bearer(network.mint("search")["token"]))
    mcp_call(network, "check_skills", {"skills": ["clay", "C++"]})
    assert network.owner("GET", "/admin/unanswered")["words"] == [
        {"tool": "search", "word": "haskell", "count": 2, "days": 2, "last": "2026-11-02"},
        {"tool": "check_skills", "word": "c++", "count": 1, "days": 1, "last": "2026-11-02"},
    ]


PERSONAL = [
    *("zelda quux@example.com", "zelda quux\uff20example.com", "zelda at quux dot com"),
    *("zelda [at] quux", "zelda +44 20 7946 0958", "zelda 555-0199", "zelda 12 Quux Street"),
    *("zelda " + "\u0665" * 7, "zelda https://quux.example", "zelda Quuxstraße 4", "90210"),
    *("dsp_9f8a7b6c5d4e3f2a1b", "z" * 25),
]


def test_nothing_is_kept_of_a_query_that_looks_personal(network):
    for text in PERSONAL:
        search(network, text)
        mcp_call(network, "check_skills", {"skills": [text]})
        network.pass_time(2)
        assert stored(network) == [], text


def test_a_long_query_leaves_five_words_and_not_their_order(network):
    search(network, "zulu yankee xray whisky victor uniform tango")
    words = [word for (word,) in network.query("Budget", "SELECT word FROM unanswered")]
    assert words == ["victor", "whisky", "xray", "yankee", "zulu"]


def test_a_full_day_counts_only_the_words_that_it_has(network, monkeypatch):
    monkeypatch.setattr("datspace_contract.insights.unanswered.MAX_DAILY_WORDS", 2)
    for query in ("haskell erlang", "fortran haskell"):
        search(network, query)
    assert stored(network) == [("erlang", 1), ("haskell", 2)]


def test_words_go_after_30_days_with_no_call(network):
    search(network, "haskell")
    network.pass_time(10 * DAY)
    search(network, "erlang")
    network.pass_time(19 * DAY)
    assert stored(network) == [("erlang", 1), ("haskell", 1)]
    network.pass_time(DAY)
    assert stored(network) == [("erlang", 1)]
    network.pass_time(10 * DAY)
    assert (stored(network), network.objects.hosts["budget"].alarm.at) == ([], None)


def test_with_the_setting_off_no_store_has_a_word(sites):
    with MemoryNetwork(sites[False]) as network:
        search(network, "haskell")
        mcp_call(network, "check_skills", {"skills": ["haskell"]})
        network.pass_time(2)
        assert network.owner("GET", "/admin/unanswered")["on"] is False
        assert "This is off" in signed_in(network).get("/console/unanswered").text
        assert "check_skills" in all_stores(network)
        assert "haskell" not in all_stores(network)


def test_turning_it_off_hides_the_words_and_deletes_them_at_midnight(network, sites):
    search(network, "haskell")
    network.network = sites[False]
    network.restart()
    assert network.owner("GET", "/admin/unanswered")["words"] == []
    network.pass_time(DAY / 2)
    assert stored(network) == []


@pytest.mark.parametrize("is_on", [True, False])
def test_callers_are_told_just_when_it_is_on(sites, is_on):
    with MemoryNetwork(sites[is_on]) as network:
        tools = network.http.post("/mcp", json=rpc("tools/list")).json()["result"]["tools"]
        told = {t["name"] for t in tools if unanswered.IN_A_DESCRIPTION in t["description"]}
        assert told == ({"search", "check_skills"} if is_on else set())
        assert (unanswered.IN_FULL in network.http.get("/llms.txt").text) == is_on
        assert (unanswered.IN_A_DESCRIPTION in network.http.get("/openapi.json").text) == is_on


def test_the_list_of_tools_is_under_15_kb_with_the_disclosure(network):
    assert len(network.http.post("/mcp", json=rpc("tools/list")).content) < 15_000


def test_the_starter_has_it_on(tmp_path):
    write_starter(tmp_path, "example", "example.com", ["io", "ai"])
    assert load(tmp_path).network.site.unanswered


@pytest.mark.parametrize(
    ("is_on", "days", "kept"), [(True, 0, [("haskell", 1)]), (True, 30, []), (False, 0, [])]
)
def test_a_restore_brings_back_what_may_be_kept(network, sites, run, tmp_path, is_on, days, kept):
    search(network, "haskell")
    run("export", tmp_path / "export.jsonl")
    with MemoryNetwork(sites[is_on], settings={"RESTORE": "yes"}) as restored:
        restored.pass_time(days * DAY)
        with restored.taking_every_request():
            restore(restored, tmp_path / "export.jsonl")
        restored.pass_time(1)
        assert stored(restored) == kept


def test_a_search_is_answered_while_the_budget_is_down(network):
    network.objects.hosts["budget"].is_down = True
    search(network, "haskell")
    network.objects.hosts["budget"].is_down = False
    search(network, "erlang")
    assert stored(network) == [("erlang", 1)]


def test_the_screen_lists_and_deletes_the_words(network):
    search(network, "haskell erlang")
    search(network, "haskell")
    browser = signed_in(network)
    assert texts(browser.get("/console/unanswered"), "tbody th") == ["haskell", "erlang"]
    assert texts(browser.post("/console/unanswered/forget"), "tbody th") == stored(network) == []


def test_the_command_lists_and_deletes_the_words(network, run):
    search(network, "haskell erlang")
    listed = run("unanswered", "--limit", "1")
    assert listed.out.splitlines()[1].split() == ["erlang", "1", "search", "2026-11-01"]
    assert "There are more" in listed.err
    run("unanswered", "--forget")
    assert stored(network) == []
