"""Deleting a message finds every copy of its text, whenever it runs and wherever it stops."""

import itertools
import random

import pytest

from support.backups import rows_of
from support.calls import MESSAGE, json_call
from support.interleaving import before_each_step, cut_short, jitter, send, stored_text, together
from support.network import OWNER, bearer, new_client
from support.receipts import by_json, read

TEXT = 'Wörds "to" forget,\nand a second line'
LETTER = MESSAGE | {"body": TEXT}
LARGE = {"padding": "p" * 33_000}


def sent(network, letter=LETTER, token=None):
    headers = new_client() | (bearer(token) if token else {})
    return json_call(network, "transmit", letter, headers).raise_for_status().json()["id"]


def erase(network, id):
    return network.owner("DELETE", f"/admin/messages/{id}")["erasedReceipts"]


def lose_invocations(network):
    """What a restore of a torn export left, for the calls that it had only the payloads of."""
    network.sql("D1").executescript("DROP TRIGGER invocations_no_delete; DELETE FROM invocations")


def as_released(network):
    """Takes D1 back to version 4, which had no marks."""
    network.sql("D1").executescript(
        "DROP TRIGGER payload_added; DROP TRIGGER payload_dropped; DROP TRIGGER erasure_added;"
        "DROP TABLE marks; CREATE INDEX by_transmit ON invocations (status);"
        "UPDATE meta SET value = 4 WHERE name = 'schema_version'"
    )
    network.restart()


def is_forgotten(network):
    return "and a second line" not in stored_text(network)


@pytest.mark.parametrize("is_released", [False, True])
@pytest.mark.parametrize("is_torn", [False, True])
def test_failed_tries_go_with_it_though_nothing_links_them(network, is_torn, is_released):
    token = network.mint("transmit")["token"]
    tries = [{"message": TEXT}, LETTER | LARGE, MESSAGE | {"body": TEXT + "x" * 2000}]
    tries.append(LETTER | {"reply_to": "mistyped@example"})
    failed = [by_json(network, "transmit", arguments, token) for arguments in tries]
    failed.append(by_json(network, "transmit", LETTER, network.mint("search")["token"]))
    others = [by_json(network, "transmit", {"body": "Other"} | more, token) for more in ({}, LARGE)]
    id = sent(network, token=token)
    if is_torn:
        lose_invocations(network)
    if is_released:
        as_released(network)
    assert set(erase(network, id)) > set(failed)
    assert is_forgotten(network)
    assert [row["invocation_id"] for row in rows_of(network, "payloads")] == others
    assert {id for (id,) in network.query("D1", "SELECT invocation_id FROM marks")} == set(others)


def test_a_short_text_counts_only_as_a_whole_argument(network):
    token = network.mint("transmit")["token"]
    tries = (MESSAGE | {"body": text, "x": 1} for text in ("Hi", "Hi there"))
    same, other = (by_json(network, "transmit", arguments, token) for arguments in tries)
    erased = erase(network, sent(network, MESSAGE | {"body": "Hi"}, token))
    assert same in erased and other not in erased


@pytest.mark.parametrize("by", ["stranger", "owner"])
@pytest.mark.parametrize(
    ("letter", "shares_the_token"),
    [
        ({"body": "Hello, I would like to"}, False),
        ({"body": "Hello, I would like to"}, True),
        ({"body": "Hello, I would like to", "reply_to": "ada@example.org"}, False),
        ({"body": "Hello, I would like to hire you"}, False),
        ({"body": "ada@example.org"}, False),
    ],
)
def test_a_strangers_words_erase_nobody_elses_receipt(network, letter, shares_the_token, by):
    token, body = network.mint("transmit")["token"], "Hello, I would like to hire you"
    ada = {"reply_to": "ada@example.org", "body": body}
    tries = [ada | {"x": 1}, ada | LARGE, {"body": body}]
    theirs = [by_json(network, "transmit", arguments, token) for arguments in tries]
    headers = new_client() | (bearer(token) if shares_the_token else {})
    own = json_call(network, "transmit", {"reply_to": "eve@example.net"} | letter, headers).json()
    if by == "owner":
        erase(network, own["id"])
    else:
        keyed = {"id": own["id"], "key": own["key"]}
        json_call(network, "erase_message", keyed).raise_for_status()
    assert rows_of(network, "messages") == []
    assert all(read(network, id)["commitment"]["holds"] for id in theirs)


def test_the_cost_does_not_grow_with_other_peoples_receipts(network):
    token, db = network.mint("transmit")["token"], network.sql("D1")

    def add_others(numbers):
        for n in numbers:
            other = {"reply_to": f"{n}@example.net", "body": TEXT, "x": "p" * (n % 2) * 33_000}
            id = by_json(network, "transmit", other, token, new_client())
            if n % 3 == 0:
                network.owner("POST", "/admin/erasures", {"receipts": [id]})

    def cost(address):
        id, steps = sent(network, LETTER | {"reply_to": address}, token), []

        async def count():
            steps.extend([1] * 100)

        db.set_progress_handler(lambda: steps.append(1), 1)
        with before_each_step(network, count):
            erase(network, id)
        db.set_progress_handler(None, 1)
        return len(steps)

    add_others(range(3))
    few = cost("a@example.org")
    add_others(range(3, 60))
    assert cost("b@example.org") < few * 1.02


