// What this page plays and shows, and whose patch that is.
//
// own:       a patch to edit. Once the visitor has chosen it, it is in the address.
// following: the broadcast, under the visitor's own knobs and mutes.
// detached:  the same, but held as it was when they let go.
// hosting:   the broadcast, which this tab's changes go into.
//
// Off air it is always "own".

import { STEPS } from "../fm/patterns.js";
import { data } from "../frame.js";
import { Air } from "./broadcast/air.js";
import { joined, withChange, withoutChange } from "./changes.js";
import { BadPatch, checked, isSame } from "./patch.js";
import { AHEAD_MS } from "./player.js";
import { carriedOn, countAt, cueAt, cueFrom } from "./timeline.js";

/**
 * @typedef {import("./patch.js").Patch} Patch
 * @typedef {import("./timeline.js").Cue} Cue
 * @typedef {import("./changes.js").Change} Change
 */

const MOST_UNDOS = 200;
// Turns of one control that come closer together than this are undone as one.
const GESTURE_MS = 1000;
const FIRST = cueFrom(checked(data.presets.house));

/**
 * Sends "change" when there is something to draw, "edit" when the visitor has changed or chosen the
 * patch, "release" when they have given up their own, and "clash" when a host's change is dropped.
 */
export class Stage extends EventTarget {
  /** @type {"own" | "following" | "detached" | "hosting"} */
  mode = "own";
  /** What the player reads. */
  cues = [FIRST];
  air = new Air();
  /** Whether the visitor opened or changed the patch. If not, the studio's newest takes its place. */
  hasChosen = false;
  /** @type {Map<string | number, Change>} A listener's by control; a host's unsent ones by batch. */
  changes = new Map();
  /** @type {Change[]} */
  undos = [];
  /** @type {Change[]} */
  redos = [];
  #clock;
  #own = FIRST;
  #draft = FIRST.patch;
  /** @type {Patch | null} */
  #prepared = null;
  #gesture = { control: "", at: 0 };
  #batch = 0;

  /** @param {import("../network-clock.js").NetworkClock} clock */
  constructor(clock) {
    super();
    this.#clock = clock;
  }

  get isListening() {
    return this.mode === "following" || this.mode === "detached";
  }

  get showsBroadcast() {
    return this.mode === "following" || this.mode === "hosting";
  }

  get hasUnsent() {
    return this.mode === "hosting" && this.changes.size > 0;
  }

