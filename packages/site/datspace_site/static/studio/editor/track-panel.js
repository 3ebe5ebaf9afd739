// The open track's controls: its voice, its pattern, its chosen step and its mix.

import { $, show } from "../../frame.js";
import { TRACK, VOICES } from "../patch.js";
import { Aside, patternOf } from "./aside.js";
import { field, knob, menu, numbersIn } from "./controls.js";
import { Grid, stepsOf } from "./grid.js";

/**
 * @typedef {import("../patch.js").Track} Track
 * @typedef {import("./aside.js").Whole} Whole
 * @typedef {Record<string, unknown>} Values
 * @typedef {import("./controls.js").Control} Control
 */

const LENGTHS = [0.2, 0.5, 0.8, 1, 1.5, 2, 2.5, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
const { steps: STEPS_SCHEMA, euclid: EUCLID } = TRACK.properties;

/** @type {(schema: any, name: string) => {label: string, minimum: number, maximum: number}} */
function described(schema, name) {
  const { minimum, maximum, description } = schema.properties[name];
  return Object.assign({ label: name, minimum, maximum }, { hint: description });
}

export class TrackPanel {
  /** The open track's id, or "". */
  id = "";
  #stage;
  #aside = new Aside();
  #grid = new Grid((control, steps) => this.#set(control, { steps, euclid: undefined }));
  /** @type {Map<string, Control[]>} By the selector of their box. */
  #boxes = new Map();
  #voice = "";

  /** @param {import("../stage.js").Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    this.#fill("#track-fields", this.#fields());
    this.#fill("#step-knobs", this.#stepKnobs());
    const euclid = /** @type {const} */ (["hits", "rotate", "sway"]);
    this.#fill(
      "#euclid-knobs",
      euclid.map((name) => knob(this.#ofEuclid(name))),
    );
    this.#fill("#pattern-knobs", this.#patternKnobs());
    const mix = /** @type {const} */ (["level", "pan", "echo", "reverb"]);
    this.#fill(
      "#mix-knobs",
      mix.map((name) => knob({ ...this.#bound(name), isMix: true })),
    );
    $("#remove").addEventListener("click", this.#remove);
    this.#grid.addEventListener("choose", () => this.draw());
  }

  /** @param {string} id */
  open(id) {
    this.id = id;
    this.#grid.chosen = -1;
  }

  draw() {
    const { isListening } = this.#stage;
    $("#track").hidden = !this.#isOpen;
    if (!this.#isOpen) return;
    if (this.#voice !== this.#track.voice) {
      this.#voice = this.#track.voice;
      show($("#about"), VOICES[this.#voice].about);
      this.#fill("#voice-knobs", this.#voiceKnobs());
    }
    for (const control of [...this.#boxes.values()].flat()) control.draw(isListening);
    this.#grid.draw(this.#track, isListening);
    $("#remove").hidden = $("#grid-help").hidden = isListening;
  }

  /** @param {number} count */
  showStep(count) {
    if (this.#isOpen) this.#grid.showPlace(count % this.#track.loop);
  }

  get #isOpen() {
    return Boolean(this.#track);
  }

  get #track() {
    return /** @type {Track} */ (this.#stage.patch.tracks.find(({ id }) => id === this.id));
  }

  /** @param {...import("../patch.js").Voice["kind"]} kinds */
  #isOf(...kinds) {
    return kinds.includes(VOICES[this.#track.voice].kind);
  }

  /** @type {(box: string, controls: Control[]) => void} */
  #fill(box, controls) {
    this.#boxes.set(box, controls);
    $(box).replaceChildren(...controls.map(({ root }) => root));
  }

  /** @type {(control: string, values: Values | ((whole: Whole) => object)) => void} */
  #set(control, values) {
    if (!this.#isOpen) return;
    const [{ id }, whole] = [this, this.#aside.wholeOf(this.#track)];
    const given = typeof values === "function" ? values(whole) : values;
    this.#stage.change(`${id} ${control}`, (patch) => {
      patch.tracks = patch.tracks.map((track) =>
        track.id === id ? { ...track, ...given } : track,
      );
    });
    this.#aside.keep(this.#track, whole);
  }

  /**
   * @param {keyof Track} name
   * @param {() => boolean} isShown
   */
  #bound(name, isShown = () => true) {
    const get = () => (isShown() ? this.#track[name] : undefined);
    /** @param {unknown} value */
    const set = (value) => this.#set(name, { [name]: value });
    return { ...described(TRACK, name), get, set };
  }

  /** @param {keyof import("../patch.js").Euclid} name */
  #ofEuclid(name) {
    /** @param {any} given */
    const set = (given) => {
      if (!this.#track?.euclid) return;
      const value = name === "hits" ? Math.min(given, this.#track.loop) : given;
      this.#set(name, { euclid: { ...this.#track.euclid, [name]: value } });
    };
    return { ...described(EUCLID, name), get: () => this.#track.euclid?.[name], set };
  }

  #fields() {
    const isPitched = () => this.#isOpen && !this.#isOf("drum");
    /** @type {(kind: string, whole: Whole) => object} With none put aside, it is made from the other. */
    const pattern = (kind, whole) => {
      const steps = whole.steps.length ? whole.steps : stepsOf(this.#track);
      return patternOf({ ...whole, steps }, this.#track.loop, kind === "euclid");
    };
    return [
      menu({
        ...this.#bound("voice"),
        choices: Object.keys(VOICES),
        set: (voice) => this.#set("voice", ({ knobs }) => ({ voice, knobs: knobs[voice] ?? {} })),
      }),
      menu({
        label: "pattern",
        choices: ["steps", "euclid"],
        get: () => (this.#track.euclid ? "euclid" : "steps"),
        set: (kind) => this.#set("pattern", (whole) => pattern(kind, whole)),
      }),
      menu({
        label: "on chords",
        choices: ["yes", "no"],
        get: () => {
          if (!isPitched()) return undefined;
          return this.#track.follow ? "yes" : "no";
        },
        set: (choice) => this.#set("follow", { follow: choice === "yes" }),
      }),
      field({
        ...this.#ofEuclid("notes"),
        get: () => (isPitched() ? this.#track.euclid?.notes.join(" ") : undefined),
        set: (text) => this.#ofEuclid("notes").set(numbersIn(text)),
      }),
    ];
  }

  #patternKnobs() {
    const [isPitched, hasNotes] = [() => !this.#isOf("drum"), () => this.#isOf("note", "mono")];
    /** @param {number} loop */
    const setLoop = (loop) =>
      this.#set("loop", (whole) => patternOf(whole, loop, Boolean(this.#track.euclid)));
    return [
      knob({ ...this.#bound("loop"), set: setLoop }),
      knob(this.#bound("chance")),
      knob({ ...this.#bound("length", hasNotes), stops: LENGTHS }),
      knob(this.#bound("octave", isPitched)),
      knob(this.#bound("stack", () => VOICES[this.#track.voice].polyphony > 1 && hasNotes())),
      knob(this.#bound("wander", isPitched)),
    ];
  }

  #stepKnobs() {
    /** @type {(name: "note" | "velocity" | "chance" | "length", isShown: () => boolean) => any} */
    const bound = (name, isShown) => ({
      ...described(STEPS_SCHEMA.items, name),
      get: () => {
        const step = this.#track.steps.find(({ at }) => at === this.#grid.chosen);
        return step && isShown() ? (step[name] ?? 0) : undefined;
      },
      set: (/** @type {number} */ given) => {
        this.#grid.alter(name, name === "length" && !given ? undefined : given);
      },
    });
    return [
      knob(bound("note", () => !this.#isOf("drum"))),
      knob(bound("velocity", () => !this.#isOf("held"))),
      knob(bound("chance", () => true)),
      knob({ ...bound("length", () => this.#isOf("note", "mono")), stops: [0, ...LENGTHS] }),
    ];
  }

  #voiceKnobs() {
    return VOICES[this.#voice].knobs.map(({ name, hint, start }) =>
      knob({
        label: name,
        hint,
        isMix: true,
        get: () => this.#track.knobs[name] ?? start,
        set: (value) =>
          this.#set(`knob ${name}`, { knobs: { ...this.#track.knobs, [name]: value } }),
      }),
    );
  }

  #remove = () => {
    const { id } = this;
    this.#stage.change(`${id} removed`, (patch) => {
      patch.tracks = patch.tracks.filter((track) => track.id !== id);
    });
    $("#new-voice").focus();
  };
}
