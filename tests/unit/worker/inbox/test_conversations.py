"""A message becomes a conversation: keys, replies, follow-ups, their mail and their erasure."""

import json
from pathlib import Path

import pytest

from datspace_cli.backup.export_file import Export
from datspace_cli.client.client import Client
from datspace_contract.inbox.api import MessagesApi
from datspace_contract.inbox.conversations import MAX_FOLLOW_UPS
from support.calls import json_call, over_json, over_mcp
from support.console import signed_in, texts
from support.conversations import ADA, ADD_MESSAGE, all_rows, keyed, listed, reply, seen_by, send
from support.memory_app import MemoryNetwork
from support.memory_objects import MemorySql
from support.network import DEPLOYER, OWNER, SECRETS, bearer, new_client
from support.receipts import HEADER, act, by_json, by_mcp, read

RELEASED_INBOX = Path(__file__).parents[3] / "stored_data" / "released" / "inbox.sql"
BOB = {"name": "Bob", "reply_to": "bob@example.net", "body": "About the harbour lights"}


def stored(network):
    return all_rows(network) + repr(network.ports.blobs.kept).lower()


def mark(network, sent, state):
    network.owner("POST", f"/admin/conversations/{sent['id']}/state", {"state": state})


def ids(conversations):
    return [found["id"] for found in conversations]


def letters(network):
    network.pass_time()
    return network.objects.mailer.sent


def test_an_agent_writes_reads_the_reply_follows_up_and_erases(network):
    sent = over_mcp(network, "transmit", ADA)
    assert sent["url"] == f"{network.url}/contact/{sent['id']}#{sent['key']}"
    assert over_mcp(network, "get_message", keyed(sent)) == {
        "reply_to": ADA["reply_to"],
        "read": False,
        "messages": [{"by": "sender", "at": sent["at"], "body": ADA["body"]}],
    }
    reply(network, sent)
    assert seen_by(network, sent)["read"]
    later = over_mcp(network, "transmit", ADA | {"body": "Which Tuesday?", "key": sent["key"]})
    assert later["key"] == sent["key"] and later["id"] != sent["id"]
    seen = seen_by(network, later)
    assert not seen["read"]
    assert [(said["by"], said["body"]) for said in seen["messages"]] == [
        ("sender", ADA["body"]),
        ("owner", "It is, on Tuesdays."),
        ("sender", "Which Tuesday?"),
    ]
    assert over_mcp(network, "erase_message", keyed(later)) == {"erased": sent["id"]}
    assert seen_by(network, sent)["error"]["code"] == "not_found"
    assert network.owner("GET", "/admin/messages")["messages"] == []
    for word in ("zeppelin", "tuesday", "quill", "ada@"):
        assert word not in stored(network)


def test_only_its_own_key_opens_a_conversation(network):
    ada, bob = send(network), send(network, **BOB)
    for tool in ("get_message", "erase_message"):
        wrong = [{"key": bob["key"]}, {"key": ""}, {"key": ada["key"][:-1]}, {"id": "nothing"}]
        refusals = [json_call(network, tool, keyed(ada) | change) for change in wrong]
        assert {(one.status_code, one.text) for one in refusals} == {(404, refusals[0].text)}
    assert seen_by(network, {"id": ada["id"][:6], "key": f" {ada['url']}\n"})["messages"]
    assert network.http.get("/api/get-message", params=keyed(ada)).status_code == 405
    assert json_call(network, "get_message", keyed(ada)).headers["cache-control"] == "no-store"


def test_a_retry_gets_the_same_key_and_a_new_salt_ends_none(network):
    once = new_client() | {"idempotency-key": "1"}
    sent = send(network, once)
    assert send(network, once) == sent
    assert over_mcp(network, "transmit", BOB) == over_mcp(network, "transmit", BOB)
    network.pass_time(86_401)
    assert network.query("Inbox", "SELECT seed FROM repeats") == []
    network.settings["SENDER_SALT"] = "another"
    assert seen_by(network, sent)["messages"]


