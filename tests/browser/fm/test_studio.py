"""The studio's instrument, as a visitor builds, shares and saves a patch."""

import array
import json
import subprocess
import wave

import pytest
from playwright.sync_api import expect

from datspace_contract.studio.patch import Patch
from datspace_contract.studio.presets import PRESETS
from datspace_site.assets.hashed import STATIC
from support.browser import DESK, PHONE, axe_violations, scrolls_sideways
from support.network import ROOT
from support.patches import REFUSED, largest, link_to, patch_in
from support.release import RELEASES
from support.studio_page import CLIPBOARD, copied, slider

RELEASED = RELEASES["0.3"]
# The eight knobs' values, as the released page read them from each link.
START = {"tempo": 112, "scale": "dorian", "drums": 55, "fold": 35, "notes": 5, "metal": 30}
START |= {"mist": 40, "space": 45}
LINKS = {
    "#volume=11": {},
    "#tempo=90&scale=lydian).": {"tempo": 90, "scale": "lydian"},
    "#scale=pentatonic&drums=100&notes=13": {"scale": "pentatonic", "drums": 100, "notes": 13},
    "#scale=harmonic&drums=20&metal=61": {"scale": "harmonic", "drums": 20, "metal": 61},
    "#drums=0&notes=0&mist=100&fold=99": {"drums": 0, "notes": 0, "mist": 100, "fold": 99},
    "#drums=15&space=100&mist=0": {"drums": 15, "space": 100, "mist": 0},
    "#tempo=9999&scale=polka&drums=-4&fold=NaN": {"tempo": 150},
}
# For 40 bars, the pitch, level and tone of all that sounds: from the released score, and from ours.
BOTH_SCORES = """async ([link, knobs]) => {
  const [{ patchOf }, { cueIn }, { notesAt, heldAt }, { VOICES }] = await Promise.all([
    import("/old/fm/patch.js"), import("/new/studio/link.js"),
    import("/new/studio/notes.js"), import("/new/studio/patch.js"),
  ]);
  const [score, { patch }] = [patchOf(knobs), await cueIn(link)];
  const steps = [];
  for (let count = 8e9; count < 8e9 + 640; count++) {
    const bar = Math.floor(count / 16), held = score.parts[0].voices(bar);
    const old = [...score.parts[0].notes(bar, count % 16), ["ds_cloud", {}]];
    const ours = patch.tracks.filter(({ mute }) => !mute).flatMap((track) => {
      const { kind, synthdef } = VOICES[track.voice];
      const notes = kind === "held" ? [heldAt(patch, track, count)] : notesAt(patch, track, count);
      return notes.map((note) => [synthdef, { ...note, amp: (note.amp * track.level) / 100 }]);
    });
    const whole = old.map(([name, { play, ...note }]) => [name, { ...held[name], ...note }]);
    steps.push([Object.fromEntries(whole), Object.fromEntries(ours)]);
  }
  return JSON.stringify({ steps, tempi: [score.bpm, patch.tempo], space: patch.space });
}"""
# What the released score left to a SynthDef's defaults.
DEFAULTS = {"ds_kick": {"freq": 46, "length": 0.4}, "ds_cloud": {"spray": 0.005}}


@pytest.fixture(scope="module")
def modules(long_visit, network):
    """The studio's page, from which `/new/` has the modules as they are written."""
    page = long_visit(network.band("studio"))
    page.route("**/new/**", lambda r: r.fulfill(path=STATIC / r.request.url.partition("/new/")[2]))
    return page


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.slow
def test_a_released_link_plays_the_notes_that_it_did(modules, link):
    def released(route):
        path = f"packages/site/datspace_site/static/{route.request.url.partition('/old/')[2]}"
        source = subprocess.check_output(["git", "show", f"{RELEASED}:{path}"], cwd=ROOT)
        route.fulfill(body=source, content_type="text/javascript")

    if subprocess.run(["git", "cat-file", "-e", RELEASED], cwd=ROOT).returncode:
        pytest.skip("the released commit is not in this checkout's history")
    modules.route("**/old/**", released)
    knobs = START | LINKS[link]
    found = json.loads(modules.evaluate(BOTH_SCORES, [link, knobs]))
    assert found["tempi"] == [knobs["tempo"]] * 2 and found["space"] == knobs["space"]
    for old, ours in found["steps"]:
        assert ours == {n: pytest.approx(DEFAULTS.get(n, {}) | note) for n, note in old.items()}


def test_the_page_takes_and_refuses_the_patches_that_the_contract_does(modules):
    check = """async (patch) => {
      const { checked, brief, BadPatch } = await import("/new/studio/patch.js");
      try {
        return [checked(patch), brief(checked(patch))];
      } catch (failure) {
        if (!(failure instanceof BadPatch)) throw failure;
      }
    }"""
    assert [patch for patch, _ in REFUSED if modules.evaluate(check, patch)] == []
    for given in (*PRESETS.values(), Patch(**largest()).brief()):
        assert modules.evaluate(check, given) == [Patch(**given).plain(), Patch(**given).brief()]


