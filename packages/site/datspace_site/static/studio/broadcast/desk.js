// The owner's requests to the studio, and its last answer. Make one request at a time, so that the
// last answer is the newest.

import { RequestFailure, request } from "../../request.js";
import { pause } from "../pause.js";

/**
 * @typedef {{revision: number, at: string, by: string, said: string[]}} Revision
 * @typedef {{revision: number, patch: any, live: boolean, listeners: number, host?: string,
 *   since?: string, bar: number, landsAt?: string, history: Revision[]}} State
 */

// Short, as the owner's changes wait behind a look.
const LOOK_SECONDS = 4;
const MOST_TRIES = 4;

/** The studio said no, and would again. Its message is whole sentences. */
export class Refusal extends Error {}

export class Desk {
  /** @type {State | null} Null unless this browser is signed in. */
  state = null;
  /** Whether this network's studio can go on air at all. */
  canAir = false;
  #tab = `tab_${crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0")}`;
  #onAnswer;

  /** @param {() => void} onAnswer */
  constructor(onAnswer) {
    this.#onAnswer = onAnswer;
  }

  /** Whether this tab is the one on air. */
  get isOurs() {
    return this.state?.host === this.#tab;
  }

  /** Gives false if there was no answer. */
  async look() {
    const seen = await request("/studio/desk", { cache: "no-store", seconds: LOOK_SECONDS })
      .then((reply) => (reply.ok ? reply.json() : null))
      .catch(() => null);
    if (!seen) return false;
    this.canAir = seen.canAir;
    this.#take(seen.desk ?? null);
    return true;
  }

  /**
   * Gives false if nothing was done because `state` was out of date, which it no longer is.
   * Throws a Refusal or a RequestFailure.
   * @type {(route: string, body?: object) => Promise<boolean>}
   */
  async post(route, body) {
    const reply = await this.#send(route, JSON.stringify({ tab: this.#tab, ...body }));
    const { desk, stale, error } = await reply.json().catch(() => ({}));
    if (desk) this.#take(desk);
    else if (reply.status === 401) this.#take(null);
    else if (reply.status === 409) await this.look();
    else if (error && reply.status === 404) throw new Refusal("That revision is no longer kept.");
    else if (error) throw new Refusal(`Not put on air. ${error.message} ${error.fix}`);
    else throw new RequestFailure("server", "the reply cannot be read");
    return Boolean(desk) && !stale;
  }

  /** @type {(route: string, body: string) => Promise<Response>} Waits out an agent's busy second. */
  async #send(route, body) {
    const headers = { "content-type": "application/json" };
    for (let tries = 1; ; tries++) {
      try {
        return await request(`/console/studio/${route}`, { method: "POST", headers, body });
      } catch (failure) {
        const isBusy =
          failure instanceof RequestFailure &&
          failure.kind === "limited" &&
          failure.retrySeconds === 1;
        if (!isBusy) throw failure;
        if (tries === MOST_TRIES)
          throw new RequestFailure("limited", "the studio is busy with other changes");
        await pause(1000);
      }
    }
  }

  /** @param {State | null} state */
  #take(state) {
    this.state = state;
    this.#onAnswer();
  }
}
