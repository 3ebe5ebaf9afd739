"""Tokens, and the receipts of their calls."""

import re
import sqlite3
import subprocess
import sys
from hashlib import sha256

import pytest
from jsonschema import Draft202012Validator

from support.calls import MESSAGE, json_call, over_json, over_mcp
from support.network import DEPLOYER, OWNER, bearer, new_client
from support.receipts import HEADER, act, by_json, by_mcp, read


@pytest.mark.parametrize(("surface", "call"), [("json", by_json), ("mcp", by_mcp)])
def test_mint_call_receipt_confirm_fail_repair_replay_revoke(network, surface, call):
    minted = network.mint("get_work")
    token, holder = minted["token"], bearer(minted["token"])
    id = call(network, "get_work", {"slug": "orchard"}, token)
    receipt = read(network, id, holder)
    paths = network.http.get("/openapi.json").json()["paths"]
    described = paths["/receipts/{id}"]["get"]["responses"]["200"]["content"]["application/json"]
    Draft202012Validator(described["schema"]).validate(receipt)
    assert receipt["story"] == (
        f'The token "an agent" called get_work over {surface} at {receipt["at"]}, and it succeeded.'
    )
    assert receipt["request_full"]["arguments"] == {"slug": "orchard"}
    work = over_json(network, "get_work", {"slug": "orchard"})
    assert receipt["response_full"] == {"status": 200, "body": work}
    assert receipt["authorized_by"]["fingerprint"] == sha256(token.encode()).hexdigest()
    assert receipt["commitment"]["holds"] is True
    assert list(receipt["verbs"]) == ["confirm", "replay"]

    confirmed = network.http.get(f"/confirm/{id}").json()
    assert confirmed["proof"].startswith("c2sp.org/tlog-proof@v1\n")
    sealed = {"receipt": id, "commitment": receipt["commitment"]["value"]}
    public = network.events(confirmed["seq"] - 1)[0]
    assert public["data"] == {"surface": surface, "tool": "get_work", **sealed}

    failed = call(network, "get_work", {"slug": "auks"}, token)
    assert read(network, failed)["response_full"]["body"]["error"]["code"] == "not_found"
    assert act(network, id, "repair", holder, arguments={}).status_code == 409
    assert act(network, failed, "repair", holder, arguments={"slug": "oks"}).status_code == 404
    assert "repaired_by" not in read(network, failed)["lineage"]
    repair = act(network, failed, "repair", holder, arguments={"slug": "orchard"}).json()
    assert (repair["lineage"]["repairs"], repair["commitment"]["holds"]) == (failed, True)
    assert read(network, failed)["lineage"]["repaired_by"] == repair["id"]
    assert act(network, failed, "repair", holder, arguments={"slug": "orchard"}).status_code == 409
    trace = network.owner("GET", f"/admin/invocations?trace_id={repair['trace_id']}")
    assert [row["status"] for row in trace["invocations"]] == ["ok", "failed", "failed"]

    replay = act(network, id, "replay", holder).json()
    assert (replay["lineage"]["replay_of"], replay["lineage"]["changed"]) == (id, False)
    assert read(network, id)["lineage"]["replayed_by"] == [replay["id"]]

    network.owner("POST", f"/admin/tokens/{minted['id']}/revoke")
    assert read(network, id)["authorized_by"]["revoked"] is True
    assert act(network, id, "replay", holder).status_code == 401
    for over in (over_json, over_mcp):
        assert (
            "revoked" in over(network, "get_work", {"slug": "orchard"}, holder)["error"]["message"]
        )


