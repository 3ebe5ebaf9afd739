"""No sender, address or home can close the inbox to the others."""

from copy import copy
from itertools import count

import pytest

from datspace_contract.content.site import InboxLimits
from support import example
from support.calls import MESSAGE, json_call
from support.memory_app import MemoryNetwork
from support.network import OWNER, bearer, new_client

HOUR = 3600
_people = count()


def send(network, address=None, headers=None, **fields):
    """From a new address and a new person, unless they are given."""
    client = {"cf-connecting-ip": address} if address else new_client()
    message = MESSAGE | {"reply_to": f"person{next(_people)}@example.com"} | fields
    return json_call(network, "transmit", message, client | (headers or {}))


def taken(replies):
    return sum(reply.status_code == 201 for reply in replies)


def with_limits(**limits):
    network = copy(example.CONTENT.network)
    network.site = network.site.model_copy(update={"inbox": InboxLimits(**limits)})
    return MemoryNetwork(network)


def deliveries(network):
    listed = network.owner("GET", "/admin/messages")["messages"]
    return {message["id"]: message["delivery"] for message in listed}


def test_people_behind_one_address_have_three_each_and_ten_together(memory):
    spellings = ["ada@example.com", "Ada@Example.com", "Ada <ada@example.com>", "ADA@example.com"]
    replies = [send(memory, "192.0.2.1", reply_to=spelling) for spelling in spellings]
    assert (taken(replies), replies[-1].status_code) == (3, 429)
    memory.pass_time(HOUR)
    replies = [send(memory, "192.0.2.1") for _ in range(8)]
    assert taken(replies) == 7
    assert "IP address has reached its limit of messages, 10" in replies[-1].text
    # Nobody can use up another's quota by giving their reply_to.
    assert send(memory, reply_to="ada@example.com").status_code == 201


def test_one_homes_ipv6_range_has_twenty_across_midnight(memory):
    replies = [send(memory, f"2001:db8:1:{n % 10}::1") for n in range(30)]
    assert (taken(replies), "/48" in replies[-1].text) == (20, True)
    assert taken([send(memory, "2001:db8:2::1"), send(memory)]) == 2
    memory.pass_time(23 * HOUR)
    assert send(memory, "2001:db8:1:ff::1").headers["retry-after"] == str(HOUR)
    memory.pass_time(HOUR)
    assert memory.query("Inbox", "SELECT * FROM sends") == []
    assert send(memory, "2001:db8:1:ff::1").status_code == 201
    assert "2001:db8" not in "".join(memory.sql("Inbox").iterdump())


def test_the_wait_is_that_of_the_limit_which_lasts_longest():
    with with_limits(per_sender=1, per_address=2, per_day=2) as network:
        send(network, "192.0.2.1")
        network.pass_time(HOUR)
        send(network, "192.0.2.1", **MESSAGE)
        network.pass_time(int(send(network, "192.0.2.1", **MESSAGE).headers["retry-after"]))
        assert send(network, "192.0.2.1", **MESSAGE).status_code == 201


def test_past_thirty_messages_are_stored_and_mailed_in_one_digest(memory):
    ids = [send(memory, body=f"Number {n}.\nFrom: x").json()["id"] for n in range(35)]
    memory.pass_time(1)
    letters = memory.objects.mailer.sent
    assert len(letters) == 30
    assert deliveries(memory)[ids[30]] == {
        "status": "pending",
        "attempts": 0,
        "nextAt": "2026-11-02T00:00:00.000Z",
    }
    memory.http.delete(f"/admin/messages/{ids[30]}", headers=OWNER).raise_for_status()
    memory.objects.hosts["inbox"].restart()
    memory.objects.mailer.errors = ["busy"]
    memory.pass_time(13 * HOUR)
    [digest] = letters[30:]
    assert (digest.subject, digest.reply_to) == ("lantern: 4 more messages on 2026-11-01", None)
    quoted = [line for line in digest.text.splitlines() if line.startswith(">")]
    assert quoted == [f"> Number {n}. From: x" for n in range(31, 35)]
    assert deliveries(memory)[ids[-1]] == {"status": "sent", "attempts": 2}
    send(memory)
    memory.pass_time(1)
    assert len(letters) == 32


def test_a_digest_stays_short():
    with with_limits(mailed_per_day=0) as network:
        assert taken(send(network, body="x" * 2000) for _ in range(102)) == 102
        network.pass_time(12 * HOUR)
        [digest] = network.objects.mailer.sent
    assert (digest.text.count(f"> {'x' * 200}…\n"), digest.text[-11:]) == (100, "And 2 more.")


def test_a_token_has_its_quota_and_its_mail_when_the_inbox_is_full():
    with with_limits(mailed_per_day=1, per_day=2, per_range=2, per_token=4) as network:
        token = bearer(network.mint("transmit")["token"])
        assert (
            taken([send(network, "2001:db8::1"), send(network, "2001:db8::1"), send(network)]) == 2
        )
        replies = [send(network, "2001:db8::1", token) for _ in range(5)]
        assert (taken(replies), "This token" in replies[-1].text) == (4, True)
        network.pass_time(1)
        assert len(network.objects.mailer.sent) == 5


def test_the_settings_give_the_originals_limits():
    with with_limits(per_address=3, per_day=30) as network:
        assert taken(send(network, "192.0.2.1") for _ in range(4)) == 3
        replies = [send(network) for _ in range(28)]
        assert (taken(replies), replies[-1].headers["retry-after"]) == (27, str(12 * HOUR))


@pytest.mark.parametrize("limits", [{"per_day": 0}, {"per_address": 10_001}, {"per_hour": 1}])
def test_a_setting_out_of_range_is_refused(limits):
    with pytest.raises(ValueError, match=next(iter(limits))):
        InboxLimits(**limits)
