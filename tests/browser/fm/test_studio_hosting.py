"""The owner's tab airs what it shows, once, beside an agent, and says so when it cannot."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from support.browser import PHONE, axe_violations
from support.network import SECRETS, Network, eventually
from support.patches import largest, link_to, patch_in
from support.studio import patch_of, played, setting, socket_to
from support.studio_page import CLIPBOARD, button, copied, field, signed_in_page, slider

pytestmark = pytest.mark.slow

HARP = {"op": "add", "track": "harp", "values": {"voice": "pluck"}}
NO_SOCKET = (
    "window.WebSocket = class { constructor() { setTimeout(() => this.onclose()) } close() {} }"
)
KEEP_TEMPOS = """(bpm) => {
  window.tempos = new Set([bpm.textContent]);
  new MutationObserver(() => tempos.add(bpm.textContent)).observe(bpm, { childList: true });
}"""


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    """One of its own, as being on air changes what every page shows."""
    with Network(tmp_path_factory.mktemp("hosting")) as running:
        running.deploy()
        yield running


@pytest.fixture(autouse=True)
def after_a_broadcast(network):
    played(network, "revert", revision=0)
    played(network, "air", on=True)
    played(network, "air", on=False)
    eventually(lambda: not network.http.get("/studio/air").json()["live"])


@pytest.fixture
def hosting(visit, network):
    # A change waits and is sent again when the studio has had its five in a second.
    visit.expect_error("429")

    def go_on_air(**options):
        page = signed_in_page(visit, network, **CLIPBOARD, **options)
        button(page, "Go on air").click()
        expect(button(page, "Go off air")).to_be_enabled()
        return page

    return go_on_air


def desk(network):
    return network.owner("GET", "/api/studio/patch")


def aired(page, network, holds):
    """The studio's patch, once that holds. The page's routes are served meanwhile."""

    def look():
        page.wait_for_timeout(50)
        return holds(patch := patch_of(network)) and patch

    return eventually(look)


def tracks(patch):
    return {track["id"]: track for track in patch["tracks"]}


def sign_in(page):
    page.get_by_role("link", name="Sign in").first.click()
    page.locator("[name=token]").fill(SECRETS["OWNER_TOKEN"])
    page.keyboard.press("Enter")
    page.wait_for_url("**/studio*")


def test_undo_takes_back_only_the_hosts_own_change(hosting, network):
    page = hosting()
    field(page, "Mute kick").click()
    aired(page, network, lambda patch: tracks(patch)["kick"].get("mute"))
    played(network, "edits", edits=[HARP, setting(track="kick", level=11)])
    expect(button(page, "harp")).to_be_visible()
    button(page, "Undo").click()
    after = tracks(aired(page, network, lambda patch: not tracks(patch)["kick"].get("mute")))
    assert "harp" in after and after["kick"]["level"] == 11
    button(page, "Redo").click()
    assert "harp" in tracks(aired(page, network, lambda patch: tracks(patch)["kick"].get("mute")))

    slider(page, "tempo").fill("120")
    aired(page, network, lambda patch: patch.get("tempo") == 120)
    played(network, "edits", edits=[setting(tempo=90)])
    expect(slider(page, "tempo")).to_have_value("90")
    button(page, "Undo").click()
    expect(page.locator("#refusal")).to_contain_text("has been changed since")
    expect(slider(page, "tempo")).to_have_value("90")


def test_a_hosts_change_spares_an_agents_that_the_page_has_not_heard_of(hosting, network):
    page = hosting()
    button(page, "bass").click()
    held = []
    page.route("**/console/studio/edits", lambda route: held.append(route), times=1)
    field(page, "Step 2").click()
    button(page, "Add").click()
    eventually(lambda: page.wait_for_timeout(50) or held)
    played(network, "edits", edits=[HARP, setting(track="bass", steps=[{"at": 4}])])
    held[0].continue_()
    after = tracks(aired(page, network, lambda patch: len(patch["tracks"]) == 7))
    assert "harp" in after and sorted(step["at"] for step in after["bass"]["steps"]) == [1, 4]


def test_a_patch_is_kept_through_signing_in(visit, network):
    page = visit(network.band("studio") + link_to({"name": "Mine"}))
    field(page, "chords").fill("0 3")
    sign_in(page)
    expect(field(page, "name")).to_have_value("Mine")
    button(page, "Go on air").click()
    aired(page, network, lambda patch: patch == {"name": "Mine", "chords": [0, 3]})


def test_what_an_agent_prepared_is_shown_and_then_aired(hosting, network):
    page = hosting()
    button(page, "Go off air").click()
    expect(button(page, "Go on air")).to_be_visible()
    prepared = played(network, "edits", edits=[{"op": "load", "preset": "dub"}])
    expect(field(page, "name")).to_have_value("Dub")
    page.reload()
    expect(field(page, "name")).to_have_value("Dub")
    expect(page.get_by_text("“Dub” was prepared off air. It is the patch on")).to_be_visible()
    expect(page.locator("#bpm")).to_have_text("118")
    page.locator("#bpm").evaluate(KEEP_TEMPOS)
    button(page, "Go on air").click()
    expect(page.locator("#lamp")).to_have_text("On air")
    assert patch_of(network) == prepared["patch"]
    # Nor does the last broadcast's patch sound while this one waits for its first bar.
    first = desk(network)["bar"]
    eventually(lambda: 0 <= int(page.text_content("#bar")) - first < 100)
    assert page.evaluate("[...tempos]") == ["118"]


def test_a_patch_prepared_at_the_last_moment_is_shown_before_anything_airs(visit, network):
    def prepare_first(route):
        played(network, "edits", edits=[{"op": "load", "preset": "dub"}])
        route.continue_()

    page = signed_in_page(visit, network)
    page.route("**/console/studio/on", prepare_first, times=1)
    button(page, "Go on air").click()
    expect(page.locator("#host-fault")).to_contain_text("Not on air yet")
    expect(field(page, "name")).to_have_value("Dub")
    assert not desk(network)["live"]


def test_an_owner_with_a_patch_of_their_own_is_offered_the_prepared_one(visit, network):
    page = signed_in_page(visit, network)
    field(page, "name").fill("Mine")
    played(network, "edits", edits=[{"op": "load", "preset": "dub"}])
    expect(page.locator("#prepared")).to_contain_text("“Dub”")
    expect(field(page, "name")).to_have_value("Mine")
    button(page, "Open it").click()
    expect(field(page, "name")).to_have_value("Dub")
    button(page, "Undo").click()
    expect(field(page, "name")).to_have_value("Mine")


def test_after_a_broadcast_the_page_is_an_editor_of_its_last_patch(visit, network):
    played(network, "edits", edits=[{"op": "load", "preset": "dub"}])
    last = played(network, "air", on=True)["patch"]
    stayed = visit(network.band("studio"), **CLIPBOARD)
    expect(slider(stayed, "tempo")).to_be_disabled()
    played(network, "air", on=False)
    played(network, "edits", edits=[setting(name="Private")])
    for page in (stayed, visit(network.band("studio"), **CLIPBOARD)):
        expect(page.locator("#lamp")).to_have_text("Off air")
        expect(slider(page, "tempo")).to_be_enabled()
        expect(page.locator("#air button:visible")).to_have_count(0)
        assert patch_in(copied(page)) == last


def test_a_listener_keeps_their_mutes_when_it_ends_and_an_idle_one_hears_the_next(visit, network):
    muter, idler = (visit(network.band("studio"), **CLIPBOARD) for _ in range(2))
    played(network, "air", on=True)
    expect(button(muter, "Detach")).to_be_visible()
    assert "#" not in copied(muter)
    expect(muter.locator("#shared")).to_have_text("Copied the link to the broadcast.")
    field(muter, "Mute kick").click()
    played(network, "air", on=False)
    muter.wait_for_url("**/#patch=*")
    assert tracks(patch_in(muter.url))["kick"]["mute"]
    played(network, "air", on=True)
    expect(button(idler, "Detach")).to_be_visible()
    expect(button(muter, "Listen in")).to_be_visible()


@pytest.mark.parametrize("is_idle", [False, True], ids=["playing", "idle"])
def test_a_host_whose_session_ends_is_told_and_loses_nothing(hosting, visit, network, is_idle):
    visit.expect_error("401")
    page = hosting(viewport=PHONE)
    button(page, "bass").click()
    field(page, "A line for listeners").fill("Half a li")
    page.context.clear_cookies()
    if is_idle:
        expect(page.locator("#host-fault")).to_contain_text("signed out")
    field(page, "Step 2").click()
    expect(page.locator("#host-fault")).to_contain_text("no longer go on air")
    expect(page.locator("#host-fault")).to_be_in_viewport()
    assert axe_violations(page) == []
    slider(page, "tempo").fill("77")
    sign_in(page)
    button(page, "Take over").click()
    after = aired(page, network, lambda patch: patch.get("tempo") == 77)
    assert {"at": 1} in tracks(after)["bass"]["steps"]
    expect(field(page, "A line for listeners")).to_have_value("Half a li")


def test_with_no_socket_every_press_takes_effect(hosting, network):
    page = hosting(script=NO_SOCKET)
    # Each poll is answered from before the presses, as one from a cache or a slow network is.
    old = eventually(lambda: (state := network.http.get("/studio/air").json())["live"] and state)
    page.route("**/studio/air", lambda route: route.fulfill(json=old))
    for press in range(14):
        slider(page, "tempo").press("ArrowUp")
        if press in (4, 9):
            aired(page, network, lambda patch, now=113 + press: patch.get("tempo") == now)
            with page.expect_request_finished(lambda request: request.url.endswith("/air")):
                pass
    expect(slider(page, "tempo")).to_have_value("126")
    aired(page, network, lambda patch: patch.get("tempo") == 126)
    with socket_to(network):
        expect(page.locator("#listeners")).to_have_text("1 listener")


@pytest.mark.parametrize("gap", [0, 1], ids=["before the answer", "after it"])
def test_a_double_click_airs_once(visit, network, gap):
    def twice(target, answered):
        target.hover()
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            if gap or count == 2:
                answered()
        expect(button(page, "Go off air")).to_be_enabled()

    visit.expect_error("429")
    page, start = signed_in_page(visit, network), desk(network)["revision"]
    twice(button(page, "Go on air"), lambda: expect(button(page, "Go off air")).to_be_enabled())
    field(page, "A line for listeners").fill("Hello.")
    twice(button(page, "Say"), lambda: expect(field(page, "A line for listeners")).to_be_empty())
    page.click("#revisions summary")
    twice(
        field(page, f"Go back to revision {start}"),
        lambda: expect(field(page, f"Go back to revision {start + 3}")).to_be_enabled(),
    )
    assert (desk(network)["revision"], desk(network)["live"]) == (start + 3, True)


def test_a_second_tap_that_comes_after_the_answer_does_not_go_off_air(visit, network):
    page = signed_in_page(visit, network)
    expect(button(page, "Go on air")).to_be_visible()
    page.clock.install()
    page.clock.pause_at(datetime.now(UTC) + timedelta(minutes=1))
    # Neither is counted as the half of a double click.
    button(page, "Go on air").dispatch_event("click")
    button(page, "Go off air").dispatch_event("click")
    page.clock.resume()
    expect(button(page, "Go off air")).to_be_enabled()
    assert desk(network)["live"]


def test_a_line_is_said_once_and_the_next_can_be_typed_meanwhile(hosting, network):
    page, held = hosting(), []
    line = field(page, "A line for listeners")
    page.route("**/console/studio/edits", lambda route: held.append(route), times=1)
    line.fill("One\tline. ")
    line.press("Enter")
    line.press("Enter")
    line.fill("The next")
    eventually(lambda: page.wait_for_timeout(50) or held)[0].continue_()
    expect(page.locator("#said li")).to_have_text(["One line."])
    expect(line).to_have_value("The next")


def test_changes_wait_out_a_failure_and_are_aired_before_going_off(hosting, visit, network):
    visit.expect_error("ERR_FAILED")
    page = hosting()
    page.route("**/console/studio/edits", lambda route: route.abort())
    slider(page, "tempo").fill("77")
    expect(page.locator("#host-fault")).to_contain_text("have yet to go on air")
    page.unroute("**/console/studio/edits")
    slider(page, "swing").fill("9")
    button(page, "Go off air").click()
    expect(page.locator("#lamp")).to_have_text("Off air")
    assert (patch_of(network)["tempo"], patch_of(network)["swing"]) == (77, 9)
    expect(page.locator("#host-fault")).to_be_empty()
    expect(slider(page, "tempo")).to_be_enabled()


def test_a_tab_that_is_taken_over_keeps_what_it_had_not_sent(hosting, visit, network):
    visit.expect_error("ERR_FAILED")
    page = hosting()
    page.route("**/console/studio/edits", lambda route: route.abort())
    slider(page, "tempo").fill("77")
    other = page.context.new_page()
    other.goto(page.url)
    button(other, "Take over").click()
    expect(page.locator("#host-fault")).to_contain_text("from elsewhere")
    assert patch_in(copied(page))["tempo"] == 77


def test_back_leaves_the_broadcast_in_words_and_forward_hosts_again(visit, network):
    visit.expect_error("429")
    page = signed_in_page(visit, network)
    page.goto(page.url + link_to({"name": "Mine"}))
    expect(field(page, "name")).to_have_value("Mine")
    button(page, "Go on air").click()
    expect(button(page, "Go off air")).to_be_enabled()
    page.go_back()
    expect(page.locator("#host-fault")).to_contain_text("not the one on air")
    page.go_forward()
    expect(button(page, "Go off air")).to_be_visible()
    expect(page.locator("#host-fault")).to_be_empty()


def test_a_patch_too_large_to_air_is_refused_in_words_and_kept(visit, network):
    visit.expect_error("400|413|429")
    page = signed_in_page(visit, network)
    page.goto(page.url + link_to(largest()))
    expect(page.locator(".row:visible")).to_have_count(12)
    button(page, "Go on air").click()
    expect(page.locator("#host-fault")).to_contain_text("Use fewer steps")
    expect(page.locator(".row:visible")).to_have_count(12)
