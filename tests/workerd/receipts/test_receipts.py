import json
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from datspace_cli.backup.export_file import Export
from datspace_cli.client.client import Client
from support.calls import MESSAGE, in_parallel, json_call, over_json, over_mcp
from support.network import OWNER, SECRETS, bearer, eventually, new_client
from support.receipts import act, by_json, by_mcp, read

LARGE = {"query": "x", "padding": "é" * 30_000}


def d1_file(network):
    [path] = (p for p in network.state.glob("v3/d1/*/*.sqlite") if p.stem != "metadata")
    return path


def test_mint_call_confirm_replay_revoke(owned):
    minted = owned.mint("get_work")
    holder = bearer(minted["token"])
    id = by_json(owned, "get_work", {"slug": "orchard"}, minted["token"])
    assert read(owned, id, holder)["commitment"]["holds"] is True
    assert "its signed proof holds" in owned.run("confirm", id).stdout
    assert act(owned, id, "replay", holder).json()["lineage"]["changed"] is False
    refused = pytest.raises(sqlite3.IntegrityError, match="append-only")
    with closing(sqlite3.connect(d1_file(owned))) as db, refused:
        db.execute("UPDATE invocations SET status = 'failed'")
    owned.owner("POST", f"/admin/tokens/{minted['id']}/revoke")
    assert act(owned, id, "replay", holder).status_code == 401


def test_an_overflowed_payload_comes_back_whole(owned):
    # With the three objects of an MCP call, as deep as a body may be.
    deep = json.loads("[" * 29 + "1e21, 10000000000000000001, 1.0" + "]" * 29)
    arguments = LARGE | {"deep": deep, "nul": "\0"}
    id = by_mcp(owned, "search", arguments, owned.mint("search")["token"])
    assert read(owned, id)["request_full"]["arguments"] == arguments
    assert read(owned, id)["commitment"]["holds"] is True
    assert LARGE["padding"].encode() in owned.stored_bytes("r2")
    assert LARGE["padding"][:100].encode() not in owned.stored_bytes("d1")


def test_parallel_repairs_of_a_message_send_it_once(owned):
    token, client = owned.mint("transmit")["token"], new_client()
    failed = by_json(owned, "transmit", {"body": "No address"}, token, client)
    repair = partial(act, owned, failed, "repair", bearer(token) | client, arguments=MESSAGE)
    replies = in_parallel(8, lambda _: repair())
    assert sorted(reply.status_code for reply in replies) == [201, *[409] * 7]


def test_no_token_address_or_user_agent_is_in_any_store_or_log(owned):
    token = owned.mint("search", "transmit")["token"]
    private = {
        "cf-connecting-ip": "203.0.113.99",
        "x-forwarded-for": "203.0.113.98",
        "user-agent": "agent-name-1",
        "x-datspace-client": "cli/agent-name-2",
        "cookie": "session=cookie-value",
    }
    trace = "ab" * 16
    traced = private | {"traceparent": f"00-{trace}-{'cd' * 8}-01"}
    ids = [
        by_json(owned, "transmit", MESSAGE, token, traced),
        by_mcp(owned, "search", LARGE, token, traced),
    ]
    for over in (over_json, over_mcp):
        over(owned, "search", {"query": "anonymous-words"}, private)
    owned.settled_head()
    assert {read(owned, id)["trace_id"] for id in ids} == {trace}
    kept = owned.stored_bytes() + "\n".join(owned.log).encode()
    assert ids[0].encode() in kept
    for secret in [token, *SECRETS.values(), *private.values(), "anonymous-words"]:
        assert secret.encode() not in kept


def test_deleting_a_message_erases_every_copy_and_keeps_the_commitments(owned):
    token, client = owned.mint("transmit")["token"], new_client()
    message = MESSAGE | {"body": "words-to-forget"}
    failed = by_json(owned, "transmit", message | {"padding": "p" * 40_000}, token, client)
    sent = act(owned, failed, "repair", bearer(token) | client, arguments=message).json()
    deleted = owned.owner("DELETE", f"/admin/messages/{sent['delivery']['message_id']}")
    assert set(deleted["erasedReceipts"]) == {failed, sent["id"]}
    after = read(owned, sent["id"])
    assert "payloads are erased" in after["story"]
    assert after["commitment"] == {name: sent["commitment"][name] for name in ("value", "seq")}
    assert act(owned, sent["id"], "replay", OWNER, confirm=True).status_code == 409
    assert "words-to-forget" not in json.dumps([after, read(owned, failed)])
    eventually(lambda: b"words-to-forget" not in owned.stored_bytes("r2"))
    with closing(sqlite3.connect(d1_file(owned))) as db:
        assert "words-to-forget" not in "".join(db.iterdump())


@pytest.mark.slow
def test_export_and_restore_carry_receipts_payloads_fingerprints_and_rules(owned, new_network):
    live, dead = owned.mint("search"), owned.mint("search")
    ids = [by_mcp(owned, "search", given, dead["token"]) for given in (LARGE, {"query": "a"})]
    ids.append(by_json(owned, "transmit", MESSAGE, owned.mint("transmit")["token"], new_client()))
    mailed = eventually(lambda: (d := read(owned, ids[-1])["delivery"])["status"] == "sent" and d)
    owned.owner("DELETE", f"/admin/messages/{mailed['message_id']}")
    owned.owner("POST", f"/admin/tokens/{dead['id']}/revoke")
    owned.owner("POST", "/admin/rules", {"kind": "ban", "text": "carried.example"})
    owned.settled_head()
    export = owned.folder / "export.jsonl"
    owned.run("export", export)
    assert live["token"] not in export.read_text()
    with new_network({"RESTORE": "yes"}) as restored:
        with Client(restored.url, token=SECRETS["OWNER_TOKEN"]) as client:
            Export.open(export).restore(client)
        assert [read(restored, id) for id in ids] == [read(owned, id) for id in ids]
        for path in ("/admin/rules", "/api/rules/verify", "/admin/tokens", "/admin/reviews"):
            assert restored.owner("GET", path) == owned.owner("GET", path)
        assert LARGE["padding"].encode() in restored.stored_bytes("r2")
        calls = [
            json_call(restored, "search", {"query": "a"}, bearer(t["token"])) for t in (live, dead)
        ]
        assert [reply.status_code for reply in calls] == [200, 401]
