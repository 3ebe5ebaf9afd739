"""The broadcast and the live feed in workerd, heard by real sockets and by Chromium."""

import asyncio
import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

import mcp
import pytest
from mcp.client.streamable_http import create_mcp_http_client, streamable_http_client
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from datspace_contract.core.sockets import MAX_FROM_ADDRESS
from support.browser import PHONE, axe_violations, scrolls_sideways, until
from support.command import COMMAND
from support.listening import press_play, watching
from support.network import Network, bearer, eventually, new_client
from support.studio import heard, patch_of, played, setting, socket_to
from support.studio_page import signed_in_page

# workerd puts an object to sleep after ten seconds with nothing to do.
HIBERNATION_SECONDS = 11


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    """One of its own, as being on air changes what every page shows."""
    main = Path(__file__).parents[2] / "support" / "waking_main.py"
    with Network(tmp_path_factory.mktemp("on-air")).with_main(main) as running:
        running.deploy()
        yield running


@pytest.fixture
def live(network):
    played(network, "air", on=False)
    played(network, "revert", revision=0)
    return played(network, "air", on=True)


def by_mcp(network, tool, arguments):
    async def visit():
        async with create_mcp_http_client(headers=bearer(token)) as http:
            transport = streamable_http_client(f"{network.url}/mcp", http_client=http)
            async with mcp.Client(transport) as client:
                assert tool in [listed.name for listed in (await client.list_tools()).tools]
                return (await client.call_tool(tool, arguments)).structured_content

    token = network.mint("studio")["token"]
    with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop.
        return pool.submit(asyncio.run, visit()).result()


def test_three_pages_play_an_agents_edit_on_the_same_bar(visit, network, live):
    """One has a clock 90 s fast, and one joins after a change of tempo has left the 1973 grid."""

    def listening(error):
        page = visit(network.band("studio"), script=watching("ds_clap", error))
        expect(page.locator("#lamp")).to_have_text("On air")
        press_play(page)
        return page

    pages = [listening(0), listening(90_000)]
    by_mcp(network, "edit_patch", {"edits": [setting(tempo=133)]})
    expect(pages[0].locator("#bpm")).to_have_text("133")
    pages.append(listening(0))
    clap = {"op": "add", "track": "clap", "values": {"voice": "clap", "euclid": {"hits": 4}}}
    edit = by_mcp(network, "edit_patch", {"edits": [clap, setting("A clap, slower.", tempo=97)]})

    lands = datetime.fromisoformat(edit["landsAt"]).timestamp() * 1000
    for page in pages:
        expect(page.locator("#said")).to_contain_text("A clap, slower.")
        assert int(page.text_content("#bar")) - edit["bar"] in (0, 1)
    claps = [until(page, "notes.length > 2 && notes.slice(0, 3)") for page in pages]
    print("ms from the bar's start:", [round(first - lands, 1) for first, *_ in claps])
    for beat, times in enumerate(zip(*claps, strict=True)):
        assert max(times) - min(times) < 30
        assert times[0] == pytest.approx(lands + beat * 60_000 / 97, abs=30)


@pytest.mark.slow
def test_a_listener_turns_their_own_sound_and_can_detach_rejoin_and_copy(visit, network, live):
    # The rest between two writes of the address never ends, so the last edit is still unwritten.
    resting = "const set = setTimeout; setTimeout = (run, ms) => ms === 150 || set(run, ms)"
    page = visit(network.band("studio"), script=resting, viewport=PHONE, has_touch=True)
    expect(page.locator("#air-status")).to_contain_text("only you hear")
    expect(page.locator(".bands .lamp")).to_be_visible()
    tempo, mute = page.get_by_role("slider", name="tempo"), page.get_by_label("Mute kick")
    expect(tempo).to_be_disabled()
    mute.tap()
    page.get_by_role("button", name="bass", exact=True).tap()
    page.get_by_role("slider", name="cutoff").press("End")
    assert axe_violations(page) == [] and not scrolls_sideways(page)

    played(network, "edits", edits=[setting("<b>Faster</b>", tempo=170)])
    expect(tempo).to_have_value("170")
    expect(page.locator("#said")).to_have_text("<b>Faster</b>")
    expect(mute).to_have_attribute("aria-pressed", "true")
    assert patch_of(network) == live["patch"] | {"tempo": 170}

    page.tap("#detach")
    played(network, "edits", edits=[setting(tempo=160)])
    expect(page.locator("#air-status")).to_contain_text("1 change behind")
    page.get_by_role("button", name="Rejoin").tap()
    expect(tempo).to_have_value("160")
    expect(mute).to_have_attribute("aria-pressed", "false")

    page.tap("#copy")
    tempo.press("Home")
    page.wait_for_url("**/#patch=*")
    played(network, "air", on=False)
    expect(page.locator("#air")).to_contain_text("Off air It ended")
    page.get_by_role("button", name="Play the last patch").tap()
    expect(tempo).to_have_value("160")
    page.go_back()
    expect(tempo).to_have_value("50")


