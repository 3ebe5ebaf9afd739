// Seeded chance. `datspace_fm.chance` gives the same numbers, bit for bit.

/** The 32-bit FNV-1a hash of ASCII text. */
export function fnv1a(text) {
  let digest = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) digest = Math.imul(digest ^ text.charCodeAt(at), 0x01000193);
  return digest >>> 0;
}

/** A function that gives the next of an endless run of numbers from 0 up to 1. */
export function mulberry32(state) {
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Chance with no memory: the same words and numbers give every listener the same 0..1. */
export function roll(...parts) {
  return mulberry32(fnv1a(parts.join("/")))();
}

/** The item that a number from 0 up to 1 lands on. */
export function pick(items, chance) {
  return items[Math.min(Math.floor(chance * items.length), items.length - 1)];
}
