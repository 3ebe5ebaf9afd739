// The time that listeners share: this device's clock, corrected by the server's.

// Date.now() is too coarse to place notes by, and performance.now() stops while a device sleeps.
// So time runs on the second, and is set by the first only when the two have come apart.
const SLIP_MS = 25;

export class SharedTime {
  #origin = 0;
  #correction = 0;

  /** The Unix time, in ms, at a reading of `performance.now()`. */
  at(reading) {
    const origin = Date.now() - performance.now();
    if (Math.abs(origin - this.#origin) > SLIP_MS) this.#origin = origin;
    return this.#origin + reading + this.#correction;
  }

  now() {
    return this.at(performance.now());
  }

  /** Takes a reply that just came, `waited` ms after its request, of which the server used `ms`. */
  correct({ serverTime, ms }, waited) {
    this.#correction = serverTime + Math.max(waited - ms, 0) / 2 - Date.now();
  }
}
