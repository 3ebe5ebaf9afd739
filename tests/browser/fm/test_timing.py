"""The network's clock: alone, on simulated time, and then as real pages schedule notes by it."""

import time
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from support.browser import DESK, until
from support.listening import page_with_modules, press_play, reply_for, watching

# A clock on a device that is 90 s fast. `legs` are the next requests' [out, back] times in ms, or
# null for one that fails. `run` reads the clock each second, and gives its error at the end.
WORLD = """() => {
  const world = { time: 1e12, awake: 0, deviceError: 90000, rate: 1, legs: [], asked: 0 };
  const pass = (ms) => ((world.time += ms), (world.awake += ms * world.rate));
  performance.now = () => world.awake;
  Date.now = () => Math.round(world.time + world.deviceError);
  const clock = new modules.NetworkClock(async () => {
    world.asked++;
    await null;
    const legs = world.legs.length ? world.legs.shift() : [5, 5];
    if (!legs) throw new Error("offline");
    pass(legs[0]);
    const time = Math.round(world.time);
    pass(legs[1]);
    return time;
  });
  window.run = async ([seconds, changes]) => {
    Object.assign(world, changes);
    world.time += changes.sleep ?? 0;
    for (let second = 0; second < seconds; second++) {
      pass(1000);
      clock.now();
      for (let turn = 0; turn < 50; turn++) await null;
    }
    return { error: clock.now() - world.time, asked: world.asked };
  };
}"""


@pytest.fixture(scope="module")
def modules(browser):
    return page_with_modules(browser, "modules", ["network-clock.js"])


@pytest.fixture
def run(modules):
    modules.evaluate(WORLD)
    return lambda seconds, **changes: modules.evaluate("(step) => run(step)", [seconds, changes])


@pytest.mark.parametrize(
    "legs",
    [
        [[6000, 5]],
        [[5, 5]] * 4 + [[5, 2900]],
        [[400, 5], [5, 400], [300, 40], [90, 700], [200, 50]],
        [[300, 300]] * 5,
    ],
)
def test_slow_samples_do_not_set_the_clock(run, legs):
    assert abs(run(1, legs=legs)["error"]) < 2


def test_a_wholly_slow_round_is_soon_repeated_and_never_spoils_a_good_one(run):
    assert abs(run(4, legs=[[2000, 5]] * 5)["error"]) < 2
    assert abs(run(181, legs=[[2000, 5]] * 5)["error"]) < 16


def test_setting_the_devices_clock_changes_nothing_even_offline(run):
    run(1)
    assert abs(run(5, deviceError=-54_000, legs=[None] * 9)["error"]) < 2


def test_the_clock_is_measured_again_after_sleep(run):
    run(1)
    assert abs(run(4, sleep=600_000, legs=[None])["error"]) < 2


def test_without_a_server_it_follows_the_device_and_asks_ever_less(run):
    assert run(600, legs=[None] * 99) == {"error": 90_000, "asked": 7}
    assert run(1, deviceError=0)["error"] == 0


def test_a_drifting_crystal_is_followed_for_an_hour_with_few_requests(run):
    hour = [run(60, rate=1.00004) for _ in range(60)]
    assert max(abs(minute["error"]) for minute in hour) < 10 and hour[-1]["asked"] <= 105


@pytest.mark.slow
def test_kicks_fall_on_the_true_beat_despite_a_late_reply_and_a_wrong_clock(visit, network):
    """At this tempo a kick falls on each beat, and neither error is a whole number of beats."""
    page, held = visit(script=watching("ds_kick", -7300)), []
    page.route("**/decide", lambda route: held.append(route))
    with page.expect_request("**/decide"):
        page.goto(network.band("fm") + "#q001a")
    expect(page.locator("#hurry")).to_be_visible()
    # A reply that was six seconds on its way back.
    sent_at = round(time.time() * 1000) - 6000
    held[0].fulfill(json=reply_for("fold", bpm=135) | {"serverTime": sent_at})
    expect(page.locator("#station")).to_be_visible()
    press_play(page)

    beats = "((notes.at(-1) - Date.UTC(1973, 0, 1)) / (60000 / 135))"
    on_the_beat = f"Math.abs({beats} - Math.round({beats})) * (60000 / 135) < 15"
    in_the_bar = f"Math.abs(document.querySelector('#bar').textContent - {beats} / 4) < 2"
    until(page, f"{on_the_beat} && {in_the_bar}", 60)
    page.evaluate("deviceError += 54200; notes.length = 0")
    until(page, f"notes.length > 1 && {on_the_beat} && {in_the_bar}", 60)


@pytest.mark.slow
def test_turning_the_tempo_never_doubles_a_kick(visit, network):
    url = network.band("studio") + "#tempo=110"
    page = visit(url, script=watching("ds_kick"), viewport=DESK)
    press_play(page)
    box = page.locator("[aria-label=tempo] + svg").bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 20)
    page.mouse.down()
    turns = 0
    while page.evaluate("notes.length") < 6:
        turns += 1
        page.mouse.move(box["x"] + 20, box["y"] + 20 - 2 * (turns % 35))
        page.wait_for_timeout(30)
    fastest_beat = 60_000 / 180
    assert min(b - a for a, b in pairwise(page.evaluate("notes"))) > 0.85 * fastest_beat
