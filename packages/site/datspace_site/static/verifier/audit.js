// Audits the ledger through its public routes. It is the twin of the Python verifier's audit.py,
// written again so that the page can check at once, and so that each can catch the other out.

import { Broken, sha256, Unreadable, utf8 } from "./basics.js";
import { Frontier, isConsistent, leaf } from "./merkle.js";
import { hashesOf, openCheckpoint } from "./note.js";

const PAGE_SIZE = 1000;
const GENESIS = "0".repeat(64);

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Compact JSON with sorted keys. An object lists array indexes first, and the chain is hashed so. */
export function canonical(value) {
  const sorted = (object) => Object.fromEntries(Object.keys(object).sort().map((k) => [k, object[k]]));
  return JSON.stringify(value, (_, part) => (isObject(part) ? sorted(part) : part));
}

/** The body of a 200, or null for a 404. */
export async function get(path) {
  const response = await fetch(path, { cache: "no-store" }).catch(() => {
    throw new Unreadable(`${path} could not be reached`);
  });
  if (response.status === 404) return null;
  if (response.status !== 200) throw new Unreadable(`${path} answered ${response.status}`);
  return response.text();
}

async function getList(path, name) {
  const body = await get(path);
  try {
    return JSON.parse(body)[name].map((item) => item);
  } catch {
    throw new Unreadable(`the server's reply holds no list of ${name}`);
  }
}

async function getEvents(query) {
  const events = await getList(`/ledger.json?${query}`, "events");
  const isEvent = (event) =>
    Number.isInteger(event?.seq) &&
    isObject(event.data) &&
    ["at", "type", "prevHash", "hash"].every((name) => typeof event[name] === "string");
  if (!events.every(isEvent)) throw new Unreadable("the server's reply holds a malformed event");
  return events.sort((a, b) => a.seq - b.seq);
}

/** Every event up to the present head, oldest first, with the head's seq. */
async function* pages() {
  const newest = await getEvents(`limit=${PAGE_SIZE}`);
  if (!newest.length) return;
  // A server may give fewer than were asked for, so the first page tells how many a page holds.
  const size = new Set(newest.map((event) => event.seq)).size;
  const [total, rest] = [newest.at(-1).seq, newest[0].seq - 1];
  for (let done = 0; done < rest; ) {
    const before = Math.min(done + size, rest) + 1;
    const page = await getEvents(`before=${before}&limit=${before - 1 - done}`);
    const last = page.at(-1)?.seq ?? 0;
    if (last >= before) throw new Unreadable("the server ignores `before` in /ledger.json");
    if (last <= done) throw new Broken("gap", `event ${done + 1} is missing`);
    yield [page.filter((event) => event.seq > done), total];
    done = last;
  }
  yield [newest, total];
}

/** Throws unless the checkpoint `now` is the one `before` with more events after it. */
export async function demandGrowth(before, now) {
  if (now.size < before.size) {
    throw new Broken("truncated", `the ledger had ${before.size} events and now has ${now.size}`);
  }
  if (!before.size) return;
  const path = `/ledger/consistency?from=${before.size}&to=${now.size}`;
  const proof = now.size > before.size ? hashesOf(await getList(path, "proof")) : [];
  if (!(await isConsistent(before, now, proof))) {
    throw new Broken("rewritten", `the first ${before.size} events are not the ones seen before`);
  }
}

/** The server's key and checkpoint, once they are shown to extend the kept ones. */
async function currentTrust(kept) {
  const key = (await get("/ledger/key"))?.trim();
  const checkpoint = key ? await get("/ledger/checkpoint") : null;
  if (checkpoint === null) {
    if (kept) throw new Broken("unsigned", "the ledger was signed before and no longer is");
    return {};
  }
  const trust = { key, checkpoint };
  const signed = await openCheckpoint(trust);
  if (kept && kept.key !== key) {
    throw new Broken("key changed", "the ledger is signed by another key than before");
  }
  if (kept) await demandGrowth(await openCheckpoint(kept), signed);
  return { trust, signed };
}

function follow(head, { seq, prevHash, hash }, computed) {
  if (seq <= head.seq) throw new Broken("duplicate", `event ${seq} is repeated`);
  if (seq > head.seq + 1) throw new Broken("gap", `event ${head.seq + 1} is missing`);
  if (prevHash !== head.hash) {
    throw new Broken("wrong prevHash", `event ${seq} does not link to the one before`);
  }
  if (hash !== computed) throw new Broken("wrong hash", `event ${seq} does not match its hash`);
  return { seq, hash };
}

function hashesOfEvent({ seq, at, type, data, prevHash }) {
  const entry = utf8(canonical({ seq, at, type, data }));
  return Promise.all([sha256(utf8(`${prevHash}\n`), entry), leaf(entry)]);
}

async function check(kept, progress, passed) {
  const { trust = null, signed } = await currentTrust(kept);
  const [tree, types] = [new Frontier(), Object.create(null)];
  let head = { seq: 0, hash: GENESIS };
  for await (const [page, total] of pages()) {
    const hashes = await Promise.all(page.map(hashesOfEvent));
    for (const [at, event] of page.entries()) {
      const [link, leafHash] = hashes[at];
      head = follow(head, event, link);
      types[event.type] = (types[event.type] ?? 0) + 1;
      if (signed && tree.size < signed.size) await tree.append(leafHash);
      passed(event);
    }
    progress(head.seq, total);
  }
  if (signed && tree.size < signed.size) {
    throw new Broken("truncated", `${signed.size} events are signed and only ${tree.size} are served`);
  }
  if (signed && (await tree.root()) !== signed.root) {
    throw new Broken("rewritten", "the events served are not the ones that were signed");
  }
  return { events: head.seq, head: head.hash, trust, signed: signed?.size ?? null, types };
}

/** Gives `{ report }` if all holds, `{ broken, message }` if not, `{ message }` if it cannot tell. */
export async function audit(kept, progress, passed) {
  try {
    return { report: await check(kept, progress, passed) };
  } catch (error) {
    return { broken: error.kind, message: error.message };
  }
}
