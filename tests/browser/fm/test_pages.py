"""The fm and studio pages, as a visitor uses them. The network here has no model."""

import re

import pytest
from playwright.sync_api import expect

from datspace_fm.decision import draw
from datspace_fm.models import Answers
from support.browser import DESK, PHONE, axe_violations, scrolls_sideways, until
from support.interruptions import WATCH_SOUND, come_back, halt_sound
from support.listening import HOUSE, Listener, press_play, reply_for

# Listens at the speakers, in real time.
TAP = """
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (target, ...rest) {
  if (target instanceof AudioDestinationNode) {
    window.ear = connect.call(this, new AnalyserNode(this.context));
  }
  return connect.call(this, target, ...rest);
};
window.loudest = () => {
  const samples = new Float32Array(ear.fftSize);
  ear.getFloatTimeDomainData(samples);
  return Math.max(...samples.map(Math.abs));
};
"""
COLOURS = """() => {
  const { data } = document.querySelector("#scope").getContext("2d").getImageData(0, 0, 192, 192);
  return [...new Set(new Uint32Array(data.buffer))].map((pixel) => pixel & 0xffffff).sort();
}"""
PICTURE = "document.querySelector('#scope').toDataURL()"
BLACK, WHITE = 0, 0xFFFFFF


def drawn_for(url):
    codes = url.partition("#")[2].split(".")
    return draw(Answers(v=1, answers=[{"q": code[:4], "a": code[4]} for code in codes]))


def assert_shows_the_draw(page):
    decision = drawn_for(page.url)
    tuned = f"Tuned to {decision.system}, {decision.scale}, {decision.bpm} BPM."
    expect(page.locator("#status")).to_have_text(tuned)
    for name, share in decision.systems.items():
        expect(page.locator(f"[data-measure={name}] b")).to_have_text(f"{share:.0%}")


def pad_of(page):
    return [float(page.input_value(slider)) for slider in ("#pad-x", "#pad-y")]


def test_three_answers_by_keyboard_tune_a_station_that_a_link_replays(visit, network):
    page = visit(network.band("fm"), permissions=["clipboard-read", "clipboard-write"])
    page.focus("#question")
    asked = set()
    for number in (1, 2, 3):
        expect(page.locator("#count")).to_have_text(f"Question {number} of 3")
        expect(page.locator("#question")).to_be_focused()
        asked.add(page.text_content("#question"))
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    assert len(asked) == 3 and re.search(r"#q\d{3}a(\.q\d{3}a){2}$", page.url)
    assert_shows_the_draw(page)
    expect(page.locator("#play")).to_be_focused()
    expect(page.locator("#credit")).to_contain_text("The model is not available")
    assert set(page.locator("#answers span").all_text_contents()) == asked
    assert not [url for url in visit.requests if "/assets/engine." in url]

    page.click("#share")
    expect(page.locator("#shared")).to_have_text("Copied.")
    assert_shows_the_draw(visit(page.evaluate("navigator.clipboard.readText()")))


@pytest.mark.slow
def test_skip_add_answers_up_to_seven_and_start_over(visit, network):
    page = visit(network.band("fm"))
    page.click("#skip")
    assert page.url.endswith(HOUSE)
    for count in (4, 5, 6, 7):
        page.click("#more")
        page.click("#choices button >> nth=3")
        expect(page.locator("#answers li")).to_have_count(count)
    assert_shows_the_draw(page)
    expect(page.locator("#more")).to_be_hidden()
    page.click("#again")
    expect(page.locator("#count")).to_have_text("Question 1 of 3")
    expect(page.locator("#play")).to_be_disabled()
    assert "#" not in page.url


def test_back_and_reload_keep_every_answer(visit, network):
    page = visit(network.band("fm"))
    for number in (1, 2):
        page.dblclick("#choices button >> nth=1")
        expect(page.locator("#count")).to_have_text(f"Question {number + 1} of 3")
    third = page.text_content("#question")
    page.reload()
    expect(page.locator("#question")).to_have_text(third)
    expect(page.locator("#answers li")).to_have_count(2)
    page.dblclick("#choices button >> nth=1")
    assert_shows_the_draw(page)
    mine = page.url

    page.dblclick("#again")
    expect(page.locator("#count")).to_have_text("Question 1 of 3")
    page.go_back()
    expect(page).to_have_url(mine)
    assert_shows_the_draw(page)
    page.go_back()
    expect(page.locator("#question")).to_have_text(third)
    expect(page.locator("#station")).to_be_hidden()
    page.go_forward()
    assert_shows_the_draw(page)


