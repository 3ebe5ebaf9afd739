// What this browser keeps of the ledger between visits. It is replaced, and never just forgotten.

import { Broken } from "../verifier/basics.js";
import { openCheckpoint } from "../verifier/note.js";

/** @import { Fault, Trust } from "../verifier/audit.js" */
/**
 * @typedef {object} Kept
 * @property {string | null} text As it is stored.
 * @property {Trust | null} trust Null if there is none, or it is damaged.
 */

const TRUST = "ledger-trust";
const PLACE = "ledger-place";
const FAULT = "ledger-fault";
const FORMER = "ledger-former-trust";

/**
 * Serves for this visit where storage is blocked or full.
 * @type {Map<string, string | null>}
 */
const unstored = new Map();

/** @param {string} name */
function read(name) {
  try {
    return unstored.has(name) ? (unstored.get(name) ?? null) : localStorage.getItem(name);
  } catch {
    return null;
  }
}

/** @type {(name: string, text: string | null) => void} */
function write(name, text) {
  try {
    if (text === null) localStorage.removeItem(name);
    else localStorage.setItem(name, text);
    unstored.delete(name);
  } catch {
    unstored.set(name, text);
  }
}

/** @param {string | null} text */
function trustIn(text) {
  try {
    const { key, checkpoint } = JSON.parse(text ?? "");
    return { key: String(key), checkpoint: String(checkpoint) };
  } catch {
    return null;
  }
}

/** @returns {Promise<Kept>} */
export async function recall() {
  const text = read(TRUST);
  const trust = trustIn(text);
  try {
    if (trust) await openCheckpoint(trust);
  } catch (error) {
    // Any other error is the browser's, and the audit will meet it too and say so.
    if (error instanceof Broken) return { text, trust: null };
  }
  return { text, trust };
}

/** @param {Kept} kept */
export const isDamaged = ({ text, trust }) => text !== null && !trust;

/**
 * Its key and checkpoint, for a person to read or save.
 * @param {Kept} kept
 */
export const written = ({ text, trust }) =>
  trust ? `${trust.key}\n\n${trust.checkpoint}` : `${text}\n`;

/** All that `setAside` was given, oldest first. */
export const formerTrust = () => read(FORMER) ?? "";

/**
 * Does nothing if another tab has kept a checkpoint since `before`: this was not held against it.
 * @param {Trust | null} trust
 * @param {Kept} before
 */
export function keep(trust, before) {
  if (read(TRUST) === before.text) write(TRUST, trust && JSON.stringify(trust));
}

/**
 * Where the last audit ended, and the events that it listed.
 * @typedef {import("../verifier/chain.js").LedgerEvent[]} Events
 * @typedef {{ place: import("../verifier/replay.js").Place, deploys: Events, newest: Events }} Visit
 */

/** @returns {Visit | null} One that is damaged only costs a whole audit. */
export function lastVisit() {
  try {
    const { place, deploys, newest } = JSON.parse(read(PLACE) ?? "");
    const isListed = [...deploys, ...newest].every(
      ({ at, type, hash }) => at.at && type.at && hash.at,
    );
    return isListed && place.size > 0 ? { place, deploys, newest } : null;
  } catch {
    return null;
  }
}

/** @param {Visit | null} visit */
export function keepVisit(visit) {
  write(PLACE, visit && JSON.stringify(visit));
}

/** @typedef {Fault & { by: import("./round.js").Verifier }} FoundFault */

/** @returns {FoundFault | null} One that is damaged still counts. */
export function lastFault() {
  const text = read(FAULT);
  if (text === null) return null;
  const lost = { kind: "unknown", message: "an earlier check found a fault", seq: null };
  let found;
  try {
    found = JSON.parse(text);
  } catch {
    found = lost;
  }
  return { ...lost, by: "javascript", ...found, verdict: "broken", onlyAgainstKept: false };
}

/** @param {FoundFault} fault */
export const keepFault = (fault) => write(FAULT, JSON.stringify(fault));

/**
 * Does nothing if another tab has found another since.
 * @param {FoundFault | null} fault
 */
export function forgetFault(fault) {
  if (JSON.stringify(lastFault()) === JSON.stringify(fault)) write(FAULT, null);
}

/**
 * It may be the only evidence of a rewrite.
 * @param {Kept} kept
 */
export function setAside(kept) {
  write(FORMER, `${formerTrust()}Replaced ${new Date().toISOString()}\n\n${written(kept)}\n`);
}
