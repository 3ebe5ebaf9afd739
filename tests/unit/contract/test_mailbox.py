"""Email addresses as people type and paste them."""

from email import message_from_string, policy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from pydantic import TypeAdapter, ValidationError

from datspace_contract.core.mailbox import Mailbox, read_mailbox
from datspace_contract.core.model import Email
from datspace_contract.inbox.tools import TRANSMIT, Message

PLAIN = "a@example.org"
TAKEN = [
    ("info@münchen.example", "info@xn--mnchen-3ya.example", None),
    ("info@MU\u0308NCHEN.example", "info@xn--mnchen-3ya.example", None),
    ("a@xn--e1afmkfd.xn--p1ai", "a@xn--e1afmkfd.xn--p1ai", None),
    ("a@пример.рф", "a@xn--e1afmkfd.xn--p1ai", None),
    ("a@faß.example", "a@xn--fa-hia.example", None),
    ("a\uff20例え\u3002テスト", "a@xn--r8jz45g.xn--zckzah", None),
    ("a@उदाहरण.परीक्षा", "a@xn--p1b6ci4b4b3a.xn--11b5bs3a9aj6g", None),
    ("jose\u0301@example.org", "josé@example.org", None),
    ("a&b@example.org", "a&b@example.org", None),
    ("!#$%&'*+-/=^_`{|}~@example.org", "!#$%&'*+-/=^_`{|}~@example.org", None),
    ("Ann.O'Neil@Example.ORG", "Ann.O'Neil@Example.ORG", None),
    ('"a..b"@example.org', '"a..b"@example.org', None),
    *(
        (text, PLAIN, None)
        for text in (
            "  a@example.org ",
            "\xa0a@example.org\r\n",
            "\u202aa@example.org\u202c",
            "a@example.org;",
            "a@example.org.",
            '"a"@example.org',
            "<a@example.org>",
            "mailto:a@example.org",
            "MAILTO:a%40example.org?subject=Hi&cc=b@example.org",
            '"a@example.org" <a@example.org>',
            "a@example.org<mailto:a@example.org>",
        )
    ),
    ("Name <a@example.org>", PLAIN, "Name"),
    ("Doe, Zoë < a@example.org >, ", PLAIN, "Doe, Zoë"),
    (r'"Jo \"J\" Doe (work)" <mailto:a@example.org>', PLAIN, 'Jo "J" Doe (work)'),
    ("a@example.org (Jo Doe)", PLAIN, "Jo Doe"),
]
REFUSED = [
    *("a", "a@", "@example.org", "a@example", "a b@example.org", "a..b@example.org", "<>"),
    *("a@[192.0.2.1]", "a@192.0.2.1", "a@exa mple.org", "a@☃\u202e.example", "a\u202e@example.org"),
    "a@example.org, b@example.org",
    "a@example.org b@example.org",
    "a@example.org\uff0cb.example",
    "b@example.org, A <a@example.org>",
    "A <a@example.org>, B <b@example.org>",
    "a@example.org (b@example.org)",
    "friends: a@example.org;",
    '"b@example.org,a"@example.org',
    "=?utf-8?q?b=40example=2Eorg=2Ca?=@example.org",
    "mailto:a@example.org,b@example.org",
    "mailto:a%0D%0ABcc:b@example.org",
    "a@example.org\r\nBcc: b@example.org",
    "A\nBcc: b <a@example.org>",
    f"{'a' * 250}@example.org",
    f"a@{'ü' * 64}.example",
]


@pytest.mark.parametrize(("text", "address", "name"), TAKEN)
def test_an_address_is_read_and_its_schema_does_not_refuse_it(text, address, name):
    sent = {"reply_to": text, "body": "Hello"}
    message = Message(**sent)
    assert (message.reply_to, message.name) == (address, name)
    assert Message(**message.plain()) == message
    checker = Draft202012Validator.FORMAT_CHECKER
    Draft202012Validator(TRANSMIT.listing()["inputSchema"], format_checker=checker).validate(sent)


@pytest.mark.parametrize("text", REFUSED)
def test_what_is_not_one_address_is_refused(text):
    with pytest.raises(ValueError, match=r"^must "):
        read_mailbox(text)


def test_a_pasted_name_only_fills_an_absent_one():
    assert Message(name="Ann", reply_to=f"Jo <{PLAIN}>", body="x").name == "Ann"
    assert Message(name=None, reply_to=f"{'J' * 200} <{PLAIN}>", body="x").name == "J" * 100


PIECES = st.lists(st.sampled_from([*'a.@<>"\\,;:()%?= \nü\u037e', "%0A", "mailto:"]), max_size=3)


@settings(max_examples=500)
@given(PIECES, PIECES, PIECES)
def test_a_mail_parser_finds_one_recipient_in_whatever_is_taken(before, within, after):
    text = "".join([*before, "a", *within, "@example.org", *after])
    try:
        address = read_mailbox(text).address
    except ValueError:
        return
    assert read_mailbox(address) == Mailbox(address, None)
    letter = message_from_string(f"Reply-To: {address}\n\n", policy=policy.SMTPUTF8)
    assert letter.keys() == ["Reply-To"]
    [found] = letter["Reply-To"].addresses
    assert f"{found.username}@{found.domain}" == address.replace('"', "")


def test_the_owners_own_address_must_also_be_fit_for_a_link():
    own = TypeAdapter(Email).validate_python
    assert own(" Jo <r&d@пример.рф> ") == "r&d@xn--e1afmkfd.xn--p1ai"
    for text in ("a?b@example.org", "josé@example.org", "a@example.org, b@example.org"):
        with pytest.raises(ValidationError):
            own(text)
