"""The checks that a visitor can run on the dev band."""

import io
import json
import re
import shlex
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from datspace_contract import verifier
from support.browser import scrolls_sideways
from support.dev_band import TOUCH, check, open_forged, verdict
from support.forgery import Forgery

VERIFIERS = ("javascript", "python")


def test_both_verifiers_pass_the_real_ledger_as_it_grows_and_add_nothing(visit, network):
    page = visit(network.band("dev"))
    assert verdict(page).startswith("Intact")
    expect(page.locator("#deployed tbody tr").first).to_contain_text("deploy")
    assert not [url for url in visit.requests if "pyodide" in url]

    for name in reversed(VERIFIERS):
        head = network.settled_head()
        assert check(page, name) == f"Intact: {head:,} events"
        assert "It extends the checkpoint" in page.inner_text(f"#{name} .detail")
    assert network.settled_head() == head + 1
    page.get_by_role("button", name="Prove it").click()
    expect(page.locator("#prove output")).to_contain_text(re.compile(r'Proved.*"seq":1,'))


def test_growth_is_accepted_and_a_rewrite_refused_at_every_small_size(modules):
    def checkpoint(ledger):
        note = ledger.body("/ledger/checkpoint", {})
        return {"key": ledger.body("/ledger/key", {}).strip(), "checkpoint": note}

    cases, ledger = [], Forgery(0)
    for size in range(2, 18):
        for old in range(2, size + 1):
            for tool in ("search", "get_graph"):
                ledger.write(old)
                before = checkpoint(ledger)
                ledger.write(size, tool)
                proof = ledger.body("/ledger/consistency", {"from": old, "to": size})
                cases.append([before, checkpoint(ledger), proof])
    accepted = modules.evaluate(
        """async (cases) => {
            const { isConsistent } = await import("/verifier/merkle.js");
            const { hashesOf, openCheckpoint } = await import("/verifier/note.js");
            return Promise.all(cases.map(async ([before, now, proof]) => isConsistent(
                await openCheckpoint(before),
                await openCheckpoint(now),
                hashesOf(JSON.parse(proof).proof),
            )));
        }""",
        cases,
    )
    assert accepted == [True, False] * (len(cases) // 2)


@pytest.mark.slow
def test_an_unsigned_or_empty_ledger_says_so(visit, network):
    visit.expect_error("404")
    ledger = Forgery(0)
    ledger.key = None
    page = open_forged(visit, network, ledger)
    assert verdict(page) == "Intact: 0 events"
    assert "not signed" in page.inner_text("#javascript .detail")
    expect(page.locator("#deploys-note")).to_have_text("None has been recorded yet.")
    expect(page.locator("#prove")).to_be_hidden()


def test_a_proof_must_be_of_that_event_in_the_kept_ledger(visit, network):
    visit.expect_error("404")
    ledger = Forgery(13)
    page = open_forged(visit, network, ledger)

    def proving(seq, said):
        page.get_by_label("Seq").fill(str(seq))
        page.get_by_role("button", name="Prove it").click()
        expect(page.locator("#prove output")).to_contain_text(said)

    proving(13, '"seq":13')
    proving(14, "there is no signed event 14")
    ledger.replies["/ledger/proof/5"] = (200, ledger.body("/ledger/proof/6", {}))
    proving(5, "Not proved: the entry is not in the signed tree")
    ledger.write(15, tool="get_graph")
    proving(6, "Not proved: the first 13 events are not the ones seen before")


def test_the_browser_is_sent_the_very_verifier(network):
    path = re.search(r'"(/assets/verifier\.\w+\.zip)"', network.http.get(f"{network.url}/dev").text)
    archive = zipfile.ZipFile(io.BytesIO(network.http.get(network.url + path[1]).content))
    sent = archive.read("datspace_contract/verifier/audit.py")
    assert sent == Path(verifier.__file__).with_name("audit.py").read_bytes()


def test_the_button_answers_every_case_and_can_fail(visit, network):
    visit.expect_error("40[04].*/api/(transmit|work/no-such-work)")
    page = visit(network.band("dev"))
    page.click("#run")
    expect(page.locator("#score")).to_have_text("8 of 8 answered", timeout=30_000)

    page.route("**/api/profile", lambda route: route.fulfill(json={"apiVersion": "2026-10-30"}))
    page.click("#run")
    expect(page.locator("#score")).to_have_text("7 of 8 answered", timeout=30_000)
    expect(page.locator(".result", has_text="fail")).to_contain_text("lacks")


@pytest.mark.slow
def test_a_link_to_a_tool_unfolds_it(visit, network):
    page = visit(network.band("ai"))
    page.get_by_role("link", name="get_work").click()
    expect(page.locator("details[open]")).to_contain_text(f"{network.url}/api/work/")


@pytest.mark.slow
def test_each_mcp_line_works_as_copied(visit, network, memory):
    page = open_forged(visit, network, Forgery(1))
    lines = page.locator(".snippet", has_text="MCP tools/call").locator("code").all_text_contents()
    assert len(lines) == len(memory.network.tools)
    for line in lines:
        curl, url, flag, body = shlex.split(line)
        assert (curl, url, flag) == ("curl", f"{network.url}/mcp", "--json")
        headers = {"content-type": "application/json", "accept": "application/json"}
        reply = memory.http.post("/mcp", content=body, headers=headers).json()
        if "msgkey_" in line:  # The example's key opens no conversation.
            assert '"not_found"' in reply["result"]["content"][0]["text"], line
        else:
            assert "structuredContent" in reply["result"], line


@pytest.mark.slow
def test_a_phone_shows_a_tools_output_and_each_seq_and_date(visit, network):
    page = visit(network.band("dev"), **TOUCH)
    verdict(page)
    page.locator("#search summary").tap()
    page.get_by_role("button", name="Show the output").tap()
    expect(page.locator("#search .example output")).to_have_text("Answered 200")
    assert json.loads(page.inner_text("#search .example pre"))["results"]
    expect(page.locator("#transmit .example")).to_have_count(0)

    verdict(page)
    seq, date = page.locator("#deployed tbody tr").last.locator("td").all()[:2]
    expect(seq).to_be_visible()
    expect(date).to_be_visible()
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d", date.inner_text())
    assert not scrolls_sideways(page)
    assert page.goto(f"{network.url}/api/search?query=tide").status == 200