  /** The one that sounds. */
  get cue() {
    return cueAt(this.cues, this.#clock.now());
  }

  /** What the editor shows: for a host, also what has yet to land. */
  get patch() {
    return this.mode === "hosting" ? this.#draft : this.cue.patch;
  }

  /** How many revisions a detached listener has let pass. */
  get missed() {
    return this.air.revision - (this.#own.revision ?? 0);
  }

  /** @param {number} time */
  placeAt(time) {
    const cue = cueAt(this.cues, time);
    const count = Math.floor(countAt(cue, time));
    const [bar, beat] = [Math.floor(count / STEPS), Math.floor((count % STEPS) / 4)];
    return { count, bar, beat, bpm: cue.patch.tempo };
  }

  /**
   * `edit` sets values in a copy. Throws a BadPatch, and then changes nothing.
   * @type {(control: string, edit: (patch: Patch) => unknown) => void}
   */
  change(control, edit) {
    const [before, copy] = [this.patch, structuredClone(this.patch)];
    edit(copy);
    const change = { before, after: checked(copy) };
    if (isSame(before, change.after)) return;
    if (!this.isListening) this.#record(control, change);
    this.#make(control, change);
  }

  /** Throws a BadPatch if later changes by others are in the way, as `redo` does. */
  undo() {
    this.#travel(this.undos, this.redos);
  }

  redo() {
    this.#travel(this.redos, this.undos);
  }

  /** @param {Cue} cue A link's. */
  open(cue) {
    [this.#own, this.undos, this.redos] = [cue, [], []];
    this.#enter("own", true);
  }

  /** Goes with the broadcast or, off air, with the studio's newest patch. */
  follow() {
    if (this.hasChosen || this.air.live) [this.undos, this.redos] = [[], []];
    this.#enter(this.air.live ? "following" : "own", false);
  }

  /** @param {Patch} [sent] What went on air. What the visitor has changed since will follow it. */
  host(sent) {
    const since = this.mode === "own" && sent && { before: sent, after: this.patch };
    this.#enter("hosting", false);
    if (since) this.#make("patch", since);
  }

  detach() {
    this.#own = cueAt(this.air.cues, this.#clock.now());
    this.mode = "detached";
    this.#refresh();
  }

  takeCopy() {
    this.#own = carriedOn(this.cue, this.patch, this.#clock.now());
    this.#enter("own", true);
    this.#tell("edit");
  }

  /** For when the broadcast ends, or is no longer this tab's. What only this page has is kept. */
  leave() {
    if (this.changes.size || this.mode === "detached") this.takeCopy();
    else this.follow();
  }

  /** @param {import("./broadcast/air.js").News} news Throws a BadPatch for a later release's patch. */
  hear(news) {
    this.air.hear(news, this.#clock.now());
    if (!this.air.live && this.mode !== "own") this.leave();
    else if (this.air.live && this.mode === "own" && !this.hasChosen)
      this.#enter("following", false);
    else this.#refresh();
  }

  /** @param {Patch | null} patch One that was made off air, which only the owner sees. */
  offer(patch) {
    this.#prepared = patch;
    this.#refresh();
  }

  /** Closes the batch of a host's changes. Call what it gives once they are on air, or refused. */
  seal() {
    const batches = [...this.changes.keys()];
    this.#batch++;
    return () => {
      for (const batch of batches) this.changes.delete(batch);
      this.#refresh();
    };
  }

  #refresh() {
    if (this.mode === "own" && !this.hasChosen) {
      const last = this.air.since ? this.air.newest : FIRST;
      this.#own = this.#prepared ? cueFrom(this.#prepared) : last;
    }
    if (this.mode === "hosting") {
      this.cues = this.air.cues;
      this.#draft = this.#changed(this.air.newest.patch);
    } else {
      const cues = this.mode === "following" ? this.air.cues : [this.#own];
      this.cues = cues.map((cue) => ({ ...cue, patch: this.#changed(cue.patch) }));
    }
    this.#tell("change");
  }

  /** @param {Patch} patch The broadcast's. A change that does not fit it is passed over. */
  #changed(patch) {
    for (const [key, change] of this.changes) {
      try {
        patch = checked(withChange(patch, change));
      } catch (failure) {
        if (!(failure instanceof BadPatch)) throw failure;
        if (this.mode === "hosting" && this.changes.delete(key)) this.#tell("clash");
      }
    }
    return patch;
  }

  /** @type {(mode: Stage["mode"], hasChosen: boolean) => void} */
  #enter(mode, hasChosen) {
    if (this.hasChosen && !hasChosen) this.#tell("release");
    [this.mode, this.hasChosen, this.#gesture.control] = [mode, hasChosen, ""];
    this.changes.clear();
    this.#refresh();
  }

  /** @type {(control: string, change: Change) => void} */
  #record(control, change) {
    const { control: last, at } = this.#gesture;
    const isGoingOn = control === last && performance.now() - at < GESTURE_MS;
    const whole = joined(isGoingOn ? this.undos.pop() : undefined, change);
    const isBack = isSame(whole.before, whole.after);
    if (!isBack) this.undos = [...this.undos, whole].slice(-MOST_UNDOS);
    this.redos = [];
    this.#gesture = { control: isBack ? "" : control, at: performance.now() };
  }

  /** @type {(from: Change[], to: Change[]) => void} */
  #travel(from, to) {
    const last = from.pop();
    if (!last) return;
    this.#gesture.control = "";
    const change = { before: this.patch, after: checked(withoutChange(this.patch, last)) };
    if (isSame(change.before, change.after)) throw new BadPatch("that has been changed since");
    to.push(change);
    this.#make("patch", change);
  }

  /** @type {(control: string, change: Change) => void} */
  #make(control, change) {
    if (this.mode === "own") {
      this.#own = carriedOn(this.#own, change.after, this.#clock.now() + AHEAD_MS);
      this.hasChosen = true;
    } else if (this.mode === "hosting") {
      this.changes.set(this.#batch, joined(this.changes.get(this.#batch), change));
    } else this.changes.set(control, change);
    this.#refresh();
    this.#tell("edit");
  }

  /** @param {string} type */
  #tell(type) {
    this.dispatchEvent(new Event(type));
  }
}