def test_the_same_from_the_command_line(network, run):
    token = run("token", "mint", "a script", "--tool", "get_work,get_ledger").out.strip()

    def call(*words, code=0):
        return re.search(r"inv_\w+", run(*words, token=token, code=code).err)[0]

    id = call("ledger")
    shown = run("receipt", id, token=token)
    assert 'The token "a script" called get_ledger over cli' in shown.out
    assert "matches its commitment" in shown.err
    assert "its signed proof holds" in run("confirm", id).out
    assert run("replay", id, "--json", token=token).json["lineage"]["changed"] is True
    failed = call("show", "auks", code=1)
    repaired = run("repair", failed, '{"slug": "orchard"}', "--json", token=token).json
    assert f"repaired by {repaired['id']}" in run("receipt", failed).out
    assert (
        run("event", repaired["events"][0]["id"], "--json").json["response_full"]["status"] == 200
    )
    by = repaired["authorized_by"]["id"]
    page = run("invocations", "--by", by, "--limit", 3)
    rest = run("invocations", "--by", by, *page.err.split()[-2:])
    assert (len(page.out.splitlines()), rest.out.split()[0]) == (3, id)
    run("token", "revoke", by)
    assert re.search(f"{by} +revoked", run("token", "list").out)
    assert "revoked" in run("ledger", token=token, code=1).err


def test_out_of_scope_expired_and_unknown_tokens_are_refused(network):
    narrow, brief = network.mint("search"), network.mint("get_graph", expires_in=1)
    refused = json_call(network, "transmit", MESSAGE, bearer(narrow["token"]))
    assert refused.status_code == 403
    assert read(network, refused.headers[HEADER])["status"] == "refused"
    assert (
        act(
            network, refused.headers[HEADER], "replay", bearer(narrow["token"]), confirm=True
        ).status_code
        == 403
    )
    for status in (200, 401):
        assert json_call(network, "get_graph", {}, bearer(brief["token"])).status_code == status
        network.pass_time(2)
    unknown = json_call(network, "get_graph", {}, bearer("dsp_unknown"))
    assert (unknown.status_code, HEADER in unknown.headers) == (401, False)
    assert network.http.get("/admin/tokens", headers=bearer(narrow["token"])).status_code == 401


def test_another_token_cannot_read_replay_or_repair(network):
    id = by_json(network, "get_work", {"slug": "auks"}, network.mint("get_work")["token"])
    for headers, status in [
        (bearer(network.mint("get_work")["token"]), 404),
        (DEPLOYER, 401),
        ({}, 401),
    ]:
        assert network.http.get(f"/receipts/{id}", headers=headers).status_code == status
        assert act(network, id, "replay", headers).status_code == status
        assert (
            act(network, id, "repair", headers, arguments={"slug": "orchard"}).status_code == status
        )


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE payloads SET text = replace(text, 'Kotlin', 'Cobol') WHERE invocation_id = ?",
        "DELETE FROM payloads WHERE invocation_id = ?",
        "REPLACE INTO invocations SELECT id, trace_id, at, tool, surface, actor, 'failed', error, "
        "ms, bytes, replay_of, changed, repairs, message_id, '0' FROM invocations WHERE id = ?",
    ],
    ids=["payload edited", "payload lost", "row replaced"],
)
def test_an_altered_receipt_fails_its_commitment(network, run, edit):
    id = by_json(network, "search", {"query": "Kotlin"}, network.mint("search")["token"])
    with network.sql("D1") as db:
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            db.execute("UPDATE invocations SET status = 'failed'")
        db.execute(edit, [id])
    assert read(network, id)["commitment"]["holds"] is False
    assert act(network, id, "replay", OWNER).status_code == 409
    assert "was altered" in run("receipt", id, code=1).err


def test_an_erasure_does_not_cover_for_another_tool(network, run):
    id = by_json(network, "search", {"query": "Kotlin"}, network.mint("search")["token"])
    with network.sql("D1") as db:
        row = list(db.execute("SELECT * FROM invocations WHERE id = ?", [id]).fetchone())
        row[row.index("search")] = "transmit"
        db.execute(f"REPLACE INTO invocations VALUES ({', '.join('?' * len(row))})", row)
        db.execute("INSERT INTO erasures VALUES (?, '2026-01-01T00:00:00.000Z')", [id])
    assert read(network, id)["commitment"]["holds"] is False
    assert "was altered" in run("receipt", id, code=1).err


