"""Bans and erasures that are asked for twice, and at once."""

from support.calls import MESSAGE, json_call
from support.interleaving import send, stored_text, together
from support.network import OWNER, bearer, new_client


def at_once(network, *requests):
    sends = (send(network, method, path, OWNER, body) for method, path, body in requests)
    return together(network, *sends)


def transmit(network, address, headers=None, body="Words to forget, all of them."):
    letter = MESSAGE | {"reply_to": address, "body": body}
    return json_call(network, "transmit", letter, new_client() | (headers or {}))


def test_bans_at_once_make_one_rule_and_retiring_it_lifts_them(network):
    id = transmit(network, "bo@example.com").json()["id"]
    typed = "POST", "/admin/rules", {"kind": "ban", "text": "Bo@Example.com"}
    replies = at_once(network, *[("POST", f"/admin/conversations/{id}/ban", {}), typed] * 3)
    [seq] = {reply["rule"]["seq"] for _, reply, _ in replies}
    assert transmit(network, "bo+jobs@example.com").is_error
    replies = at_once(network, *[("POST", f"/admin/rules/{seq}/retire", {})] * 3)
    assert {reply["rule"]["retired_by"] for _, reply, _ in replies} == {seq + 1}
    assert transmit(network, "bo+jobs@example.com").is_success


def test_erasures_at_once_take_all_of_one_senders_and_no_more(network):
    holder = bearer(network.mint("transmit")["token"])
    id = transmit(network, "bo@example.com", holder).json()["id"]
    transmit(network, "Bo+jobs@example.com").raise_for_status()
    transmit(network, "bob@example.com", holder, "Words to keep").raise_for_status()
    sender = "POST", "/admin/senders/erase", {"reply_to": "bo@example.com"}
    for _ in range(2):
        replies = at_once(network, *[sender, ("DELETE", f"/admin/messages/{id}", None)] * 2)
        assert {status for status, _, _ in replies} <= {200, 404}
        assert "to forget" not in stored_text(network)
    assert len(network.owner("GET", "/admin/messages")["messages"]) == 1
    assert "Words to keep" in "".join(network.sql("D1").iterdump())
