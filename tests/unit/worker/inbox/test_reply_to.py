"""A sender's address, from `transmit` to the bans and the owner's mail."""

import pytest

from datspace_contract.inbox.api import RulesApi
from support.calls import json_call, over_json, over_mcp


def message(reply_to):
    return {"reply_to": reply_to, "body": "Hello"}


@pytest.mark.parametrize("call", [over_json, over_mcp])
@pytest.mark.parametrize(
    ("typed", "reply_to", "sender"),
    [
        ("info@münchen.example", "info@xn--mnchen-3ya.example", "info@xn--mnchen-3ya.example"),
        ("a@xn--e1afmkfd.xn--p1ai", "a@xn--e1afmkfd.xn--p1ai", "a@xn--e1afmkfd.xn--p1ai"),
        ("a&b@example.org", "a&b@example.org", "a&b@example.org"),
        (" a@example.org ", "a@example.org", "a@example.org"),
        ("mailto:a@example.org", "a@example.org", "a@example.org"),
        ("Name <a@example.org>", "a@example.org", "Name <a@example.org>"),
        ("josé@example.org", None, "josé@example.org"),
    ],
)
def test_the_letter_can_be_answered(memory, call, typed, reply_to, sender):
    assert "id" in call(memory, "transmit", message(typed))
    memory.pass_time(1)
    [letter] = memory.objects.mailer.sent
    assert letter.reply_to == reply_to
    assert f"From: {sender}" in letter.text.splitlines()


FORMS = [
    "info@münchen.example",
    "INFO@XN--MNCHEN-3YA.example",
    "Jo <info+x@MÜNCHEN.example>",
    ' "info"@münchen.example. ',
    '"info+ x"@münchen.example',
    "mailto:info@m%C3%BCnchen.example",
]


def assert_banned(network):
    statuses = [json_call(network, "transmit", message(form)).status_code for form in FORMS]
    assert statuses == [403] * len(FORMS)
    assert json_call(network, "transmit", message("info@munchen.example")).status_code == 201


@pytest.mark.parametrize(
    "ban", [*FORMS[:2], "Jo <info@münchen.example>", "München.example", "*@xn--mnchen-3ya.example"]
)
def test_a_ban_matches_whichever_form_either_was_typed_in(memory, ban):
    memory.owner("POST", "/admin/rules", {"kind": "ban", "text": ban})
    assert_banned(memory)


@pytest.mark.parametrize("stored", ["info@xn--mnchen-3ya.example", "xn--mnchen-3ya.example"])
def test_so_does_a_ban_as_the_release_stored_it(memory, stored):
    memory.wait_for(memory.objects.inbox.call(RulesApi.add_rule, "ban", stored))
    assert_banned(memory)