def test_the_key_is_in_no_store_log_or_mail(network, run, caplog, tmp_path):
    token = network.mint("transmit", "search")["token"]
    first = json_call(network, "transmit", ADA, bearer(token) | {"idempotency-key": "1"})
    sent, receipts = first.json(), [first.headers[HEADER]]
    reply(network, sent)
    for call in (by_json, by_mcp):
        receipts += [
            call(network, "get_message", keyed(sent), token),
            call(network, "get_message", {"id": sent["url"], "kye": sent["key"][3:]}, token),
            call(network, "transmit", ADA | {"key": sent["key"].upper()}, token),
            call(network, "search", {"query": sent["key"]}, token),
            call(network, "search", {"query": "x" * 40_000 + sent["key"]}, token)
            if call is by_mcp
            else call(network, "transmit", {sent["key"]: 1}, token),
        ]
    run("export", tmp_path / "export.jsonl")
    shown = [read(network, id) for id in receipts]
    assert all(receipt["commitment"]["holds"] for receipt in shown)
    everywhere = [stored(network), caplog.text, repr(letters(network)), json.dumps(shown)]
    everywhere.append((tmp_path / "export.jsonl").read_text())
    assert network.ports.blobs.kept
    assert sent["key"][-32:-16] not in "".join(everywhere).lower()


def test_a_receipt_keeps_no_conversation_and_is_not_replayed_without_the_key(network):
    token, sent = network.mint("transmit")["token"], send(network)
    reply(network, sent)
    id = by_json(network, "get_message", keyed(sent), token)
    receipt = read(network, id)
    assert receipt["response_full"]["body"] == {
        "reply_to": "withheld",
        "read": True,
        "messages": "withheld",
    }
    assert "replay" not in receipt["verbs"]
    assert act(network, id, "replay", OWNER, confirm=True).status_code == 409
    narrow = bearer(network.mint("search")["token"])
    assert json_call(network, "get_message", keyed(sent), narrow).status_code == 403


def test_a_follow_up_is_held_to_the_quota_the_bans_and_the_first_address(network):
    here = new_client()
    sent = send(network, here)

    def follow_up(headers, **fields):
        return json_call(network, "transmit", ADA | {"key": sent["key"]} | fields, headers)

    assert follow_up(here, reply_to="bob@example.net").status_code == 409
    assert follow_up(here, key="msgkey_00").status_code == 404
    assert [follow_up(here).status_code for _ in range(3)] == [201, 201, 429]
    for _ in range(MAX_FOLLOW_UPS - 3):
        follow_up(new_client(), reply_to="ADA@example.org").raise_for_status()
    rule = network.owner("POST", "/admin/rules", {"kind": "ban", "text": "example.org"})["rule"]
    assert follow_up(new_client()).status_code == 403
    network.owner("POST", f"/admin/rules/{rule['seq']}/retire")
    assert [follow_up(new_client()).status_code for _ in range(2)] == [201, 409]


def test_a_sender_is_mailed_only_the_owners_own_words(network):
    sent = send(network)
    send(network, key=sent["key"], body="And another thing")
    network.owner("POST", f"/admin/conversations/{sent['id']}/open")
    assert {letter.to for letter in letters(network)} == {"owner@example.com"}
    first, second = letters(network)
    assert "follow-up from" in second.subject
    assert all(one.text.endswith(f"/console/inbox/{sent['id']}") for one in (first, second))
    reply(network, sent, "Between us.", mail=False)
    reply(network, sent)
    assert len(reply(network, sent)["turns"]) == 4  # pressed twice
    [letter] = letters(network)[2:]
    public = network.network.bundle.profile.contact.email
    assert (letter.to, letter.reply_to) == (ADA["reply_to"], public)
    assert letter.text.startswith("It is, on Tuesdays.\n")
    for private in ("zeppelin", "Quill", "owner@example.com"):
        assert private not in repr(letter)
    assert listed(network)[0]["replyMail"] == "sent"


@pytest.mark.parametrize(
    ("errors", "status", "recipients"),
    [
        (["E_RECIPIENT_NOT_ALLOWED ada@example.org"], "failed", ["owner@example.com"]),
        (["E_DELIVERY_FAILED"] * 9, "failed", ["owner@example.com"]),
        (["E_RATE_LIMIT_EXCEEDED"], "sent", ["ada@example.org"]),
    ],
)
def test_a_reply_that_cannot_be_mailed_is_readable_and_the_owner_is_told(
    network, errors, status, recipients
):
    sent = send(network)
    letters(network).clear()
    network.objects.mailer.errors += errors
    reply(network, sent)
    assert listed(network)[0]["replyMail"] == "pending"
    network.pass_time(86_400)
    assert [letter.to for letter in letters(network)] == recipients
    assert "It is, on Tuesdays." in letters(network)[0].text
    assert listed(network)[0]["replyMail"] == status
    assert seen_by(network, sent)["messages"][-1]["by"] == "owner"
    network.owner("DELETE", f"/admin/messages/{sent['id']}")
    # A day has passed, so a backup has it.
    assert "ada@" not in all_rows(network)


