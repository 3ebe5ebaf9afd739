// Checks one event's inclusion proof, and keeps the very text that passed.

import { _ } from "../labels.js";
import { failureOf, holdTo, unlessMalformed } from "../verifier/audit.js";
import { getter } from "../verifier/getter.js";
import { openProof } from "../verifier/note.js";
import { cosignaturesOn } from "../verifier/witness.js";

/** @import { Fault, Trust, Unread } from "../verifier/audit.js" */
/**
 * @typedef {object} Proved
 * @property {"proved"} verdict
 * @property {number} seq
 * @property {string} text
 * @property {string} key
 * @property {string} entry
 * @property {number} size
 * @property {number} hashes
 * @property {import("../verifier/witness.js").Cosignature[]} cosignatures
 */
/** @typedef {Proved | Fault | Unread | { verdict: "running" }} Proof */

/**
 * @param {number} seq
 * @param {Trust} trust
 * @returns {Promise<Proof>}
 */
export async function prove(seq, trust) {
  const [get, key] = [getter(), trust.key];
  try {
    const text = Number.isSafeInteger(seq) ? await get(`/ledger/proof/${seq}`) : null;
    if (text === null) {
      return { verdict: "unread", message: _("there is no signed event %(seq)s", { seq }) };
    }
    const opened = await openProof(text, key, seq).catch(unlessMalformed);
    const { entry, hashes, size, checkpoint } = opened;
    // A signature alone would pass for a fork made with the same key.
    await holdTo(trust, get, { key, checkpoint }, size);
    const cosignatures = await cosignaturesOn(get, checkpoint);
    return { verdict: "proved", seq, text, key, entry, size, hashes, cosignatures };
  } catch (error) {
    return failureOf(error);
  }
}
