"""`datspace message`, the sender's commands, and ids given by their first characters."""

import random

import pytest

from datspace_ai.features.inbox.lookup import Seen
from datspace_contract.inbox.api import RulesApi
from support import interleaving
from support.conversations import ADA, ADD_MESSAGE, listed, seen_by, send
from support.network import OWNER, new_client
from support.receipts import by_json


@pytest.fixture(autouse=True)
def alarms_ring_while_a_command_waits(network, monkeypatch):
    monkeypatch.setattr("datspace_cli.polling.time.sleep", network.pass_time)


def test_a_conversation_from_two_terminals(network, run):
    sent = run("transmit", "--reply-to", ADA["reply_to"], "--body", "Hello\x1b[2J")
    id, key = sent.out.strip(), sent.err.split()[1]
    [line] = run("message", "list").out.splitlines()
    assert line.split()[::2] == [id[:8], "unread", "Hello\\u001b[2J"]
    run("message", "show", id[:4], "--peek")
    assert "not read yet" in run("get-message", id[:4], "--key", key).out
    assert "  | Hello\\u001b[2J" in run("message", "show", id[:4]).out
    replied = run("message", "reply", id[:4], "Good", "day")
    assert ("mail: sent" in replied.out, replied.err) == (True, "")
    seen = run("get-message", id, "--key", key).out
    assert "  | Good day" in seen and "has been read" in seen
    for command, state in {"archive": "archived", "unarchive": "read", "unread": "unread"}.items():
        run("message", command, id[:4])
        assert run("message", "list", "hello", "--json").json["conversations"][0]["state"] == state
    assert run("message", "ban", id[:4]).out == "Banned ada@example.org by rule 1\n"
    assert run("erase-message", id, "--key", key).out == f"Erased {id}\n"
    assert run("message", "list").out == "No messages.\n"
    run("message", "show", id[:4], code=1)


def test_a_reply_that_is_not_mailed_offers_a_link(network, run):
    sent = send(network, reply_to="a&b?c@example.org")
    network.pass_time()
    network.objects.mailer.errors.append("E_RECIPIENT_NOT_ALLOWED")
    done = run("message", "reply", sent["id"], "Yes & no\nBye")
    assert "mail: failed" in done.out
    assert "mailto:a%26b%3Fc@example.org?subject=" in done.err
    assert done.err.endswith("&body=Yes%20%26%20no%0D%0ABye\n")
    assert seen_by(network, sent)["messages"][-1]["body"] == "Yes & no\nBye"


@pytest.mark.parametrize("words", ["message erase", "message archive", "inbox"])
def test_a_wrong_id_among_several_stops_all(network, run, words):
    id = send(network)["id"]
    flag = ["--delete"] * (words == "inbox")
    assert run(*words.split(), *flag, id, *flag, "mistyped", code=1).out == ""
    assert id[:8] in run("message", "list").out


def test_a_start_must_name_one_message(network, run):
    send(network)
    for id in ("abcd1111-0000", "abcd2222-0000"):
        row = (id, "2026", *ADA.values(), "mcp")
        network.query("Inbox", ADD_MESSAGE, *row)
    assert "abcd1111-0000, abcd2222-0000" in run("inbox", "--delete", "abcd", code=2).err
    assert "at least 4" in run("inbox", "--delete", "abc", code=2).err
    assert 'no message "abcd3"' in run("inbox", "--delete", "abcd3", code=1).err
    assert run("inbox", "--delete", "ABCD1", "--json").json["deleted"] == ["abcd1111-0000"]
    run("message", "erase", "abcd")
    assert len(listed(network)) == 1


def test_the_commands_for_tokens_and_receipts_take_starts(network, run):
    minted = network.mint("get_work")
    token = minted["token"]
    id = by_json(network, "get_work", {"slug": "belows"}, token)
    receipt = run("receipt", id[:10], "--json", token=token).json
    assert receipt["id"] == run("confirm", id[4:10], "--json").json["id"] == id
    assert run("event", id[4:10]).json == run("event", id[4:10], "--json").json
    replay = run("repair", id[:10], '{"slug": "bellows"}', "--json").json["id"]
    assert run("replay", replay[:10], "--json").json["lineage"]["replay_of"] == replay
    assert run("event", f"evt_{id[4:10]}").json["id"] == receipt["events"][0]["id"]
    words = "--trace", receipt["trace_id"][:6], "--by", minted["id"][:9], "--json"
    assert [row["id"] for row in run("invocations", *words).json["invocations"]] == [id]
    assert run("token", "revoke", minted["id"][4:9], "--json").json["id"] == minted["id"]


