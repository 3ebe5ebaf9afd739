// The open track's steps, as buttons. They are one stop for Tab, and the arrow keys move along them.

import { $, element, show } from "../../frame.js";
import { stepAt } from "../notes.js";
import { TRACK, VOICES } from "../patch.js";

/**
 * @typedef {import("../patch.js").Track} Track
 * @typedef {import("../patch.js").Step} Step
 */

const NOTE = TRACK.properties.steps.items.properties.note;

/** @type {(track: Track) => Step[]} For a Euclidean pattern, those of its first loop. */
export function stepsOf(track) {
  return Array.from({ length: track.loop }, (_, at) => stepAt(track, at) ?? []).flat();
}

/** Sends "choose" when another step is chosen. */
export class Grid extends EventTarget {
  chosen = -1;
  #buttons = Array.from({ length: TRACK.properties.loop.maximum }, (_, at) => this.#button(at));
  #save;
  /** @type {Step[]} */
  #steps = [];
  #loop = 0;
  #isPitched = false;

  /** @param {(control: string, steps: object[]) => void} save */
  constructor(save) {
    super();
    this.#save = save;
    $("#grid").append(...this.#buttons);
  }

  /** @type {(track: Track, isListening: boolean) => void} */
  draw(track, isListening) {
    [this.#steps, this.#loop] = [stepsOf(track), track.loop];
    this.#isPitched = VOICES[track.voice].kind !== "drum";
    const stop = this.chosen < track.loop ? Math.max(this.chosen, 0) : 0;
    this.#buttons.forEach((button, at) => {
      const step = this.#stepAt(at);
      const note = step && this.#isPitched ? String(step.note) : "";
      show(button, note);
      button.classList.toggle("chosen", Boolean(step) && at === this.chosen);
      Object.assign(button, {
        hidden: at >= track.loop,
        disabled: isListening,
        tabIndex: at === stop ? 0 : -1,
        ariaPressed: Boolean(step),
        ariaLabel: note ? `Step ${at + 1}, note ${note}` : `Step ${at + 1}`,
      });
    });
  }

  /** @param {number} place */
  showPlace(place) {
    for (const [at, { classList }] of this.#buttons.entries())
      classList.toggle("now", at === place);
  }

  /** @type {(name: string, value: number | undefined) => void} Sets a field of the chosen step. */
  alter(name, value) {
    const steps = this.#steps.map((s) => (s.at === this.chosen ? { ...s, [name]: value } : s));
    this.#save(`step ${this.chosen} ${name}`, steps);
  }

  /** @param {number} place */
  #stepAt(place) {
    return this.#steps.find(({ at }) => at === place);
  }

  /** @param {number} at */
  #button(at) {
    const button = element("button", { type: "button" });
    // A click from the keyboard has no count of presses, and is always on the chosen step.
    button.addEventListener("click", (/** @type {MouseEvent} */ { detail }) => {
      const isKnown = at === this.chosen || detail === 0;
      this.#choose(at);
      if (!this.#stepAt(at)) this.#save(`step ${at} on`, this.#with({ at }));
      else if (isKnown)
        this.#save(
          `step ${at} off`,
          this.#steps.filter((step) => step.at !== at),
        );
    });
    button.addEventListener("keydown", (/** @type {KeyboardEvent} */ key) => this.#key(key, at));
    return button;
  }

  /** @param {{at: number}} step */
  #with(step) {
    return [...this.#steps, step].sort((one, other) => one.at - other.at);
  }

  /** @param {number} at */
  #choose(at) {
    this.chosen = at;
    this.dispatchEvent(new Event("choose"));
  }

  /** @type {(event: KeyboardEvent, at: number) => void} */
  #key(event, at) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const last = this.#loop - 1;
    const place = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
    const [rise, step] = [{ ArrowUp: 1, ArrowDown: -1 }[event.key], this.#stepAt(at)];
    if (place !== undefined) {
      this.#choose((place + this.#loop) % this.#loop);
      this.#buttons[this.chosen].focus();
    } else if (rise && step && this.#isPitched) {
      this.#choose(at);
      this.alter("note", Math.max(NOTE.minimum, Math.min(step.note + rise, NOTE.maximum)));
    } else return;
    event.preventDefault();
  }
}
