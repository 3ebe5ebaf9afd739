// C2SP's tlog-cosignature (Ed25519).

import { Broken, isSigned, utf8 } from "./basics.js";
import { parseKey, partsOf, signaturesIn } from "./note.js";
import { listIn } from "./reading.js";

/** @import { Get } from "./reading.js" */
/** @typedef {{ name: string, key: string, time: number }} Cosignature In seconds since 1970. */

const WITNESS_KEY = 4;
const [TIME_SIZE, SIGNATURE_SIZE] = [8, 64];
// The end of the year 9999, past which no date can be shown.
const LATEST = 253402300799;

/**
 * Those on a checkpoint, by the witnesses that its ledger names. Throws Broken for a wrong one.
 * @type {(get: Get, checkpoint: string) => Promise<Cosignature[]>}
 */
export async function cosignaturesOn(get, checkpoint) {
  const { text, lines } = partsOf(checkpoint);
  const listed = lines.length > 1 ? listIn(await get("/ledger/cosignatures"), "witnesses") : [];
  /** @type {Map<string, Cosignature>} By public key, which two names may share. */
  const found = new Map();
  for (const { key } of listed) {
    const { name, id, publicKey } = await parseKey(key, WITNESS_KEY);
    for (const raw of signaturesIn(lines, name, id)) {
      const time = raw.subarray(0, TIME_SIZE).reduce((sum, byte) => 256 * sum + byte, 0);
      const message = utf8(`cosignature/v1\ntime ${time}\n${text}`);
      const isSound = raw.length === TIME_SIZE + SIGNATURE_SIZE && time > 0 && time <= LATEST;
      if (!isSound || !(await isSigned(publicKey, raw.subarray(TIME_SIZE), message))) {
        throw new Broken("signature", `the cosignature of ${name} is wrong`);
      }
      found.set(String(publicKey), { name, key, time });
    }
  }
  return [...found.values()];
}
