"""Tokens and receipts in the console, and the commands that do the same."""

import pytest

from support.console import Browser, signed_in, texts
from support.network import OWNER, bearer
from support.receipts import by_json, read

DAY = 86_400
MARKUP = "<b>bold</b>"
MESSAGE = {"reply_to": "ada@example.org", "body": f"A message with {MARKUP} in it."}


@pytest.fixture
def browser(network):
    return signed_in(network)


@pytest.fixture
def minted(network):
    return network.mint("search", "get_work", "transmit", label=MARKUP)


@pytest.fixture
def failed(network, minted):
    return by_json(network, "get_work", {"slug": "nothing"}, minted["token"])


def screen_of(id):
    return f"/console/tokens/receipts/{id}"


def test_a_token_is_minted_shown_once_used_and_revoked(network, browser):
    shown = browser.post("/console/tokens", label=MARKUP, scope=["search"], expires_in=DAY)
    token = texts(shown, "pre")[0]
    (listed,) = network.owner("GET", "/admin/tokens")["tokens"]
    assert (listed["label"], listed["scope"]) == (MARKUP, ["search"])
    id = by_json(network, "search", {"query": MARKUP}, token)
    path = f"/console/tokens/{listed['id']}"
    assert texts(browser.get(path), ".rows h3") == [f"search {id[:12]} ok"]
    for screen in map(browser.get, ["/console/tokens", path, screen_of(id)]):
        assert (screen.status_code, texts(screen, "main b")) == (200, [])
        assert token not in screen.text
    assert texts(browser.post(f"{path}/revoke"), ".rows h2") == [f"{MARKUP} revoked"]
    assert network.http.get("/api/graph", headers=bearer(token)).status_code == 401


@pytest.mark.parametrize(
    "fields", [{}, {"scope": "nothing"}, {"scope": "search", "expires_in": "soon"}]
)
def test_a_refused_mint_keeps_the_label(network, browser, fields):
    refused = browser.post("/console/tokens", label="Kept", **fields)
    assert (refused.status_code, len(texts(refused, "[role=alert]"))) == (400, 1)
    assert 'value="Kept"' in refused.text
    assert network.owner("GET", "/admin/tokens")["tokens"] == []


def test_without_a_database_the_screen_gives_the_fix(network, browser):
    network.ports.database.is_bound = False
    assert "RECEIPTS" in texts(browser.get("/console/tokens"), ".empty")[0]


@pytest.mark.parametrize("path", ["/console/tokens/tok_0", screen_of("inv_0")])
def test_an_unknown_id_is_not_found(browser, path):
    assert browser.get(path).status_code == 404


def test_a_receipt_is_replayed_and_repaired(network, browser, failed):
    path = screen_of(failed)
    replay = browser.post(f"{path}/replay").url.path.rpartition("/")[2]
    refused = browser.post(f"{path}/repair", tool="search", arguments="{“query”")
    assert (refused.status_code, texts(refused, "textarea")) == (400, ["{“query”"])
    repaired = browser.post(f"{path}/repair", tool="search", arguments='{"query": "a"}')
    lineage = read(network, failed)["lineage"]
    assert lineage["replayed_by"] == [replay]
    assert screen_of(lineage["repaired_by"]) == repaired.url.path
    assert browser.post(f"{path}/repair", arguments="{}").status_code == 409
    assert len(texts(browser.get("/console/tokens/owner"), ".rows li")) == 2


def test_a_link_opens_one_receipt_until_it_expires(network, browser, minted, failed):
    other = by_json(network, "get_work", {"slug": "other"}, minted["token"])
    link = texts(browser.post(f"{screen_of(failed)}/share", expires_in=DAY), "pre")[0]
    stranger, key = Browser(network), link.partition("key=")[2]
    assert '"slug": "nothing"' in texts(stranger.get(link), "pre")[0]
    assert key not in "".join([*network.sql("D1").iterdump(), *network.sql("Inbox").iterdump()])
    for wrong in (link.replace(failed, other), link[:-1], link.partition("?")[0]):
        assert stranger.get(wrong).status_code == 404
    assert network.http.post(f"/receipts/{failed}/replay?key={key}").status_code == 401
    network.pass_time(DAY)
    assert stranger.get(link).status_code == 404


def test_a_link_is_checked_by_the_command_and_can_be_ended(network, browser, run, datspace, failed):
    link = run("share", failed[4:10], "--days", 1).out.strip()
    assert "It matches its commitment" in datspace("receipt", link).err
    assert run("share", failed, "--revoke").out == "Links ended: 1.\n"
    assert "was ended" in datspace("receipt", link).err
    link = run("share", failed).out.strip()
    browser.post(f"{screen_of(failed)}/unshare")
    assert network.http.get(link).status_code == 404


def test_a_link_shows_nothing_of_an_erased_message(network, run, minted):
    id = by_json(network, "transmit", MESSAGE, minted["token"])
    link = run("share", id).out.strip()
    assert MARKUP in texts(network.http.get(link), "pre")[0]
    run("inbox", "--delete", network.owner("GET", "/admin/messages")["messages"][0]["id"])
    page = network.http.get(link)
    assert (page.status_code, MESSAGE["reply_to"] in page.text) == (200, False)


def test_no_link_outlasts_thirty_days(network, failed):
    path = f"/admin/receipts/{failed}/links"
    reply = network.http.post(path, json={"expires_in": 30 * DAY + 1}, headers=OWNER)
    assert reply.status_code == 400


def test_a_message_that_is_sent_again_shows_its_senders_link_once(network, browser, minted):
    id = by_json(network, "transmit", MESSAGE, minted["token"])
    assert "#msgkey_" in texts(browser.post(f"{screen_of(id)}/replay"), "pre")[0]
    (replay,) = read(network, id)["lineage"]["replayed_by"]
    assert "msgkey_" not in browser.get(screen_of(replay)).text