@pytest.mark.slow
def test_an_answer_can_be_changed_or_removed(visit, network):
    page = visit(network.band("fm") + HOUSE, viewport=PHONE, has_touch=True)
    change, remove = (page.get_by_role("button", name=name) for name in ("Change", "Remove"))
    change.nth(1).tap()
    expect(page.locator("#question")).to_be_in_viewport()
    expect(page.locator("#choices [aria-current] b")).to_have_text("a")
    page.tap("#cancel")
    expect(page.locator("#ask")).to_be_hidden()
    change.nth(1).tap()
    page.tap("#choices button >> nth=2")
    expect(page).to_have_url(re.compile("#q007a.q008c.q009a$"))
    remove.first.tap()
    expect(page).to_have_url(re.compile("#q008c.q009a$"))
    assert_shows_the_draw(page)
    page.go_back()
    expect(remove).to_have_count(3)

    page.tap("#again")
    page.tap("#choices button >> nth=0")
    change.tap()
    chosen = page.text_content("#choices span >> nth=3")
    page.tap("#choices button >> nth=3")
    expect(page.locator("#answers b")).to_have_text([chosen])
    remove.tap()
    expect(page.locator("#count")).to_have_text("Question 1 of 3")


@pytest.mark.slow
def test_a_link_may_end_a_sentence_and_only_a_broken_one_is_called_so(visit, network):
    page = visit(network.band("fm") + "/#q999a")
    expect(page.locator("#status")).to_contain_text("names no station")
    page.click("#choices button >> nth=0")
    expect(page.locator("#status")).to_be_empty()
    for ending in (".", ")", ").", "”,", ">"):
        page.goto(f"{network.band('fm')}/{HOUSE}{ending}")
        expect(page).to_have_url(f"{network.band('fm')}/{HOUSE}")
        assert_shows_the_draw(page)
    page.goto(network.band("fm") + "/#q999a")
    expect(page.locator("#status")).to_contain_text("names no station")
    expect(page.locator("#station")).to_be_hidden()
    page.go_back()
    assert_shows_the_draw(page)

    page.goto(network.band("fm") + "/#main-content")
    expect(page).to_have_url(f"{network.band('fm')}/{HOUSE}")
    expect(page.locator("#station")).to_be_visible()


@pytest.mark.slow
def test_the_page_leaves_the_agents_host(visit, network):
    page = visit(f"{network.band('ai')}/fm{HOUSE}")
    expect(page).to_have_url(f"{network.band('fm')}/{HOUSE}")


def test_without_the_server_the_page_draws_for_itself_says_why_and_asks_again(visit, network):
    visit.expect_error("/decide")
    page = visit()
    page.route("**/decide", lambda route: route.abort())
    page.goto(network.band("fm") + HOUSE)
    expect(page.locator("#credit")).to_contain_text("could not be reached")
    for reply, said in [
        ({"status": 500}, "the server failed with error 500"),
        ({"status": 429, "headers": {"retry-after": "42"}}, "try again in 42 seconds"),
        ({"status": 404}, "refused with error 404"),
        ({"body": "<p>Sign in to this Wi-Fi"}, "held no station"),
    ]:
        page.route("**/decide", lambda route, _, reply=reply: route.fulfill(**reply))
        page.click("#retry")
        expect(page.locator("#credit")).to_contain_text(said)
        assert_shows_the_draw(page)
    page.unroute("**/decide")
    page.click("#retry")
    expect(page.locator("#credit")).to_contain_text("The model is not available")


@pytest.mark.slow
def test_the_servers_own_draw_can_be_asked_again_until_the_model_answers(visit, network):
    page, held = visit(network.band("fm") + HOUSE), []
    expect(page.locator("#credit")).to_contain_text("The model is not available")
    page.route("**/decide", lambda route: held.append(route))
    with page.expect_request("**/decide"):
        page.get_by_role("button", name="Ask again").click()
    expect(page.locator("#retry")).to_be_hidden()
    held[0].fulfill(json=reply_for("pulse"))
    expect(page.locator("#credit")).to_contain_text("Clef Flash chose this")
    expect(page.locator("#retry")).to_be_hidden()


