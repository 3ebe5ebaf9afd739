"""A form's work is done once, and what was typed outlives a session."""

import pytest

from datspace_contract.owner.console import SESSION_SECONDS
from support.console import form_of, signed_in, texts
from support.conversations import all_rows, seen_by, send

MINT = {"label": "A recruiter", "scope": "search"}


def tokens(network):
    return network.owner("GET", "/admin/tokens")["tokens"]


def test_a_second_tap_is_shown_the_token_which_is_stored_nowhere(network):
    owner = signed_in(network)
    page = owner.get("/console/tokens")
    [token] = {texts(owner.press(page, "Mint", **MINT), "code")[0] for _ in range(2)}
    assert len(tokens(network)) == 1 and token.lower() not in all_rows(network)


def test_later_it_is_neither_done_nor_shown_again(network):
    owner = signed_in(network)
    page = owner.get("/console/tokens")
    owner.press(page, "Mint", **MINT)
    network.pass_time(10)
    assert texts(owner.press(page, "Mint", **MINT), "h1") == ["Already done"]
    assert len(tokens(network)) == 1


def test_another_session_gets_no_reply_that_is_held(network):
    first, second = signed_in(network), signed_in(network)
    page = first.get("/console/tokens")
    shown = {texts(each.press(page, "Mint", **MINT), "code")[0] for each in (first, second)}
    assert len(shown) == 2


def test_a_tap_that_met_the_rate_limit_is_still_the_same_form(memory):
    owner = signed_in(memory)
    page = owner.get("/console/tokens")
    owner.press(page, "Mint", **MINT)
    while owner.get("/console/sign-in").status_code != 429:
        pass
    refused = owner.press(page, "Mint", **MINT)
    memory.pass_time(60)
    assert texts(owner.press(refused, "Send it again"), "h1") == ["Already done"]
    assert len(tokens(memory)) == 1


@pytest.fixture
def signed_out(network):
    """The owner, the message, and the page that answers a reply sent too late."""
    owner, sent = signed_in(network), send(network)
    page = owner.get(f"/console/inbox/{sent['id']}")
    network.pass_time(SESSION_SECONDS)
    return owner, sent, owner.press(page, "Send the reply", body="A long\nanswer & more")


def test_a_reply_outlives_a_wrong_token_and_is_not_sent_unasked(network, signed_out):
    owner, sent, page = signed_out
    page = owner.press(page, "Sign in", token="wrong")
    page = owner.press(page, "Sign in", token=network.settings["OWNER_TOKEN"])
    # So the browser's history does not hold the token.
    assert (page.request.method, page.url.path) == ("GET", f"/console/inbox/{sent['id']}")
    assert form_of(page, "Send the reply")[1]["body"] == ["A long\nanswer & more"]
    assert len(seen_by(network, sent)["messages"]) == 1


def test_a_reply_outlives_signing_in_from_another_tab(network, signed_out):
    owner, _, page = signed_out
    page = owner.press(page, "I have signed in")
    assert page.status_code == 401
    owner.cookies = signed_in(network).cookies
    assert texts(owner.press(page, "I have signed in"), "textarea") == ["A long answer & more"]
