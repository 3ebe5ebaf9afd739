"""The studio's editor keeps what a visitor made, and its link holds what the screen shows."""

import pytest
from playwright.sync_api import expect

from datspace_contract.studio.patch import MAX_TRACKS, Patch
from datspace_contract.studio.presets import PRESETS
from support.browser import DESK, PHONE, axe_violations, scrolls_sideways, until
from support.patches import link_to, one_track, patch_in
from support.studio_page import CLIPBOARD, button, copied, field, slider

pytestmark = pytest.mark.slow

STEPS = [{"at": 1, "note": 3}, {"at": 9, "velocity": 40}, {"at": 15, "note": -2}]
STEPPED = one_track(steps=STEPS, knobs={"metal": 77})
EUCLIDEAN = one_track(euclid={"hits": 11, "rotate": 2, "notes": [0, 4]})


@pytest.fixture
def opened(visit, network):
    def open(patch=None, **options):
        page = visit(
            network.band("studio") + (link_to(patch) if patch else ""), **CLIPBOARD, **options
        )
        if patch and patch["tracks"][0]["id"] == "a":
            button(page, "a").click()
        return page

    return open


def test_the_copied_link_holds_what_was_just_typed(opened):
    page = opened(viewport=PHONE, has_touch=True)
    assert patch_in(copied(page)) == Patch(**PRESETS["house"]).brief()
    field(page, "name").fill("Mine")
    assert patch_in(copied(page))["name"] == "Mine"
    field(page, "chords").fill("0 3")
    # As in Safari, where a button takes no focus, so that the field is never left.
    page.evaluate("navigator.clipboard.writeText('')")
    page.locator("#share").dispatch_event("click")
    assert patch_in(until(page, "navigator.clipboard.readText()"))["chords"] == [0, 3]
    slider(page, "swing").press("End")
    expect(page.locator("#shared")).to_be_empty()


def test_typing_outlasts_a_reload(opened):
    page = opened()
    field(page, "name").fill("Half a na")
    page.wait_for_url("**/#patch=*")
    page.reload()
    expect(field(page, "name")).to_have_value("Half a na")


@pytest.mark.parametrize("patch", [STEPPED, EUCLIDEAN], ids=["steps", "euclid"])
def test_a_loop_that_is_dragged_down_and_back_keeps_its_pattern(opened, patch):
    page = opened(patch)
    page.locator("[aria-label=loop] + svg").hover()
    box = page.locator("[aria-label=loop] + svg").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    page.mouse.move(x - 60, y, steps=6)
    expect(slider(page, "loop")).to_have_value("1")
    page.mouse.move(x, y, steps=6)
    page.mouse.up()
    assert patch_in(copied(page)) == patch


@pytest.mark.parametrize(
    ("patch", "menu", "away", "back"),
    [
        (STEPPED, "pattern", "euclid", "steps"),
        (EUCLIDEAN, "pattern", "steps", "euclid"),
        (STEPPED, "voice", "kick", "fm"),
    ],
)
def test_a_menu_that_is_switched_and_back_keeps_the_track(opened, patch, menu, away, back):
    page = opened(patch)
    field(page, menu).select_option(away)
    assert patch_in(copied(page)) != patch
    field(page, menu).select_option(back)
    assert patch_in(copied(page)) == patch


def test_steps_come_back_beside_later_ones_but_not_into_another_patch(opened):
    page = opened(one_track(id="kick", voice="kick", loop=18, steps=[{"at": 17}]))
    button(page, "kick").click()
    slider(page, "loop").fill("4")
    field(page, "Step 2").click()
    slider(page, "loop").fill("18")
    assert patch_in(copied(page))["tracks"][0]["steps"] == [{"at": 1}, {"at": 17}]
    slider(page, "loop").fill("4")
    page.select_option("#preset", "house")
    field(page, "pattern").select_option("steps")
    slider(page, "loop").fill("18")
    assert [step["at"] for step in patch_in(copied(page))["tracks"][0]["steps"]] == [0, 4, 8, 12]