def test_a_patch_is_built_by_finger_undone_and_shared(visit, network):
    page = visit(network.band("studio"), viewport=PHONE, has_touch=True, **CLIPBOARD)
    page.select_option("#preset", "empty")
    page.select_option("#new-voice", "pluck")
    page.tap("#add")
    for step in (4, 9, 9):
        page.locator("#grid button").nth(step).tap()
    page.locator("#grid button").nth(4).tap()
    dial = page.locator("#step-knobs [aria-label=note] + svg")
    dial.scroll_into_view_if_needed()
    box, finger = dial.bounding_box(), page.context.new_cdp_session(page)
    for kind, rise in [("touchStart", 0), ("touchMove", 20), ("touchMove", 32)]:
        point = {"x": box["x"] + 20, "y": box["y"] + 20 - rise}
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    steps = [{"at": 0}, {"at": 4, "note": 7}]
    built = {"tracks": [{"id": "pluck", "voice": "pluck", "steps": steps}]}
    assert patch_in(copied(page)) == built
    assert axe_violations(page) == [] and not scrolls_sideways(page)

    page.tap("#undo")
    assert patch_in(copied(page))["tracks"][0]["steps"] == [{"at": 0}, {"at": 4}]
    page.tap("#redo")
    assert patch_in(copied(page)) == built
    other = visit(page.url + ").")
    expect(other.locator(".row:visible .open")).to_have_text(["pluck"])
    expect(other.locator(".row:visible .lit")).to_have_count(2)


@pytest.mark.slow
def test_a_patch_is_built_by_keyboard_and_mouse(visit, network):
    page = visit(network.band("studio"), viewport=DESK, **CLIPBOARD)
    page.get_by_role("button", name="melody", exact=True).press("Enter")
    slider(page, "hits").fill("1")
    slider(page, "loop").press("Home")
    slider(page, "loop").press("ArrowUp")
    page.get_by_label("Step 1, note 0").focus()
    for key in ("ArrowUp", "ArrowUp", "ArrowRight", "Space", "ArrowDown"):
        page.keyboard.press(key)
    page.get_by_label("chords").first.fill(" 0, 3  −2")
    page.get_by_label("name").fill("<i>Mine</i>")
    box = page.locator("[aria-label=tempo] + svg").bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + 20, box["y"] - 12, steps=8)
    page.mouse.up()
    patch = patch_in(copied(page))
    assert (patch["name"], patch["chords"], patch["tempo"]) == ("<i>Mine</i>", [0, 3, -2], 138)
    assert patch["tracks"][3]["steps"] == [{"at": 0, "note": 2}, {"at": 1, "note": -1}]
    page.keyboard.press("Control+z")
    expect(slider(page, "tempo")).to_have_value("112")
    page.reload()
    expect(page.get_by_label("name")).to_have_value("<i>Mine</i>")


def test_what_does_not_fit_is_refused_in_words(visit, network):
    page = visit(network.band("studio"))
    page.get_by_label("chords").first.fill("0 x")
    page.keyboard.press("Enter")
    expect(page.locator("#refusal")).to_contain_text("chords is not a whole number from -7 to 7")
    page.select_option("#new-voice", "drone")
    for _ in range(3):
        page.click("#add")
    expect(page.locator("#refusal")).to_contain_text("at most 3 tracks may be a cloud or a drone")
    good = link_to(PRESETS["dub"])
    for link, cause in [
        (good[:-40], "cut short"),
        (link_to({"tempo": 9}), "tempo is not a whole number from 50 to 180"),
        (link_to({"name": " " * 10**7}), "over 64 KiB"),
    ]:
        page.goto(network.band("studio") + link)
        expect(page.locator("#refusal")).to_contain_text(cause)
    page.goto(network.band("studio") + good)
    expect(page.get_by_label("name")).to_have_value("Dub")
    expect(page.locator("#refusal")).to_be_empty()


@pytest.mark.slow
def test_some_bars_are_saved_as_wav_from_the_start_of_a_bar(visit, network):
    kick = {"id": "a", "voice": "kick", "steps": [{"at": 2}], "echo": 0, "reverb": 0}
    page = visit(network.band("studio") + link_to({"name": "A/B", "tempo": 180, "tracks": [kick]}))
    page.select_option("#bars", "1")
    with page.expect_download(timeout=60_000) as saving:
        page.click("#record")
    assert saving.value.suggested_filename == "a-b.wav"
    with wave.open(str(saving.value.path())) as file:
        assert file.getparams()[:4] == (2, 2, 48_000, 64_000)
        left = array.array("h", file.readframes(64_000))[::2]
    onset = next(at for at, sample in enumerate(left) if abs(sample) > 1000) / 48_000
    print(f"The kick is {1000 * (onset - 1 / 6):.1f} ms from its place.")
    # A busy machine's sound card falls behind, but not by a step.
    assert onset == pytest.approx(1 / 6, abs=0.08)