def test_mail_is_an_event_and_only_a_confirmed_replay_sends_again(network):
    client = new_client()
    token = network.mint("transmit")["token"]
    holder = bearer(token) | client | {"idempotency-key": "same"}
    network.objects.mailer.errors.append("E_DELIVERY_FAILED")
    id = by_mcp(network, "transmit", MESSAGE, token, client)
    network.pass_time(60)
    receipt = read(network, id)
    assert receipt["delivery"]["status"] == "sent"
    steps = [(step["action"], step["status"]) for step in receipt["events"]]
    assert steps == [("tool.call", "ok"), ("mail.send", "failed"), ("mail.send", "ok")]
    assert "E_DELIVERY_FAILED" in receipt["events"][1]["error"]
    assert read(network, id, holder)["events"][1]["error"] == "failed"
    assert act(network, id, "replay", holder).status_code == 409
    again = [act(network, id, "replay", holder, confirm=True) for _ in range(3)]
    assert [reply.status_code for reply in again] == [201, 201, 429]
    sent = [receipt, *(reply.json() for reply in again[:2])]
    assert len({receipt["delivery"]["message_id"] for receipt in sent}) == 3


def test_a_browser_may_read_the_header_and_no_cache_keeps_the_reply(network):
    reply = json_call(network, "get_graph", {}, bearer(network.mint("get_graph")["token"]))
    assert reply.headers["access-control-expose-headers"] == HEADER
    assert reply.headers["cache-control"] == "no-store"
    assert "etag" not in reply.headers
    anonymous = json_call(network, "get_graph").headers
    assert (HEADER in anonymous, anonymous["vary"]) == (False, "authorization")


def test_a_replay_needs_no_body_and_names_its_receipt_in_the_header(network):
    id = by_json(network, "get_graph", {}, network.mint("get_graph")["token"])
    reply = network.http.post(f"/receipts/{id[:12]}/replay", headers=OWNER)
    assert (reply.status_code, reply.headers[HEADER]) == (201, reply.json()["id"])


def test_a_replayed_or_repaired_message_gives_its_key_once(network, run):
    token = network.mint("transmit")["token"]
    failed = by_json(network, "transmit", {}, token)
    repaired = act(network, failed, "repair", bearer(token), arguments=MESSAGE).json()
    replayed = run("replay", repaired["id"], "--confirm", "--json", token=token)
    assert replayed.json["key"] in replayed.err
    for new in (repaired, replayed.json):
        keyed = {"id": new["delivery"]["message_id"], "key": new["key"]}
        assert over_json(network, "get_message", keyed)["messages"][0]["body"] == MESSAGE["body"]
        assert new["url"].endswith(f"/contact/{keyed['id']}#{new['key']}")
        assert new["key"] not in str(read(network, new["id"]))
        assert new["key"] not in "".join(network.sql("D1").iterdump())


def test_a_token_has_the_tools_that_read_unless_others_are_named(network, run):
    readers = run("token", "mint", "a reader", "--days", 1, "--json").json["scope"]
    assert "search" in readers and "transmit" not in readers
    named = run("token", "mint", "b", "--tool", "search,get_work", "--tool", "transmit", "--json")
    assert sorted(named.json["scope"]) == ["get_work", "search", "transmit"]
    run("token", "mint", "c", "--tool", ",", code=1)
    network.pass_time(86_400)
    assert [t["state"] for t in run("token", "list", "--json").json["tokens"]] == [
        "live",
        "expired",
    ]


def test_a_visitor_s_routes_import_nothing_of_the_owner_s():
    program = "import sys, datspace_ai.app, datspace_ai.built_in; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    loaded = {name.partition("features.receipts.")[2] for name in modules}
    assert loaded == {"", "ids", "reading", "reruns", "routes"}
