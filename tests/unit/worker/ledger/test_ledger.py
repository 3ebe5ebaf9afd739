"""What enters the Ledger, its feeds, and the admin routes that write to it."""

import pytest

from support import example
from support.calls import (
    in_parallel,
    over_json,
    rpc,
)
from support.network import COMMIT, DEPLOYER, OWNER, SECRETS, bearer


def test_a_failed_call_is_logged_and_what_is_no_call_is_not(network):
    start = network.settled_head()
    for path in ("/api/nothing", "/api/transmit", "/live.json", "/ledger/checkpoint", "/llms.txt"):
        network.http.get(path)
    network.http.get("/ledger/proof/1")
    network.http.post("/api/transmit", content="not json")
    network.http.post("/mcp", json=[rpc("tools/list"), rpc("tools/call", {"name": "nothing"})])
    network.http.get("/api/work/nothing")
    assert network.settled_head() == start + 2
    assert network.events(start)[0]["data"] == {"surface": "json", "tool": "get_work"}


def test_feeds_page_as_the_originals_do(network):
    in_parallel(101, lambda _: network.http.get("/api/graph"))
    head = network.settled_head()

    def seqs(path):
        return [event["seq"] for event in network.http.get(path).json()["events"]]

    assert seqs("/live.json") == list(range(head, head - 50, -1))
    assert seqs("/ledger.json?before=4") == [3, 2, 1]
    assert seqs("/ledger.json?before=1") == []
    for ignored in ("", "0", "-3", "x", "1.5", "9" * 40):
        assert seqs(f"/ledger.json?before={ignored}") == list(range(head, head - 100, -1))


@pytest.mark.parametrize(
    ("path", "status"),
    [
        *((f"proof/{seq}", 400) for seq in ("0", "-1", "x", "1.5", "1e1", "٣", "1%0A", "9" * 30)),
        ("proof/9007199254740991", 404),
        ("proof/99999999", 404),
        *((f"consistency?{q}", 400) for q in ("", "from=1", "from=0&to=1", "from=2&to=1")),
        ("consistency?from=x&to=2", 400),
        ("consistency?from=1&to=9007199254740991", 404),
    ],
)
def test_sizes_out_of_range(network, path, status):
    assert network.http.get(f"/ledger/{path}").status_code == status


def test_a_deploy_publishes_each_entry_once_and_a_repeat_adds_nothing(network):
    newest, head = network.deploy(), network.settled_head()
    assert network.deploy() == {
        "apiVersion": "2026-10-30",
        "event": newest["event"],
        "published": [],
    }
    assert network.head() == head
    published = over_json(network, "get_ledger", {"type": "publish"})["events"]
    assert len(published) == len(example.ENTRIES)
    for event in published:
        slug = event["data"]["slug"]
        digest = over_json(network, "fetch", {"id": slug.removeprefix("cv:")})["metadata"]["hash"]
        assert event["data"] == {"commit": COMMIT, "hash": digest, "revision": 1, "slug": slug}
        if ":" not in slug:
            assert over_json(network, "get_work", {"slug": slug})["hash"] == digest


@pytest.mark.parametrize("commit", ["abc", "ABCDEF0", "abcdef0\n", 1234567, None])
def test_a_deploy_needs_a_commit(network, commit):
    reply = network.http.post("/admin/deploy", json={"commit": commit}, headers=DEPLOYER)
    assert reply.status_code == 400


def test_version_takes_either_token_and_sends_no_cors_header(network):
    for headers in (DEPLOYER, OWNER):
        reply = network.http.get("/admin/version", headers=headers)
        assert (reply.json()["worker"], reply.json()["ledger"]) == (COMMIT, COMMIT)
        assert "access-control-allow-origin" not in reply.headers
    for headers in ({}, bearer("wrong"), {"authorization": SECRETS["DEPLOY_TOKEN"]}):
        reply = network.http.get("/admin/version", headers=headers)
        assert (reply.status_code, reply.json()["error"]["code"]) == (401, "invalid_input")
        assert "access-control-allow-origin" not in reply.headers


def test_the_deploy_token_opens_three_routes_and_no_more(network):
    listed = network.http.get("/admin/nothing").json()["error"]["fix"]
    routes = listed.removeprefix("The routes are ").removesuffix(".").split(", ")
    opened = [
        route
        for route in routes
        if network.http.request(*route.split(), headers=DEPLOYER).status_code != 401
    ]
    assert len(routes) > 15
    assert opened == ["GET /admin/version", "POST /admin/deploy", "GET /admin/messages"]
