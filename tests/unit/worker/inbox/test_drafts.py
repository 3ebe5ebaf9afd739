"""A draft is lost to no other button, screen or assistant, and goes with what it may quote."""

import pytest

from support.assistant import Assistant
from support.backups import restore
from support.console import signed_in
from support.conversations import all_rows, send
from support.memory_app import MemoryNetwork


class Desk:
    def __init__(self, network):
        self.network, self.owner, self.sent = network, signed_in(network), send(network)
        self.assistant = Assistant(network).connect(owner=self.owner)

    def open(self):
        return self.owner.get(f"/console/inbox/{self.sent['id']}")

    def have_drafted(self, body):
        return self.assistant.call("draft_reply", id=self.sent["id"], body=body)

    @property
    def draft(self):
        query = "SELECT draft, draft_by FROM messages WHERE id = ?"
        return self.network.query("Inbox", query, self.sent["id"])[0]


@pytest.fixture
def desk(network):
    return Desk(network)


@pytest.mark.parametrize("button", ["Save as", "Archive", "Mark unread", "Ban"])
def test_another_button_keeps_what_was_typed(desk, button):
    desk.owner.press(desk.open(), button, body="Half a thought")
    assert desk.draft == ("Half a thought", None)


@pytest.mark.parametrize(
    ("button", "typed", "left"),
    [
        ("Archive", "First", "At the desk"),
        ("Archive", "On the phone", "At the desk\n\nOn the phone"),
        ("Save as", "", "At the desk"),
        ("Send the", "On the phone", "At the desk"),
    ],
)
def test_an_older_screen_loses_nothing_that_was_saved_since(desk, button, typed, left):
    desk.owner.press(desk.open(), "Save as", body="First")
    phone = desk.open()
    desk.owner.press(desk.open(), "Save as", body="At the desk")
    desk.owner.press(phone, button, body=typed)
    assert desk.draft == (left, None)


@pytest.mark.parametrize(("button", "typed"), [("Save as", ""), ("Send the", "First, edited")])
def test_the_draft_on_the_screen_goes(desk, button, typed):
    desk.owner.press(desk.open(), "Save as", body="First")
    desk.owner.press(desk.open(), button, body=typed)
    assert desk.draft == (None, None)


def test_an_assistants_text_does_not_become_the_owners_unedited(desk):
    desk.have_drafted("First")
    page = desk.open()
    desk.have_drafted("Second")
    desk.owner.press(page, "Mark unread")
    assert "blank" in desk.have_drafted(" \u200b")["error"]["message"]
    assert desk.draft == ("Second", "Aide")


def test_an_assistants_draft_goes_with_an_erased_follow_up(desk, network):
    send(network, key=desk.sent["key"], body="My passport is X123Y.")
    desk.have_drafted("Thank you for X123Y.")
    desk.owner.press(desk.open(), "Erase this follow-up")
    assert "x123y" not in all_rows(network)


def test_a_draft_is_exported_and_restored(desk, run, tmp_path):
    desk.have_drafted("For later")
    run("export", tmp_path / "all.jsonl")
    with (
        MemoryNetwork(settings={"RESTORE": "1"}) as desk.network,
        desk.network.taking_every_request(),
    ):
        restore(desk.network, tmp_path / "all.jsonl")
        assert desk.draft == ("For later", "Aide")
