// Holds runs of events, picked at random, to a checkpoint.

import { Broken } from "./basics.js";
import { follow, hashesOfEvent } from "./chain.js";
import { Frontier, isIncluded } from "./merkle.js";
import { consistencyProof, eventsBetween } from "./reading.js";

/** @import { Get, Tree } from "./reading.js" */

// A run is a complete subtree that fits in a page.
const HEIGHT = 9;
const RUN = 2 ** HEIGHT;
const RUNS = 20;

/**
 * Gives how many of the first `among` events it read, or throws Broken.
 * @type {(get: Get, signed: Tree, among: number) => Promise<number>}
 */
export async function checkSample(get, signed, among) {
  const [runs, count] = [new Set(), Math.floor(among / RUN)];
  while (runs.size < Math.min(RUNS, count)) {
    runs.add(crypto.getRandomValues(new Uint32Array(1))[0] % count);
  }
  const ofRuns = { size: Math.ceil(signed.size / RUN), root: signed.root };
  for (const run of [...runs].sort((a, b) => a - b)) {
    const [start, end, tree] = [run * RUN, (run + 1) * RUN, new Frontier()];
    const events = await eventsBetween(get, start, end);
    let head = { seq: start, hash: events[0]?.prevHash };
    for (const [at, [link, leaf]] of (await Promise.all(events.map(hashesOfEvent))).entries()) {
      head = follow(head, events[at], link);
      await tree.append(leaf);
    }
    // From an odd size, the proof is a leaf and then its path. The run's is the top of that.
    const path = (await consistencyProof(get, end - 1, signed)).slice(1 + HEIGHT);
    if (tree.size < RUN || !(await isIncluded(await tree.root(), run, ofRuns, path))) {
      throw new Broken("rewritten", `events ${start + 1} to ${end} are not the ones signed`);
    }
  }
  return runs.size * RUN;
}
