// Reads a ledger's public routes, none of which adds an event.

import { Unreadable } from "./basics.js";
import { gap } from "./chain.js";
import { isConsistent } from "./merkle.js";
import { hashesOf } from "./note.js";

/** @import { LedgerEvent } from "./chain.js" */
/**
 * GETs a path. Gives the body of a 200, null for a 404, and throws Unreadable for anything else.
 * @typedef {(path: string) => Promise<string | null>} Get
 */
/** @typedef {{ size: number, root: string }} Tree */

export const PAGE_SIZE = 1000;

/**
 * Every event, or those above a seq, oldest first, with the present head's seq.
 * @param {Get} get
 * @returns {AsyncGenerator<[LedgerEvent[], number]>}
 */
export async function* pages(get, after = 0) {
  let newest = await getEvents(get, `limit=${PAGE_SIZE}`);
  if (after) newest = newest.filter((event) => event.seq > after);
  if (!newest.length) return;
  // A server may give fewer than were asked for, so the first page tells how many a page holds.
  const size = new Set(newest.map((event) => event.seq)).size;
  const [total, rest] = [lastSeq(newest), newest[0].seq - 1];
  for (let done = after; done < rest; ) {
    const page = await eventsBetween(get, done, Math.min(done + size, rest));
    if (!page.length) throw gap(done + 1, await endOfGap(get, done, rest + 1));
    yield [page, total];
    done = lastSeq(page);
  }
  yield [newest, total];
}

/**
 * Those above `after` and up to `last`. Of more than a page, the newest.
 * @param {Get} get
 * @param {number} after
 * @param {number} last
 */
export async function eventsBetween(get, after, last) {
  const page = await getEvents(
    get,
    `before=${last + 1}&limit=${Math.min(last - after, PAGE_SIZE)}`,
  );
  if (lastSeq(page) > last) throw new Unreadable("the server ignores `before` in /ledger.json");
  return page.filter((event) => event.seq > after);
}

/**
 * Whether the server can prove that the signed tree begins with the earlier one.
 * @param {Get} get
 * @param {Tree} signed
 * @param {Tree} earlier
 */
export async function extendsTree(get, signed, earlier) {
  if (earlier.size === 0) return true;
  const proof = earlier.size < signed.size ? await consistencyProof(get, earlier.size, signed) : [];
  return isConsistent(earlier, signed, proof);
}

/** @type {(get: Get, size: number, signed: Tree) => Promise<string[]>} */
export async function consistencyProof(get, size, signed) {
  return hashesOf(listIn(await get(`/ledger/consistency?from=${size}&to=${signed.size}`), "proof"));
}

/**
 * By halving, since a damaged seq can leave a gap of any width.
 * @param {Get} get
 * @param {number} after
 * @param {number} present
 */
async function endOfGap(get, after, present) {
  while (present - after > 1) {
    const middle = after + Math.floor((present - after) / 2);
    const [found] = await eventsBetween(get, after, middle);
    if (found) present = found.seq;
    else after = middle;
  }
  return after;
}

/** @param {LedgerEvent[]} page */
const lastSeq = (page) => page.at(-1)?.seq ?? 0;

/**
 * @param {string | null} body
 * @param {string} name
 */
export function listIn(body, name) {
  try {
    const found = JSON.parse(body ?? "")[name];
    if (Array.isArray(found)) return found;
  } catch {
    // Said below.
  }
  throw new Unreadable(`the server's reply holds no list of ${name}`);
}

/**
 * @param {Get} get
 * @param {string} query
 * @returns {Promise<LedgerEvent[]>}
 */
async function getEvents(get, query) {
  const events = listIn(await get(`/ledger.json?${query}`), "events");
  if (!events.every((event) => Number.isInteger(event?.seq))) {
    throw new Unreadable("the server's reply holds an event with no seq");
  }
  return events.sort((a, b) => a.seq - b.seq);
}
