"""A whole conversation on a phone, in Chromium and workerd. Screenshots go to the test's folder."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor

import mcp
import pytest
from playwright.sync_api import expect

from support.browser import PHONE, axe_violations, scrolls_sideways
from support.command import datspace
from support.console import sign_in_link
from support.conversations import ADA, all_rows, keyed
from support.network import SECRETS, Network

__all__ = ["datspace"]
pytestmark = pytest.mark.slow


@pytest.fixture
def network(tmp_path):
    with Network(tmp_path) as network:
        yield network


def over_mcp(network, tool, arguments):
    async def call():
        async with mcp.Client(f"{network.url}/mcp") as client:
            return (await client.call_tool(tool, arguments)).structured_content

    # Playwright's event loop has this thread.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, call()).result()


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_a_visitor_and_an_agent_are_answered_and_then_erased(visit, network, datspace, tmp_path):
    def look(page, name):
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)
        assert (axe_violations(page), scrolls_sideways(page)) == ([], False)

    visitor = visit(f"{network.url}/cv", viewport=PHONE, java_script_enabled=False)
    visitor.get_by_role("link", name="Contact").click()
    for label, field in {"Your name": "name", "Your email": "reply_to", "Message": "body"}.items():
        visitor.get_by_label(label).fill(ADA[field])
    time.sleep(2)  # Any quicker is a robot.
    press(visitor, "Send")
    link = visitor.locator(".snippet code").inner_text()
    sent = over_mcp(network, "transmit", ADA | {"name": "Her agent", "body": "And the gondola?"})
    look(visit(f"{network.url}/contact?subject=My%20tape", viewport=PHONE), "form")

    owner = visit(sign_in_link(network), viewport=PHONE)
    press(owner, "Sign in")
    expect(owner.locator(".unread")).to_have_count(2)
    look(owner, "inbox")
    for name in ("Her agent", ADA["name"]):
        owner.get_by_role("navigation").get_by_role("link", name="Inbox").click()
        owner.get_by_role("link", name=name).click()
        owner.get_by_role("textbox", name="Reply").fill(f"Tuesdays, {name}.")
        press(owner, "Send the reply")
        expect(owner.get_by_role("status")).to_have_text("Replied.")
    look(owner, "conversation")

    visitor.goto(link)
    visitor.get_by_label("Your private link").fill(link)
    visitor.screenshot(path=tmp_path / "locked.png", full_page=True)
    press(visitor, "Open")
    expect(visitor.locator(".owner .verbatim")).to_have_text("Tuesdays, Ada Quill.")
    with_script = visit(link, viewport=PHONE)
    expect(with_script.locator(".owner .verbatim")).to_have_text("Tuesdays, Ada Quill.")
    expect(with_script).to_have_url(link)
    look(with_script, "private")
    seen = over_mcp(network, "get_message", keyed(sent))
    assert (seen["read"], seen["messages"][-1]["body"]) == (True, "Tuesdays, Her agent.")

    owner.get_by_text("Erase the sender…").click()
    press(owner, "Erase all they wrote")
    expect(owner.get_by_text("No messages.")).to_be_visible()
    export = tmp_path / "export.jsonl"
    done = datspace("export", export, DATSPACE_API=network.url, OWNER_TOKEN=SECRETS["OWNER_TOKEN"])
    assert done.code == 0, done.err
    left = all_rows(network, ("Inbox", "Ledger")) + export.read_text().lower()
    assert [word for word in ("ada@", "quill", "zeppelin", "gondola") if word in left] == []
    assert link.partition("#")[2] not in json.dumps(network.log)
