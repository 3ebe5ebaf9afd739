// What the page knows of the broadcast. News comes by socket, by polling, and in the answers to the
// owner's requests, so it can come twice or out of order.

import { checked } from "../patch.js";
import { cueAt } from "../timeline.js";

/**
 * @typedef {import("../timeline.js").Cue} Cue
 * @typedef {{at: number, text: string}} Line
 * @typedef {{type: string, live: boolean, since?: string, cues: Cue[], said: Line[]}} News
 */

const SHOWN_LINES = 8;
// A cue is kept for this long after the next has landed, in case the clock is set back.
const LINGER_MS = 1000;
// No reply is this slow. News that goes back later still is of a store that was restored.
const LATEST_MS = 15000;

/** @param {Cue | undefined} cue */
const revisionOf = (cue) => cue?.revision ?? 0;

export class Air {
  live = false;
  /** When it began or, off air, when it ended. Empty if there has never been one. */
  since = "";
  /** @type {Cue[]} The one that sounds, and those to come. */
  cues = [];
  /** @type {Line[]} */
  said = [];
  hasSocket = false;
  #heardAt = -Infinity;

  get newest() {
    return this.cues[this.cues.length - 1];
  }

  get revision() {
    return revisionOf(this.newest);
  }

  /** @type {(news: News, now: number) => void} Throws a BadPatch for a later release's patch. */
  hear({ type, live, since = "", cues, said }, now) {
    const given = cues.map((cue) => ({ ...cue, patch: checked(cue.patch) }));
    const ahead = cues.length ? revisionOf(cues.at(-1)) - this.revision : 0;
    // Going on air makes a revision, so of two with the same one, "off air" is the later.
    const isBehind = ahead < 0 || (ahead === 0 && live && !this.live);
    if (!isBehind || now - this.#heardAt > LATEST_MS) {
      [this.live, this.since, this.#heardAt] = [live, since, now];
      if (type === "state" || isBehind) this.cues = [];
    }
    for (const cue of given) this.#add(cue, now);
    // Or the last broadcast's patch would sound until this one's first bar.
    const opened = this.live ? Date.parse(this.since) : -Infinity;
    this.cues = this.cues.filter((cue) => cue.at >= opened || cue === this.newest);
    this.said = [...(type === "state" ? [] : this.said), ...said].slice(-SHOWN_LINES);
  }

  /** @type {(cue: Cue, now: number) => void} It replaces any for the same bar. */
  #add(cue, now) {
    if (this.newest && revisionOf(cue) <= this.revision) return;
    const sounding = cueAt(this.cues, now - LINGER_MS);
    this.cues = [...this.cues.filter(({ at }) => sounding.at <= at && at < cue.at), cue];
  }
}
