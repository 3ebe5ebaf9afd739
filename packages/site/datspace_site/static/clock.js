// Bars are counted from 1973, so every visitor is on the same one without a word between them.

export const GENESIS_MS = Date.UTC(1973, 0, 1);

export function barMs({ bpm, beatsPerBar = 4 }) {
  return (60000 / bpm) * beatsPerBar;
}

/** The bar that is playing at a Unix time in milliseconds. */
export function barAt(ms, tempo) {
  return Math.floor((ms - GENESIS_MS) / barMs(tempo));
}

/** The beat within that bar, from 0. */
export function beatAt(ms, { bpm, beatsPerBar = 4 }) {
  return Math.floor((ms - GENESIS_MS) / (60000 / bpm)) % beatsPerBar;
}
