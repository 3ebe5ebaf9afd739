"""The owner's rules."""

import re

from support.calls import MESSAGE, json_call
from support.network import new_client


def send_as(network, address):
    return json_call(network, "transmit", MESSAGE | {"reply_to": address}, new_client()).status_code


def test_a_ban_stops_a_message_and_retiring_it_lets_one_through(network, run):
    domain = run("rule", "add", "ban", "@Spam.example", "--json").json["rule"]["seq"]
    run("rule", "add", "ban", "pest@example.org")
    banned = ["a@spam.example", "a@mail.SPAM.example", "Pest@example.org", "pest+2@example.org"]
    assert [send_as(network, address) for address in banned] == [403] * 4
    assert [send_as(network, a) for a in ("a@notspam.example", "pester@example.org")] == [201] * 2
    client = new_client()
    tries = [
        MESSAGE | {"reply_to": to} for to in [*(f"{n}@example.org" for n in range(10)), banned[0]]
    ]
    assert [json_call(network, "transmit", m, client).status_code for m in tries][-1] == 429
    run("rule", "retire", domain)
    assert send_as(network, "a@spam.example") == 201
    assert re.search(r"retired +ban +spam\.example", run("rule", "list").out)
    assert "one domain" in run("rule", "add", "ban", "all of them", code=1).err
    assert "no rule" in run("rule", "retire", 999, code=1).err
    assert "NUMBER" in run("rule", "retire", "abc", code=2).err


def test_an_edited_rule_breaks_the_public_check(network, run):
    for text in ("Writes in British English", "Prefers mail"):
        network.owner("POST", "/admin/rules", {"kind": "preference", "text": text})
    check = network.http.get("/api/rules/verify").json()
    assert list(check) == ["apiVersion", "ok", "entries", "head"]
    assert "holds: 2 entries" in run("rule", "verify").out
    network.sql("Inbox").executescript(
        "DROP TRIGGER rules_no_update; UPDATE rules SET data = replace(data, 'mail', 'fax')"
    )
    assert "breaks at entry 2" in run("rule", "verify", code=1).err
