// Audits a ledger: first in itself, and then against what this reader kept last time.
//
// This folder is the twin of the Python verifier, file for file. It is written again so that the
// page can check at once, and so that each can catch the other out.

import { Broken, Unreadable } from "./basics.js";
import { missing } from "./chain.js";
import { openCheckpoint } from "./note.js";
import { eventsBetween, extendsTree } from "./reading.js";
import { Replay } from "./replay.js";
import { checkSample } from "./sample.js";

/** @import { Get, Tree } from "./reading.js" */
/** @import { Place, Progress } from "./replay.js" */
/** @typedef {{ key: string, checkpoint: string }} Trust What a reader keeps between audits. */
/**
 * `trust` and `place` are to keep for next time. They and `signed` are null if it is unsigned.
 * @typedef {object} Report
 * @property {number} events
 * @property {string} head
 * @property {Trust | null} trust
 * @property {number | null} signed
 * @property {Record<string, number>} types
 * @property {Place | null} place
 * @property {number} known How many events were not read in their turn.
 * @property {number} sampled How many of those were read as a sample.
 */
/**
 * @typedef {object} Fault
 * @property {"broken"} verdict
 * @property {string} kind
 * @property {string} message
 * @property {number | null} seq The first bad event, if one can be named.
 * @property {boolean} onlyAgainstKept
 */
/** @typedef {{ verdict: "unread", message: string }} Unread */
/** @typedef {{ verdict: "intact", report: Report } | Fault | Unread} Outcome */

const READ_WHOLE_UP_TO = 100_000;

/**
 * Checks the events. The caller has opened `kept`, so that its damage is not the ledger's.
 * @param {Get} get
 * @param {Trust | null} kept
 * @param {Progress} progress
 * @param {Place | null} place Where the last audit ended. Without it, every event is read.
 * @returns {Promise<Outcome>}
 */
export async function audit(get, kept, progress, place = null) {
  try {
    return { verdict: "intact", report: await check(get, kept, progress, place) };
  } catch (error) {
    return failureOf(error);
  }
}

/**
 * @param {unknown} error
 * @returns {Fault | Unread}
 */
export function failureOf(error) {
  if (error instanceof Broken) {
    const { kind, message, seq, onlyAgainstKept } = error;
    return { verdict: "broken", kind, message, seq, onlyAgainstKept };
  }
  return { verdict: "unread", message: error instanceof Error ? error.message : String(error) };
}

/**
 * Demands that a ledger of so many events, under `trust`, extends the kept one.
 * @param {Trust | null} kept
 * @param {Get} get
 * @param {Trust | null} trust
 * @param {number} events
 */
export async function holdTo(kept, get, trust, events) {
  if (!kept) return;
  if (!trust) throw new Broken("unsigned", "the ledger was signed before and no longer is");
  if (trust.key !== kept.key) {
    throw new Broken("key changed", "the ledger is signed by another key than before");
  }
  const [old, now] = [await openCheckpoint(kept), await openCheckpoint(trust)];
  if (events < old.size) {
    const counts = `the ledger had ${old.size} events and now has ${events}`;
    throw new Broken("truncated", `${counts}: ${missing(events + 1, old.size)}`, events + 1);
  }
  if (now.size < old.size) {
    throw new Broken("truncated", `the signature covered ${old.size} events and now ${now.size}`);
  }
  if (!(await extendsTree(get, now, old))) {
    throw new Broken("rewritten", `the first ${old.size} events are not the ones seen before`);
  }
}

/**
 * @param {Get} get
 * @param {Trust | null} kept
 * @param {Progress} progress
 * @param {Place | null} place
 * @returns {Promise<Report>}
 */
async function check(get, kept, progress, place) {
  const { trust, signed } = await servedTrust(get).catch(async (error) => {
    await new Replay(get, null).run(progress).catch(ignoreUnreadable);
    throw error;
  });
  /** @type {Broken | null} */
  let fault = null;
  let [known, sampled] = [0, 0];
  if (place && signed && signed.size > READ_WHOLE_UP_TO && signed.size >= place.size) {
    try {
      sampled = await checkSample(get, signed, place.size);
    } catch (error) {
      if (error instanceof Broken) fault = error;
    }
  }
  let replay;
  if (place && sampled) {
    try {
      replay = new Replay(get, signed, place);
      await replay.follow(progress);
      const [last] = await eventsBetween(get, place.size - 1, place.size);
      if (last.hash === place.head) known = place.size;
    } catch {
      // The fault may be in the place, and not in the ledger.
    }
  }
  if (!replay || !known) {
    [replay, sampled] = [new Replay(get, signed), 0];
    await replay.run(progress).catch(async (error) => {
      if (!(error instanceof Unreadable)) throw error;
      if (fault) throw fault;
      // Where nothing answers, a key that is not found does not show that there is none.
      if (signed) await holdTo(kept, get, trust, signed.size).catch(ignoreUnreadable);
      throw error;
    });
  }
  const { head, types } = replay;
  await holdTo(kept, get, trust, head.seq).catch((error) => {
    if (error instanceof Broken) error.onlyAgainstKept = true;
    throw error;
  });
  return {
    events: head.seq,
    head: head.hash,
    trust,
    signed: signed?.size ?? null,
    types,
    place: replay.place,
    known,
    sampled,
  };
}

/**
 * @param {Get} get
 * @returns {Promise<{ trust: Trust | null, signed: Tree | null }>}
 */
async function servedTrust(get) {
  const key = await get("/ledger/key");
  if (key === null) return { trust: null, signed: null };
  const trust = { key: key.trim(), checkpoint: (await get("/ledger/checkpoint")) ?? "" };
  return { trust, signed: await openCheckpoint(trust).catch(unlessMalformed) };
}

/**
 * A reply that has not even the right shape, such as a maintenance page, proves nothing.
 * @type {(error: unknown) => never}
 */
export function unlessMalformed(error) {
  const isMalformed = error instanceof Broken && error.kind === "malformed";
  throw isMalformed ? new Unreadable(error.message) : error;
}

/** @param {unknown} error */
function ignoreUnreadable(error) {
  if (!(error instanceof Unreadable)) throw error;
}