@pytest.mark.slow
def test_a_link_is_called_copied_only_while_its_station_is_on_show(visit, network):
    page = visit(permissions=["clipboard-write"])
    page.clock.install(time=0)
    page.goto(network.band("fm") + HOUSE)
    page.clock.pause_at(3600)
    page.click("#share")
    expect(page.locator("#shared")).to_have_text("Copied.")
    page.get_by_role("button", name="Remove").first.click()
    expect(page.locator("#shared")).to_be_empty()


@pytest.mark.slow
def test_a_visitor_need_not_wait_for_a_server_that_hangs(visit, network):
    page = visit()
    page.route("**/decide", lambda route: None)
    page.goto(network.band("fm") + HOUSE)
    expect(page.locator("#status")).to_have_text("Tuning…")
    page.click("#again")
    expect(page.locator("#count")).to_have_text("Question 1 of 3")
    expect(page.locator("#hurry")).to_be_hidden()
    page.go_back()
    page.click("#hurry")
    expect(page.locator("#credit")).to_contain_text("you stopped waiting")
    assert_shows_the_draw(page)
    expect(page.locator("#play")).to_be_focused()


@pytest.mark.slow
def test_the_page_says_who_decided_and_a_lock_colours_the_beam(visit, network):
    page = visit()
    paid = {"ms": 612, "inputTokens": 1390, "costUsd": 0.00005282}
    local = {"source": "local"}
    for letter, sigma, fields, said in [
        ("a", 0.11, paid, "in 612 ms, from 1390 tokens, for $0.000053"),
        ("b", 0.12, paid | {"cached": True}, "cost nothing"),
        ("c", 0.5, local | {"reason": "rate_limited"}, "too often"),
        ("d", 1, local | {"reason": "over_budget"}, "budget"),
    ]:
        reply = reply_for("pulse", sigma=sigma) | fields
        page.route("**/decide", lambda route, _, reply=reply: route.fulfill(json=reply))
        page.goto(f"{network.band('fm')}/#q001{letter}")
        expect(page.locator("#credit")).to_contain_text(said)
        until(page, f"({COLOURS})().length === {3 if sigma < 0.12 else 2}")
        assert {BLACK, WHITE} <= set(page.evaluate(COLOURS))


@pytest.mark.slow
def test_one_engine_plays_stops_and_resumes_in_real_time(visit, network):
    page = visit(network.band("fm") + HOUSE, script=TAP + WATCH_SOUND)
    play = page.locator("#play")

    def assert_plays():
        expect(play).to_have_text("Stop")
        until(page, "loudest() > 0.1")
        assert page.evaluate("navigator.audioSession.type") == "playback"

    play.click()
    assert_plays()
    for resume in (play.click, lambda: come_back(page)):
        halt_sound(page)
        expect(play).to_have_text("Resume")
        resume()
        assert_plays()

    play.click()
    expect(play).to_have_text("Play")
    until(page, "ear.context.state === 'suspended' && navigator.audioSession.type === 'auto'")
    come_back(page)
    assert page.evaluate("navigator.audioSession.type") == "auto"
    play.click()
    assert_plays()
    # What a browser keeps of a closed engine, it keeps for each.
    assert page.evaluate("contexts.length") == 1 and len(page.workers) == 1


@pytest.mark.slow
def test_an_engine_that_stalls_or_is_missing_says_so_and_can_be_tried_again(visit, network):
    visit.expect_error("")
    page = visit()
    page.clock.install()
    page.goto(network.band("studio"))
    page.route("**/*.wasm", lambda route: None)
    with page.expect_request("**/*.wasm"):
        page.click("#play")
    page.clock.fast_forward(16_000)
    expect(page.locator("#fault")).to_contain_text("did not answer for 15 seconds")
    page.unroute("**/*.wasm")

    page.route("**/ds_kick.scsyndef", lambda route: route.fulfill(status=404))
    page.click("#play")
    expect(page.locator("#fault")).to_contain_text("refused with error 404")
    page.unroute("**/ds_kick.scsyndef")
    press_play(page)
    expect(page.locator("#fault")).to_be_empty()


