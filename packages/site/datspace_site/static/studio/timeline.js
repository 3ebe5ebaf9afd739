// Cues: patches, each with the bar on which it takes over and the time at which that bar starts.
// A step's *count* is its place since bar 0. Times are the network's, in ms.

import { GENESIS_MS } from "../clock.js";
import { STEPS } from "../fm/patterns.js";

/**
 * @typedef {import("./patch.js").Patch} Patch
 * @typedef {{bar: number, at: number, patch: Patch, revision?: number}} Cue
 */

// A cue's time is rounded, so it can fall just after the step that it replaces.
const ROUNDING_MS = 2;

/** @param {Patch} patch */
export const stepMs = ({ tempo }) => 15000 / tempo;

/** @type {(patch: Patch, start?: number) => Cue} Its bars are counted from `start`, or from 1973. */
export const cueFrom = (patch, start = GENESIS_MS) => ({ bar: 0, at: start, patch });

/** @type {(cue: Cue) => number} When bar 0 would have begun, had the tempo always been this. */
export const startOf = ({ bar, at, patch }) => Math.round(at - bar * STEPS * stepMs(patch));

/** @type {(cues: Cue[], time: number) => Cue} */
export const cueAt = (cues, time) => cues.findLast(({ at }) => at <= time) ?? cues[0];

/** @type {(cue: Cue, time: number) => number} With the part of a step that has passed. */
export const countAt = (cue, time) => cue.bar * STEPS + (time - cue.at) / stepMs(cue.patch);

/**
 * The first step at or after a time.
 * @param {Cue[]} cues
 * @param {number} from
 */
export function stepFrom(cues, from) {
  const cue = cueAt(cues, from);
  const passed = Math.ceil((from - cue.at) / stepMs(cue.patch));
  const time = cue.at + passed * stepMs(cue.patch);
  const next = cues[cues.indexOf(cue) + 1];
  if (next && next.at <= time + ROUNDING_MS) {
    return { patch: next.patch, count: next.bar * STEPS, time: next.at };
  }
  return { patch: cue.patch, count: cue.bar * STEPS + passed, time };
}

/**
 * A cue for another patch that is at the same place in the bar at `time`, whatever its tempo.
 * @type {(cue: Cue, patch: Patch, time: number) => Cue}
 */
export function carriedOn(cue, patch, time) {
  if (patch.tempo === cue.patch.tempo) return { bar: cue.bar, at: cue.at, patch };
  const count = countAt(cue, time);
  return { bar: Math.floor(count / STEPS), at: time - (count % STEPS) * stepMs(patch), patch };
}
