// The editor: the controls of the whole patch, and a row for each track.

import { STEPS } from "../../fm/patterns.js";
import { $, data, element, show } from "../../frame.js";
import { stepAt } from "../notes.js";
import { checked, isSame, oneLine, PATCH, VOICES } from "../patch.js";
import { field, knob, menu, numbersIn, refuse, tried } from "./controls.js";
import { TrackPanel } from "./track-panel.js";

/** @typedef {import("../patch.js").Patch} Patch */

const MOST_TRACKS = PATCH.properties.tracks.maxItems;
const PRESETS = new Map(
  Object.entries({ ...data.presets, empty: {} }).map(([name, patch]) => [name, checked(patch)]),
);

export class Editor {
  #stage;
  #panel;
  #rows = Array.from({ length: MOST_TRACKS }, (_, at) => this.#row(at));
  /** @type {import("./controls.js").Control[]} */
  #controls = [];
  #count = -1;

  /** @param {import("../stage.js").Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    this.#panel = new TrackPanel(stage);
    $("#tracks").append(...this.#rows);
    const fields = [
      field({
        ...this.#bound("name"),
        set: (text) => this.#bound("name").set(oneLine(text)),
        maxLength: PATCH.properties.name.maxLength,
      }),
      menu({ ...this.#bound("root"), choices: PATCH.properties.root.enum }),
      menu({ ...this.#bound("scale"), choices: PATCH.properties.scale.enum, isWide: true }),
      field({
        ...this.#bound("chords"),
        get: () => stage.patch.chords.join(" "),
        set: (text) => this.#bound("chords").set(numbersIn(text)),
      }),
    ];
    const knobs = [
      knob(this.#bound("tempo")),
      knob(this.#bound("swing")),
      knob({ ...this.#bound("space"), isMix: true }),
      knob({ ...this.#bound("brightness"), isMix: true }),
    ];
    $("#patch-fields").append(...fields.map(({ root }) => root));
    $("#patch-knobs").append(...knobs.map(({ root }) => root));
    this.#controls = [...fields, ...knobs];
    $("#preset").addEventListener("change", this.#load);
    $("#add").addEventListener("click", this.#add);
    $("#undo").addEventListener("click", () => this.#try(() => stage.undo()));
    $("#redo").addEventListener("click", () => this.#try(() => stage.redo()));
    stage.addEventListener("edit", () => refuse(""));
    addEventListener("keydown", this.#shortcut);
  }

  draw() {
    const { patch, isListening, undos, redos } = this.#stage;
    for (const control of this.#controls) control.draw(isListening);
    $("#library").hidden = $("#adding").hidden = $("#history").hidden = isListening;
    const [preset = ""] = [...PRESETS].find(([, known]) => isSame(known, patch)) ?? [];
    if ($("#preset").value !== preset) $("#preset").value = preset;
    const isFull = patch.tracks.length === MOST_TRACKS;
    $("#add").ariaDisabled = isFull;
    $("#full").hidden = !isFull;
    $("#undo").ariaDisabled = !undos.length;
    $("#redo").ariaDisabled = !redos.length;
    this.#rows.forEach((row, at) => {
      const track = patch.tracks[at];
      row.hidden = !track;
      if (!track) return;
      const isOpen = track.id === this.#panel.id;
      show($(".open span", row), track.id);
      $(".open", row).ariaExpanded = isOpen;
      $(".lane", row).classList.toggle("held", VOICES[track.voice].kind === "held");
      Object.assign($(".mute", row), { ariaPressed: track.mute, ariaLabel: `Mute ${track.id}` });
      if (isOpen && row.nextElementSibling !== $("#track")) row.after($("#track"));
    });
    this.#panel.draw();
    this.showStep(this.#count);
  }

  /** @param {number} count Of the step that sounds, or -1. */
  showStep(count) {
    this.#count = count;
    const first = Math.max(0, count - (count % STEPS));
    this.#stage.patch.tracks.forEach((track, at) => {
      [...$(".lane", this.#rows[at]).children].forEach(({ classList }, step) => {
        classList.toggle("lit", Boolean(stepAt(track, first + step)));
        classList.toggle("now", first + step === count);
      });
    });
    this.#panel.showStep(count);
  }

  /** @param {() => void} edit One that the patch may not take. */
  #try(edit) {
    refuse(tried(edit));
    this.draw();
  }

  /** @param {keyof Patch} name */
  #bound(name) {
    const { minimum, maximum, description: hint } = PATCH.properties[name];
    /** @param {unknown} value */
    const set = (value) =>
      this.#stage.change(name, (patch) => Object.assign(patch, { [name]: value }));
    return { label: name, minimum, maximum, hint, get: () => this.#stage.patch[name], set };
  }

  /** @param {number} at */
  #row(at) {
    const cells = Array.from({ length: STEPS }, () => element("i"));
    const lane = element("b", { className: "lane" }, ...cells);
    const open = element("button", { type: "button", className: "open" }, element("span"), lane);
    const mute = element("button", { type: "button", className: "mute repeats" }, "Mute");
    open.addEventListener("click", () => {
      const { id } = this.#stage.patch.tracks[at];
      this.#panel.open(id === this.#panel.id ? "" : id);
      this.draw();
      open.scrollIntoView({ block: "nearest" });
    });
    mute.addEventListener("click", () => {
      const { id, mute } = this.#stage.patch.tracks[at];
      this.#stage.change(`${id} mute`, ({ tracks }) => {
        for (const track of tracks) if (track.id === id) track.mute = !mute;
      });
    });
    return element("div", { className: "row" }, open, mute);
  }

  #load = () => {
    const preset = PRESETS.get($("#preset").value);
    this.#try(() => this.#stage.change("preset", (patch) => Object.assign(patch, preset)));
  };

  #add = () => {
    const [voice, ids] = [$("#new-voice").value, this.#stage.patch.tracks.map(({ id }) => id)];
    if (ids.length === MOST_TRACKS) return;
    let id = voice;
    for (let number = 2; ids.includes(id); number++) id = `${voice}-${number}`;
    const steps = VOICES[voice].kind === "held" ? [] : [{ at: 0 }];
    const [added] = checked({ tracks: [{ id, voice, steps }] }).tracks;
    this.#try(() => {
      this.#stage.change(`${id} added`, ({ tracks }) => tracks.push(added));
      this.#panel.open(id);
    });
    if (this.#panel.id === id) $('.open[aria-expanded="true"]')?.focus();
  };

  /** @param {KeyboardEvent} event */
  #shortcut = (event) => {
    const isText = event.target instanceof HTMLInputElement && event.target.type === "text";
    const key = event.key?.toLowerCase();
    if (isText || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    event.preventDefault();
    if (!this.#stage.isListening) $(key === "y" || event.shiftKey ? "#redo" : "#undo").click();
  };
}