@pytest.mark.slow
def test_the_pad_follows_a_mouse_a_finger_and_keys(visit, network):
    listener = Listener(visit, network.band("fm"), has_touch=True, viewport=DESK)
    page = listener.tune("bits", space=0).page
    box = page.locator("#scope").bounding_box()
    top_left = {"x": box["x"] + box["width"] * 0.25, "y": box["y"] + box["height"] * 0.05}
    neutral = listener.hear(1, settle=2).centroid

    page.mouse.move(**top_left)
    assert pad_of(page) == [-0.5, 0.9] and listener.hear(1, settle=2).centroid > 1.1 * neutral
    page.keyboard.press("Escape")
    page.mouse.move(top_left["x"] + 1, top_left["y"])
    assert pad_of(page) == [0, 0]
    page.mouse.move(0, 0)
    page.mouse.move(**top_left)
    assert pad_of(page) == [-0.5, 0.9]
    page.mouse.move(0, 0)
    assert pad_of(page) == [0, 0]

    finger = page.context.new_cdp_session(page)
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [top_left]})
    until(page, "document.querySelector('#pad-y').value === '0.9'")
    assert listener.hear(1, settle=2).centroid > 1.1 * neutral
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    until(page, "document.querySelector('#pad-y').value === '0'")
    assert listener.hear(1, settle=2).centroid == pytest.approx(neutral, rel=0.05)

    slider = page.locator("#pad-x").bounding_box()
    for kind, along in [("touchStart", 0.5), ("touchMove", 0.7), ("touchMove", 0.99)]:
        point = {"x": slider["x"] + slider["width"] * along, "y": slider["y"] + 12}
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    expect(page.locator("#pad-x")).to_have_value("1")
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("#pad-x")).to_have_value("0")
    page.tap("#pad-x", position={"x": 10, "y": 12})
    assert listener.hear(1, settle=2).centroid == pytest.approx(neutral, rel=0.05)
    assert pad_of(page) == [0, 0]

    page.focus("#pad-x")
    for key, position in [
        ("ArrowRight", [0.1, 0]),
        ("PageUp", [0.6, 0]),
        ("Tab", [0.6, 0]),
        ("PageDown", [0.6, -0.5]),
        ("Escape", [0, 0]),
        ("Home", [0, -1]),
        ("Tab", [0, 0]),
    ]:
        page.keyboard.press(key)
        assert pad_of(page) == position, key


@pytest.mark.slow
def test_a_slider_returns_when_the_mouse_lets_go(visit, network):
    page = visit(network.band("fm") + HOUSE, viewport=DESK)
    press_play(page)
    box = page.locator("#pad-x").bounding_box()
    middle = box["y"] + box["height"] / 2
    # Dragged and dropped on the slider, dropped far from it, and pressed with no drag.
    for start, end, below in [(0.5, 0.99, 0), (0.5, 0.99, -200), (0.99, 0.99, 0)]:
        page.mouse.move(box["x"] + box["width"] * start, middle)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] * end, middle, steps=3)
        page.mouse.move(box["x"] + box["width"] * 1.1, middle + below)
        assert pad_of(page) == [1, 0]
        page.mouse.up()
        assert pad_of(page) == [0, 0]
    page.keyboard.press("ArrowRight")
    assert pad_of(page) == [0.1, 0]


@pytest.mark.slow
def test_the_scope_moves_unless_motion_is_reduced(visit, network):
    moving, still = (
        visit(network.band("studio"), reduced_motion=motion)
        for motion in ("no-preference", "reduce")
    )
    for page in (moving, still):
        until(page, f"({COLOURS})().includes({WHITE})")
    first, only = moving.evaluate(PICTURE), still.evaluate(PICTURE)
    until(moving, f"{PICTURE} !== {first!r}")
    still.wait_for_timeout(200)
    assert still.evaluate(PICTURE) == only


def test_the_engine_is_served_with_its_licence_and_the_studio_points_on(visit, network):
    page = visit(network.band("studio"))

    def linked(name):
        href = page.get_by_role("link", name=name, exact=True).get_attribute("href")
        return network.http.get(href).raise_for_status().text

    assert "SuperSonic Core" in linked("notice")
    assert "END OF TERMS AND CONDITIONS" in linked("GPL 3")
    expect(page.locator(".licence")).to_contain_text("SuperSonic 0.59.0")
    expect(page.get_by_role("link", name="bellows")).to_be_visible()


@pytest.mark.parametrize(
    ("viewport", "motion"),
    [(PHONE, "reduce"), (DESK, "no-preference")],
)
@pytest.mark.slow
def test_every_state_is_accessible_and_fits(visit, network, viewport, motion):
    def check(page):
        assert axe_violations(page) == [] and not scrolls_sideways(page)

    page = visit(network.band("fm"), viewport=viewport, reduced_motion=motion)
    expect(page.locator("#question")).to_be_visible()
    check(page)
    page.click("#skip")
    press_play(page)
    page.click("#more")
    check(page)
    page.goto(network.band("studio"))
    check(page)