def test_an_erased_reply_is_not_mailed(network):
    sent = send(network)
    reply(network, sent)
    over_json(network, "erase_message", keyed(sent))
    assert letters(network) == []


def test_unread_come_first_and_a_follow_up_leaves_the_archive(network):
    sent = []
    for number in range(5):
        sent.append(send(network, body=f"Number {number}"))
        network.pass_time(1)
    mark(network, sent[4], "read")
    mark(network, sent[1], "archived")
    pages, before = [], ""
    while before is not None:
        page = network.owner("GET", f"/admin/conversations?limit=2&before={before}")
        pages.append(ids(page["conversations"]))
        before = page.get("nextBefore")
    assert pages == [ids([sent[3], sent[2]]), ids([sent[0], sent[4]])]
    assert page["unread"] == 3
    assert ids(listed(network, "archived=true")) == ids([sent[1]])
    assert [seen_by(network, one)["read"] for one in (sent[1], sent[4])] == [False, True]
    mark(network, sent[4], "unread")
    assert seen_by(network, sent[4])["read"]
    send(network, key=sent[1]["key"], body="Still there?")
    assert (listed(network)[0]["id"], listed(network)[0]["excerpt"]) == (
        sent[1]["id"],
        "Still there?",
    )
    assert listed(network, "archived=true") == []


def test_search_takes_words_as_people_type_them(network):
    ada = send(network)
    bob = send(network, **BOB | {"name": "Bob Müller"})
    send(network, **BOB, key=bob["key"])
    japanese = send(network, name="Kei", reply_to="k@example.jp", body="飛行船について質問です")
    mark(network, ada, "archived")
    for words, found in {
        "ZEPP hire": [ada],
        "ada@example.org": [ada],
        "muller": [bob],
        "harbour": [bob],
        "質問": [japanese],
        "zeppelin harbour": [],
        **{odd: [] for odd in ('"', "*", "NOT (", "body:x", "%00x", "%25")},
    }.items():
        assert ids(listed(network, f"q={words}")) == ids(found), words
    first = network.owner("GET", "/admin/conversations?q=example&limit=3")
    assert ids(first["conversations"]) == ids([japanese, bob])
    assert ids(listed(network, f"q=example&before={first['nextBefore']}")) == ids([ada])


def test_no_page_of_the_inbox_reads_more_rows_as_it_grows(network):
    def steps():
        """Of SQLite's virtual machine, in hundreds."""
        counted = []
        network.sql("Inbox").set_progress_handler(lambda: counted.append(1), 100)
        for query in ("", "archived=true", "q=zeppelin", "q=absent"):
            listed(network, query)
        network.owner("POST", f"/admin/conversations/{sent['id']}/open")
        network.sql("Inbox").set_progress_handler(None, 0)
        return len(counted)

    def grow(numbers):
        rows = [(f"m{n}", f"2026-{n:06}", *ADA.values(), "mcp") for n in numbers]
        network.sql("Inbox").executemany(ADD_MESSAGE, rows)

    sent = send(network)
    grow(range(200))
    few = steps()
    grow(range(200, 3000))
    assert steps() < few * 1.5


def test_erasing_a_follow_up_leaves_the_rest(network):
    token, sent = network.mint("transmit")["token"], send(network)
    later = send(network, bearer(token), key=sent["key"], body="My password is swordfish")
    by_json(network, "get_message", keyed(sent), token)
    network.owner("DELETE", f"/admin/messages/{later['id']}")
    assert "swordfish" not in stored(network)
    assert [said["body"] for said in seen_by(network, sent)["messages"]] == [ADA["body"]]


def test_a_senders_erasure_reaches_refused_follow_ups_and_one_sent_meanwhile(network, monkeypatch):
    token, sent = network.mint("transmit")["token"], send(network)
    by_json(network, "transmit", ADA | {"key": sent["key"], "body": "walrus " * 400}, token)
    send(network, bearer(token), key=sent["key"], body="About the narwhal")
    inbox = network.objects.hosts["inbox"].target.parts[MessagesApi]
    erase = inbox.erase

    def erase_as_another_arrives(id):
        monkeypatch.undo()
        row = ("late", sent["at"], *ADA.values(), "mcp")
        network.query("Inbox", ADD_MESSAGE, *row)
        network.query(
            "Inbox", "UPDATE messages SET conversation_id = ? WHERE id = 'late'", sent["id"]
        )
        return erase(id)

    monkeypatch.setattr(inbox, "erase", erase_as_another_arrives)
    over_json(network, "erase_message", keyed(sent))
    for word in ("walrus", "narwhal", "zeppelin", "ada@"):
        assert word not in stored(network)