def test_a_link_with_a_new_tempo_opens_on_the_same_bar(opened, visit):
    page = opened()
    slider(page, "tempo").fill("60")
    other = visit(copied(page))
    expect(other.locator("#bpm")).to_have_text("60")
    first, between, last = (int(each.text_content("#bar")) for each in (page, other, page))
    assert first - 1 <= between <= last + 1


@pytest.mark.parametrize("start", ["99999999999999", "1e3", "-"])
def test_a_link_with_a_start_that_cannot_be_counts_from_1973(opened, visit, network, start):
    plain = opened(STEPPED)
    page = visit(network.band("studio") + link_to(STEPPED).replace("&", f"&from={start}&"))
    expect(button(page, "a")).to_be_visible()
    first, between, last = (int(each.text_content("#bar")) for each in (plain, page, plain))
    assert first - 1 <= between <= last + 1


def test_add_stops_at_the_last_track(opened):
    page = opened({"tracks": [{"id": f"t{n}", "voice": "tom"} for n in range(MAX_TRACKS - 1)]})
    expect(button(page, "t0")).to_be_visible()
    button(page, "Add").click()
    expect(button(page, "Add")).to_be_disabled()
    expect(page.get_by_text("A patch holds 12 tracks. Remove one to add another.")).to_be_visible()
    button(page, "Remove this track").click()
    expect(button(page, "Add")).to_be_enabled()


def test_a_long_name_stops_at_its_limit(opened):
    page = opened()
    field(page, "name").clear()
    field(page, "name").press_sequentially("0123456789" * 5)
    assert patch_in(copied(page))["name"] == "0123456789" * 4


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "the chords need at least one number"),
        ("1 2 9", "one of the chords is not a whole number from -7 to 7"),
        ("1 " * 17, "there can be at most 16 chords"),
    ],
)
def test_chords_that_do_not_fit_stay_to_be_mended_and_change_nothing(opened, text, words):
    page = opened(STEPPED | {"chords": [3, 4]}, viewport=PHONE)
    chords = field(page, "chords")
    chords.press("End")
    for _ in "3 4":
        chords.press("Backspace")
    chords.press_sequentially(text)
    assert patch_in(copied(page))["chords"] == [3, 4]
    expect(page.locator("#refusal")).to_have_text(f"Not changed: {words}.")
    expect(page.locator("#refusal")).to_be_in_viewport()
    expect(chords).to_have_value(text)
    expect(chords).to_have_attribute("aria-invalid", "true")
    chords.fill("5")
    assert patch_in(copied(page))["chords"] == [5]
    expect(page.locator("#refusal")).to_be_empty()


def test_the_menu_names_a_preset_only_while_that_is_the_patch(opened):
    page = opened()
    page.select_option("#preset", "dub")
    expect(page.locator("#preset")).to_have_value("dub")
    slider(page, "swing").press("End")
    expect(page.locator("#preset")).to_have_value("")
    button(page, "Undo").click()
    button(page, "Undo").click()
    expect(page.locator("#preset")).to_have_value("house")


def test_a_double_click_adds_or_removes_one_track_and_does_nothing_else(opened):
    page = opened(STEPPED)
    button(page, "Add").dblclick()
    assert len(patch_in(copied(page))["tracks"]) == 2
    button(page, "Remove this track").dblclick()
    assert patch_in(copied(page)) == STEPPED


@pytest.mark.parametrize("viewport", [PHONE, DESK], ids=["phone", "desk"])
def test_play_and_undo_are_in_reach_of_the_grid(opened, viewport):
    page = opened(viewport=viewport)
    button(page, "mist").click()
    field(page, "Step 2").click()
    page.evaluate("document.querySelector('#grid').scrollIntoView()")
    for name in ("Play", "Undo", "Redo"):
        expect(button(page, name)).to_be_in_viewport(ratio=0.9)
    on_top = """(target) => {
      const { x, y, width, height } = target.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) === target;
    }"""
    assert all(page.locator(each).evaluate(on_top) for each in ("#play", "#undo", "#grid .chosen"))
    assert axe_violations(page) == [] and not scrolls_sideways(page)