@pytest.mark.slow
def test_the_owner_plays_from_one_tab_beside_an_agent(visit, network, live):
    played(network, "air", on=False)
    page = signed_in_page(visit, network, viewport=PHONE)
    page.select_option("#preset", "acid")
    page.get_by_role("button", name="Go on air").click()
    expect(page.get_by_role("button", name="Go off air")).to_be_enabled()
    with socket_to(network):
        expect(page.locator("#listeners")).to_have_text("1 listener")
    started = network.owner("GET", "/api/studio/patch")
    assert started["live"] and started["patch"]["name"] == "Acid"

    page.get_by_role("button", name="line", exact=True).click()
    for _ in range(20):
        page.get_by_role("slider", name="cutoff").press("ArrowUp")
    played(network, "edits", edits=[setting(track="line", level=11)])
    page.get_by_label("Step 6", exact=True).click()
    page.get_by_label("A line for listeners").fill("Opening up.")
    page.keyboard.press("Enter")
    expect(page.get_by_role("slider", name="level")).to_have_value("11")

    def is_all_there():
        page.wait_for_timeout(50)
        line = patch_of(network)["tracks"][4]
        return line.get("knobs") == {"cutoff": 40} and {"at": 5} in line["steps"] and line

    assert eventually(is_all_there)["level"] == 11
    expect(page.locator("#said")).to_have_text("Opening up.")
    page.click("#revisions summary")
    assert axe_violations(page) == [] and not scrolls_sideways(page)
    page.get_by_label(f"Go back to revision {started['revision']}", exact=True).click()
    expect(page.get_by_role("slider", name="cutoff")).to_have_value("20")

    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_role("button", name="Take over").click()
    expect(page.locator("#host-fault")).to_contain_text("from elsewhere")
    other.get_by_role("button", name="Go off air").click()
    expect(page.locator("#lamp")).to_have_text("Off air")
    assert patch_of(network) == started["patch"]


@pytest.mark.slow
def test_the_tuner_shows_when_the_studio_is_live(visit, network, live):
    eventually(lambda: network.http.get("/studio/live").json()["live"])
    page = visit(network.url, viewport=PHONE)
    expect(page.locator("#on-air")).to_be_visible()
    assert axe_violations(page) == []
    page.click("#on-air")
    expect(page.locator("#lamp")).to_have_text("On air")


def test_a_socket_takes_nothing_but_ping(network, live):
    for message in (json.dumps({"edits": [setting(tempo=60)]}), b"\x00"):
        with socket_to(network) as socket, pytest.raises(ConnectionClosed) as closing:
            assert heard(socket)["live"]
            socket.send("ping")
            assert socket.recv(30) == "pong"
            socket.send(message)
            socket.recv(30)
        assert closing.value.rcvd.code == 1008
    assert patch_of(network) == live["patch"]


@pytest.mark.slow
def test_past_its_addresss_limit_a_socket_is_refused_and_a_page_polls(visit, network, live):
    visit.expect_error("WebSocket")
    crowd = new_client()
    with ExitStack() as sockets:
        for _ in range(MAX_FROM_ADDRESS):
            sockets.enter_context(socket_to(network, headers=crowd))
        with pytest.raises(InvalidStatus) as refusal:
            socket_to(network, headers=crowd)
        assert refusal.value.response.status_code == 429
        assert b"32 sockets" in refusal.value.response.body
        page = visit(network.band("studio"), extra_http_headers=crowd)
        expect(page.locator("#lamp")).to_have_text("On air")
        played(network, "edits", edits=[setting(tempo=150)])
        expect(page.locator("#bpm")).to_have_text("150")
        assert sum(url.endswith("/studio/air") for url in visit.requests) > 1
    eventually(lambda: network.owner("GET", "/api/studio/patch")["listeners"] <= 1)


@pytest.mark.slow
def test_sockets_outlast_hibernation(network, live):
    def starts():
        return sum("OnAir starts" in line for line in network.log)

    with socket_to(network) as studio, socket_to(network, "/ledger/live") as feed:
        assert heard(studio)["live"]
        before = starts()
        time.sleep(HIBERNATION_SECONDS)
        studio.send("ping")
        assert studio.recv(30) == "pong" and starts() == before
        edit = played(network, "edits", edits=[setting(tempo=77)])
        assert heard(studio)["cues"][0]["revision"] == edit["revision"] == live["revision"] + 1
        eventually(lambda: starts() == before + 1)
        head, seqs = network.settled_head(), []
        while head not in seqs:
            seqs += [event["seq"] for event in reversed(heard(feed)["events"])]
        assert seqs == list(range(seqs[0], head + 1))


@pytest.mark.slow
def test_a_kill_loses_no_change_and_no_watcher_skips_or_repeats(visit, network, live, tmp_path):
    visit.expect_error("WebSocket|ERR_CONNECTION|ERR_EMPTY|503|ERR_SOCKET")
    studio, feed = visit(network.band("studio")), visit(network.band("ai"))
    expect(studio.locator("#lamp")).to_have_text("On air")
    start, log = network.settled_head(), tmp_path / "watched"
    # So long an interval that only the socket can bring the first events.
    words = [*COMMAND, "watch", "--json", "--interval=3600", "--api", network.url]

    def watched():
        return [json.loads(line)["seq"] for line in log.read_text().split("\n")[:-1]]

    with log.open("w") as file, subprocess.Popen(words, stdout=file) as watcher:
        try:
            eventually(lambda: start in watched())
            head = network.settled_head()
            eventually(lambda: head in watched())
            edit = played(network, "edits", edits=[setting(tempo=66)])
            network.kill()
            network.start()
            for _ in range(60):
                network.http.get("/api/stations")
            head = network.settled_head()
            eventually(lambda: head in watched(), 90)
        finally:
            watcher.kill()
    assert watched() == list(range(watched()[0], watched()[-1] + 1))
    with socket_to(network) as socket:
        state = heard(socket)
    assert state["live"] and state["cues"][-1]["revision"] == edit["revision"]

    played(network, "edits", edits=[setting(tempo=67)])
    expect(studio.locator("#bpm")).to_have_text("67")
    head = network.settled_head()
    newest = [str(seq) for seq in range(head, head - 50, -1)]
    expect(feed.locator("#feed td:first-child")).to_have_text(newest)
