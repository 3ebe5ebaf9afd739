"""The official MCP clients sign in to workerd by OAuth, and the owner consents on a phone."""

import asyncio
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import mcp
import pytest
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import create_mcp_http_client, streamable_http_client
from playwright.sync_api import expect

from datspace_cli.project.toolchain import Toolchain
from datspace_contract.inbox.keys import private_path
from support.browser import PHONE, axe_violations, scrolls_sideways
from support.conversations import ADA, send
from support.network import PROJECT, ROOT, SECRETS, TYPESCRIPT_CLIENT, Network

DRAFT = "It is, on Tuesdays."


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    with Network(tmp_path_factory.mktemp("assistant")) as running:
        yield running


def python_client(url, open_url):
    async def draft():
        auth = BrowserAuth("Aide", open_url=lambda address: asyncio.to_thread(open_url, address))
        async with (
            asyncio.timeout(120),
            create_mcp_http_client(auth=auth) as http,
            mcp.Client(streamable_http_client(url, http_client=http)) as client,
        ):
            listed = (await client.call_tool("list_conversations", {})).structured_content
            newest = {"id": listed["conversations"][0]["id"]}
            read = await client.call_tool("read_conversation", newest)
            await client.call_tool("draft_reply", newest | {"body": DRAFT})
            return read.structured_content

    return asyncio.run(draft())


def typescript_client(url, open_url):
    toolchain, folder = Toolchain(PROJECT), PROJECT.private / "mcp-client"
    toolchain.npm_install(folder, [TYPESCRIPT_CLIENT])
    command = ["timeout", "120", "node", ROOT / "tests/support/draft_a_reply.mjs", url, DRAFT]
    options = {"cwd": folder, "env": toolchain.environment, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as node:
        open_url(node.stdout.readline().strip())
        return json.loads(node.stdout.readline())


@pytest.mark.parametrize("client", [python_client, typescript_client])
def test_an_assistant_drafts_and_the_owner_sends(visit, network, client, tmp_path):
    def look(name):
        owner.screenshot(path=tmp_path / f"{name}.png", full_page=True)
        assert (axe_violations(owner), scrolls_sideways(owner)) == ([], False)

    visit.expect_error("status of 401|favicon")
    sent, opened = send(network, name=client.__name__), Queue()
    # Playwright's event loop has this thread.
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(client, f"{network.url}/mcp/owner", opened.put)
        owner = visit(opened.get(timeout=120), viewport=PHONE)
        owner.get_by_label("Owner’s token").fill(SECRETS["OWNER_TOKEN"])
        owner.get_by_role("button", name="Sign in").click()
        expect(owner.locator("[value=send]")).not_to_be_checked()
        look("consent")
        owner.get_by_role("button", name="Allow").click()
        owner.wait_for_url(lambda url: "code=" in url)
        read = running.result()
    assert read["turns"][0]["untrusted"] == {"body": ADA["body"]}
    visitor = visit(network.url + private_path(sent["id"], sent["key"]), viewport=PHONE)
    expect(visitor.locator(".turns .tag")).to_have_text(["Not read yet"])

    owner.goto(f"{network.url}/console/assistants")
    look("assistants")
    owner.goto(f"{network.url}/console/inbox")
    owner.get_by_role("link", name=client.__name__).click()
    expect(owner.get_by_text("Aide drafted this")).to_be_visible()
    look("draft")
    owner.get_by_role("button", name="Send the reply").click()
    expect(owner.get_by_role("status")).to_have_text("Replied.")
    visitor.get_by_role("button", name="Check for a reply").click()
    expect(visitor.locator(".owner .verbatim")).to_have_text(DRAFT)


@pytest.mark.parametrize("kind", ["oauth-protected-resource", "oauth-authorization-server"])
def test_a_visitors_client_finds_no_sign_in(network, kind):
    paths = (f"/.well-known/{kind}{below}" for below in ("", "/mcp", "/mcp/owner"))
    assert [network.http.get(path).status_code for path in paths] == [404, 404, 200]
