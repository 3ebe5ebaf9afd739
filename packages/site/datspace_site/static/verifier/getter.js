// How the verifiers' requests fare in a browser: a time limit, and a rate limit waited out.

import { RequestFailure, refusalIn, request } from "../request.js";
import { failureOf } from "./audit.js";
import { Unreadable } from "./basics.js";

/** @import { Get } from "./reading.js" */
/** @typedef {(seconds: number) => void} OnWait */
/** @typedef {{ signal?: AbortSignal, onWait?: OnWait }} Options */

const PATIENCE_SECONDS = 10;
const LONGEST_WAIT_SECONDS = 60;

/**
 * A long ledger takes more requests than a minute allows, so a check that gave up would never end.
 * @param {unknown} failure
 * @param {OnWait} onWait
 * @returns {Promise<boolean>} Whether it was a rate limit, and has passed.
 */
export async function waitOut(failure, onWait) {
  const seconds =
    failure instanceof RequestFailure && failure.kind === "limited" && failure.retrySeconds;
  if (!seconds || seconds > LONGEST_WAIT_SECONDS) return false;
  onWait(seconds);
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  return true;
}

/**
 * Without `onWait`, a rate limit is a failure like any other.
 * @param {Options} [options]
 * @returns {Get}
 */
export function getter({ signal, onWait } = {}) {
  return async (path) => {
    const send = () => request(path, { cache: "no-store", seconds: PATIENCE_SECONDS, signal });
    let response;
    try {
      response = await send().catch(async (failure) => {
        if (onWait && (await waitOut(failure, onWait))) return send();
        throw failure;
      });
    } catch (failure) {
      throw new Unreadable(failureOf(failure).message);
    }
    if (response.status === 404) return null;
    if (response.status !== 200) throw new Unreadable(refusalIn(response).message);
    return response.text();
  };
}
