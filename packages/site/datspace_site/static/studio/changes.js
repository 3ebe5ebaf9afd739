// A change is the patch before it and the patch after it. Only what differs between the two counts,
// so a change can be made on, or taken out of, a patch that someone else has changed since.

import { isSame } from "./patch.js";

/**
 * @typedef {import("./patch.js").Patch} Patch
 * @typedef {{before: Patch, after: Patch}} Change
 */

/** @type {Record<string, string>} What tells the items of a list apart. Other lists go whole. */
const KEYS = { tracks: "id", steps: "at" };

/** @type {(patch: Patch, change: Change) => Patch} Unchecked. */
export const withChange = (patch, { before, after }) => merged(before, after, patch);

/** @type {(patch: Patch, change: Change) => Patch} Unchecked. A value that was set again stays. */
export const withoutChange = (patch, { before, after }) => merged(after, patch, before);

/** @type {(first: Change | undefined, next: Change) => Change} Less what others did in between. */
export function joined(first, next) {
  if (!first) return next;
  return { before: merged(first.after, first.before, next.before), after: next.after };
}

/**
 * A three-way merge. Where both sides changed one value, it is the winner's. A track or a step
 * that either side removed is gone.
 * @type {(base: any, winner: any, other: any, name?: string) => any}
 */
function merged(base, winner, other, name = "") {
  if (isSame(winner, base)) return other;
  if (isSame(other, base)) return winner;
  const sides = [base, winner, other];
  if (name in KEYS) return mergedItems(sides, KEYS[name]);
  if (!sides.every((side) => side?.constructor === Object)) return winner;
  const fields = Object.keys({ ...other, ...winner });
  return Object.fromEntries(
    fields
      .map((at) => [at, merged(base[at], winner[at], other[at], at)])
      .filter(([, value]) => value !== undefined),
  );
}

/** @type {(sides: any[][], key: string) => any[]} */
function mergedItems(sides, key) {
  const [base, winner, other] = sides.map((list) => new Map(list.map((item) => [item[key], item])));
  const isInOrder = isSame([...base.keys()], [...winner.keys()]);
  return [...new Set([...(isInOrder ? [] : winner.keys()), ...other.keys()])]
    .filter((id) => !base.has(id) || (winner.has(id) && other.has(id)))
    .map((id) => merged(base.get(id), winner.get(id), other.get(id)));
}