def test_a_link_that_is_pasted_into_a_message_is_neither_stored_nor_mailed(network):
    sent = send(network)
    send(network, body=f"I wrote before: {sent['url']}")
    kept = stored(network) + repr(letters(network)).lower()
    assert "i wrote before" in kept and sent["key"] not in kept


def test_an_erasure_that_fails_can_be_asked_for_again(network):
    sent = send(network)
    network.ports.database.is_down = True
    assert json_call(network, "erase_message", keyed(sent)).status_code == 503
    network.ports.database.is_down = False
    assert over_json(network, "erase_message", keyed(sent)) == {"erased": sent["id"]}


def test_erasing_a_sender_leaves_them_in_no_store_and_no_export(network, run, tmp_path):
    token = network.mint("transmit")["token"]
    sent = send(network, bearer(token))
    send(network, bearer(token), key=sent["key"], body="About the narwhal")
    reply(network, sent, "Dear Ada Quill, the zeppelin is free.")
    for number in range(22):
        send(network, reply_to="ADA@example.org", body=f"Narwhal {number}")
    for refused in ({"reply_to": "Ada <ada@example.org"}, {"body": "walrus " * 6000}, {"x": 1}):
        by_json(network, "transmit", ADA | {"body": "walrus"} | refused, token)
    other = send(network, bearer(token), **BOB | {"reply_to": "nada@example.org"})
    kept = by_json(network, "transmit", BOB | {"reply_to": "nada@example.org", "x": 1}, token)
    network.objects.mailer.errors += ["no route for ada@example.org"] * 3
    network.pass_time()

    assert len(run("message", "erase-sender", sent["id"][:8], "--json").json["deleted"]) == 24
    run("export", tmp_path / "export.jsonl")
    left = stored(network) + (tmp_path / "export.jsonl").read_text().lower()
    for word in ("eppelin", "arwhal", "walrus", "quill", "ada@"):
        assert word not in left.replace("nada@", "")
    assert ids(listed(network)) == ids([other])
    assert read(network, kept)["request_full"]


def test_conversations_survive_export_and_restore(network, run, tmp_path):
    ada, bob, cy = send(network), send(network, **BOB), send(network, body="Unread")
    reply(network, ada)
    send(network, key=ada["key"], body="Which Tuesday?")
    mark(network, bob, "read")
    mark(network, bob, "archived")
    network.pass_time(1)
    run("export", tmp_path / "export.jsonl")
    settings = {"RESTORE": "yes", "SENDER_SALT": "another"}
    with MemoryNetwork(settings=settings) as restored, restored.taking_every_request():
        with Client(restored.url, token=SECRETS["OWNER_TOKEN"]) as client:
            Export.open(tmp_path / "export.jsonl").restore(client)
        for path in ("", "?archived=true", "?q=which", f"/{ada['id']}", f"/{bob['id']}"):
            asked = "GET", f"/admin/conversations{path}"
            assert restored.owner(*asked) == network.owner(*asked)
        for sent in (ada, bob, cy):
            assert seen_by(restored, sent) == seen_by(network, sent)
        assert letters(restored) == []


def test_a_released_inbox_becomes_conversations(memory):
    memory.objects.hosts["inbox"].sql = MemorySql(RELEASED_INBOX.read_text())
    messages = memory.owner("GET", "/admin/messages")["messages"]
    assert messages and ids(listed(memory)) == ids(messages)
    assert ids(listed(memory, f"q={messages[0]['reply_to']}"))
    assert len(texts(signed_in(memory).get("/console/inbox"), ".unread")) == len(messages)
    found = reply(memory, messages[0])
    assert (found["hasKey"], found["state"], len(found["turns"])) == (False, "read", 2)


def test_erasing_a_first_message_alone_takes_the_replies_and_keeps_the_follow_ups(network):
    sent = send(network)
    later = send(network, key=sent["key"], body="And this")
    reply(network, sent)
    network.wait_for(network.objects.inbox.call(MessagesApi.erase, sent["id"]))
    assert ids(listed(network)) == ids([later])
    assert "tuesdays" not in stored(network)


def test_the_deploy_token_opens_none_of_it(network):
    sent = send(network)
    for path in ("conversations", f"conversations/{sent['id']}"):
        assert network.http.get(f"/admin/{path}", headers=DEPLOYER).status_code == 401
