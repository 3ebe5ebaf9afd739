// The stations locked on to in this tab. Storage that is blocked or corrupt reads as empty.

const KEY = "tape";
const LENGTH = 50;

const isEntry = (entry) =>
  typeof entry?.slug === "string" &&
  typeof entry.title === "string" &&
  Number.isFinite(entry.frequency) &&
  Number.isFinite(entry.time);

export function readTape() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY)).filter(isEntry);
  } catch {
    return [];
  }
}

export function writeTape(entries) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(entries.slice(-LENGTH)));
  } catch {
    // The dial works without a tape.
  }
}

export function record({ slug, title, tenths }) {
  const tape = readTape();
  if (tape.at(-1)?.slug === slug) return;
  writeTape([...tape, { slug, title, frequency: tenths / 10, time: Date.now() }]);
}