def test_more_released_payloads_than_one_request_reads_are_all_found(network, monkeypatch):
    monkeypatch.setattr("datspace_ai.features.inbox.erasing._UNREAD_PAGE", 1)
    token = network.mint("transmit")["token"]
    for _ in range(7):
        by_json(network, "transmit", LETTER | LARGE, token)
    id = sent(network, token=token)
    as_released(network)
    assert network.http.delete(f"/admin/messages/{id}", headers=OWNER).status_code == 503
    assert len(erase(network, id)) == 8 and is_forgotten(network)


@pytest.mark.parametrize(
    ("given", "forms"),
    [
        ("bo@example.org", ["bo+jobs@example.org", "BO@Example.org", '"bo+a b"@example.org']),
        ("Bo+jobs@example.org", ["bo@example.org", "bo+art@example.org"]),
        ("jörg@bücher.example", ["JÖRG+a@xn--bcher-kva.example"]),
        ("émile@example.org", ["Émile@example.org"]),
    ],
)
def test_erasing_a_sender_takes_each_form_of_the_mailbox_and_no_other(network, given, forms):
    token = network.mint("transmit")["token"]
    for address in forms:
        sent(network, LETTER | {"reply_to": address})
        by_json(network, "transmit", LETTER | {"reply_to": address, "x": 1}, token)
    by_json(network, "transmit", {"email": given, "text": TEXT}, token)
    others = ["bob@example.org", "bo@example.org.uk", "bo+jobs@example.net", "x+bo@example.org"]
    kept = [sent(network, {"reply_to": address, "body": "Hi"}) for address in others]
    about = {"reply_to": "cy@example.org", "body": f"Ask {given}", "x": 1}
    mention = by_json(network, "transmit", about, token)
    network.owner("POST", "/admin/senders/erase", {"reply_to": given})
    assert is_forgotten(network) and read(network, mention)["request_full"]
    assert [row["id"] for row in rows_of(network, "messages")] == kept


def test_another_message_with_the_same_text_keeps_its_receipt(network):
    token = network.mint("transmit")["token"]
    other = by_json(network, "transmit", LETTER, token)
    assert erase(network, sent(network)) == []
    assert read(network, other)["commitment"]["holds"] is True


def test_what_the_release_left_of_a_deleted_message_goes_with_the_next_deletion(network):
    sent(network, token=network.mint("transmit")["token"])
    lose_invocations(network)
    network.sql("Inbox").execute("DELETE FROM messages")
    as_released(network)
    assert network.http.delete("/admin/messages/nothing", headers=OWNER).status_code == 404
    assert is_forgotten(network)


def test_a_payload_that_a_kill_left_only_in_r2_is_found(network):
    holder = bearer(network.mint("transmit")["token"])
    for steps in itertools.count():
        assert not cut_short(network, steps, "POST", "/api/transmit", holder, LETTER | LARGE)
        if network.ports.blobs.kept:
            break
    assert rows_of(network, "payloads") == []
    erase(network, sent(network))
    assert is_forgotten(network)


def test_a_deletion_that_is_killed_at_any_step_can_be_run_again(network):
    for steps in itertools.count():
        token = network.mint("transmit")["token"]
        letter = LETTER | {"reply_to": f"{steps}@example.com"}
        by_json(network, "transmit", letter | LARGE, token)
        id = sent(network, letter, token)
        if cut_short(network, steps, "DELETE", f"/admin/messages/{id}", OWNER):
            break
        erased = {row["invocation_id"] for row in rows_of(network, "erasures")}
        assert not erased & {row["invocation_id"] for row in rows_of(network, "payloads")}
        # The last steps only name the backups, and by then the message is gone.
        if rows_of(network, "messages"):
            erase(network, id)
        assert is_forgotten(network)
    assert steps > 5 and is_forgotten(network)


def test_a_message_deleted_before_its_receipt_is_stored_leaves_no_text(network):
    token, deleted = network.mint("transmit")["token"], []
    assert rows_of(network, "messages") == []

    async def delete_at_once():
        if not deleted and (found := network.query("Inbox", "SELECT id FROM messages")):
            deleted.append(found[0][0])
            await send(network, "DELETE", f"/admin/messages/{deleted[0]}", OWNER)

    with before_each_step(network, delete_at_once):
        id = by_json(network, "transmit", LETTER, token)
    assert is_forgotten(network) and "erased_at" in read(network, id)


def test_a_replay_that_fails_beside_the_deletion_leaves_no_text(network):
    for seed in range(8):
        token, letter = (
            network.mint("transmit")["token"],
            LETTER | {"reply_to": f"a@{seed}.example"},
        )
        receipt = read(network, by_json(network, "transmit", letter, token, new_client()))
        network.owner("POST", "/admin/rules", {"kind": "ban", "text": f"{seed}.example"})
        path = f"/receipts/{receipt['id']}/replay"
        replays = [send(network, "POST", path, bearer(token), {"confirm": True}) for _ in range(3)]
        path = f"/admin/messages/{receipt['delivery']['message_id']}"
        with jitter(network, random.Random(seed)):
            together(network, send(network, "DELETE", path, OWNER), *replays)
        assert is_forgotten(network)