def test_banning_twice_makes_one_rule_and_retiring_it_ends_the_ban(network, run):
    sent = send(network)
    bans = [{"kind": "ban", "text": text} for text in ("ADA@example.org", "Ada <ada@example.org>")]
    calls = [interleaving.send(network, "POST", "/admin/rules", OWNER, ban) for ban in bans]
    with interleaving.jitter(network, random.Random(1)):
        interleaving.together(network, *calls)
    assert run("message", "ban", sent["id"]).out == "Banned ada@example.org by rule 1\n"
    assert len(run("rule", "list").out.splitlines()) == 1
    assert run("rule", "retire", 1).err == ""
    send(network)
    assert "by rule 3" in run("message", "ban", sent["id"]).out
    assert "Rule 3 still bans" in run("rule", "retire", 1).err


@pytest.mark.parametrize("was_retired", [False, True])
def test_duplicates_that_are_stored_end_together(network, run, was_retired):
    listed(network)
    ban = "ban", '{"text":"ada@example.org"}'
    entries = [ban, ban, ban, *[("retire", '{"retires":2}')] * was_retired]
    network.objects.hosts["inbox"].target.parts[RulesApi]._chain.append(entries)
    run("rule", "retire", 2)
    assert "in force" not in run("rule", "list").out
    assert "holds: 6 entries" in run("rule", "verify").out
    send(network)


def test_retiring_a_ban_names_a_wider_one_that_stays(run):
    for text in ("bo+jobs@mail.example.org", "bo@mail.example.org", "example.org", "example.net"):
        run("rule", "add", "ban", text)
    assert [line[:6] for line in run("rule", "retire", 1).err.splitlines()] == ["Rule 2", "Rule 3"]


@pytest.mark.parametrize("way", ["show", "force"])
@pytest.mark.parametrize("act", ["archive", "unarchive", "reply Yes", "erase", "erase-sender"])
def test_no_command_acts_over_an_unread_follow_up(network, run, act, way):
    sent, (command, *more) = send(network), act.split()
    run("message", "show", sent["id"])
    send(network, key=sent["key"], body="One more thing")
    before = listed(network)
    assert "unread follow-up" in run("message", command, sent["id"], *more, code=1).err
    assert listed(network) == before and not seen_by(network, sent)["read"]
    if way == "show":
        run("message", "show", sent["id"])
    run("message", command, sent["id"], *more, *["--force"] * (way == "force"))
    assert listed(network) != before


def test_the_network_refuses_an_act_on_an_earlier_state(network, run):
    sent = send(network)
    later = send(network, key=sent["key"], body="One more thing")
    for path, given in (("state", {"state": "archived"}), ("replies", {"body": "Yes"})):
        url, body = f"/admin/conversations/{sent['id']}/{path}", given | {"seen": sent["at"]}
        assert network.http.post(url, json=body, headers=OWNER).status_code == 409
        assert network.http.post(url, json=body | {"seen": "now"}, headers=OWNER).status_code == 400
    assert [(one["state"], "replyMail" in one) for one in listed(network)] == [("unread", False)]
    run("message", "erase", later["id"])
    assert len(seen_by(network, sent)["messages"]) == 1


def test_the_routes_take_the_start_of_an_id_and_the_trail_has_the_whole(network):
    sent = send(network)
    path = f"/admin/conversations/{sent['id'][:6]}"
    assert network.owner("POST", f"{path}/open")["conversation"]["id"] == sent["id"]
    assert network.owner("POST", f"{path}/ban")["rule"]["text"] == ADA["reply_to"]
    assert network.owner("POST", f"{path}/erase", {})["deleted"] == sent["id"]
    entries = network.owner("GET", "/admin/trail")["entries"][:3]
    assert [(entry["action"], entry["subject"]) for entry in entries] == [
        ("erase", sent["id"]),
        ("rule", "1"),
        ("open_conversation", sent["id"]),
    ]


def test_a_sender_with_more_messages_than_one_request_takes_is_erased_by_an_id(network, run):
    sent = [send(network, body=f"Number {number}")["id"] for number in range(21)]
    done = run("message", "erase-sender", sent[-1][:8], "--json")
    assert sorted(done.json["deleted"]) == sorted(sent) and listed(network) == []
    assert "no message" in run("message", "erase-sender", sent[-1], code=1).err
    assert network.http.post("/admin/senders/erase", json={}, headers=OWNER).status_code == 400


def test_a_follow_up_between_the_check_and_the_write_stops_the_write(network, run, monkeypatch):
    sent, until = send(network), Seen.seen_until

    async def overtaken(self, id, inbox):
        seen = await until(self, id, inbox)
        follow_up = ADA | {"key": sent["key"], "body": "One more thing"}
        await interleaving.send(network, "POST", "/api/transmit", new_client(), follow_up)
        return seen

    monkeypatch.setattr(Seen, "seen_until", overtaken)
    assert "written again" in run("message", "archive", sent["id"], code=1).err
    assert [one["state"] for one in listed(network)] == ["unread"]
