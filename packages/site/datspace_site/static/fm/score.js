// A decision as a score. Every event is a pure function of the key, the decision, the bar and the
// step, and bars are counted from 1973, so two listeners of one link hear the same bar.
//
// A score is { bpm, master, parts }. `master` holds the controls of ds_master, and each part is
// { level, voices(barNumber), notes(barNumber, step) }, as systems.js describes.

import { roll } from "./chance.js";
import { ranked } from "./draw.js";
import { hertz, ratioAt, ratiosOf, wave } from "./patterns.js";
import { SYSTEMS } from "./systems.js";

const ROOTS = [40, 43, 45, 38, 41, 36];
const LOCK_SIGMA = 0.12;
const FAINTEST = 0.05;

export const isLocked = ({ sigma }) => sigma < LOCK_SIGMA;

/** The second system and its level, when the call was close enough for it to be heard. */
export function runnerUp({ system, systems, sigma }) {
  const level = 1.2 * (sigma - 0.5);
  return level > FAINTEST ? { name: ranked(systems).find((name) => name !== system), level } : null;
}

export function masterOf({ bpm, brightness, space }) {
  return {
    echo: (60 / bpm) * (space > 0.5 ? 0.75 : 0.5),
    space,
    cutoff: 1500 * (16000 / 1500) ** brightness,
  };
}

/** What a system knows about one bar: the ratings, the tuning, and chance at several speeds. */
export function barOf(key, { scale, bpm, density, brightness, motion }, number) {
  const root = hertz(ROOTS[parseInt(key, 16) % ROOTS.length]);
  const span = 2 ** Math.round(6 - 4 * motion);
  const phrase = (...names) => roll(key, ...names, Math.floor(number / span));
  return {
    number,
    span,
    density,
    brightness,
    motion,
    beat: 60 / bpm,
    just: ratiosOf(scale, { just: true }),
    pitch: (degree, octave) => root * ratioAt(ratiosOf(scale), degree) * 2 ** octave,
    /** Fixed for the station. */
    roll: (...names) => roll(key, ...names),
    /** Fixed for `span` bars. */
    phrase,
    /** As `phrase`, but the more motion, the likelier a bar is to have its own. */
    chance: (...names) =>
      roll(key, "stray", ...names, number) < 0.6 * motion ? roll(key, ...names, "bar", number) : phrase(...names),
    /** Rises and falls once in `span` bars. */
    drift: (name) => wave((number % span) / span + roll(key, name)),
  };
}

export function scoreOf(key, decision) {
  const playing = [{ name: decision.system, level: 1 }, runnerUp(decision)].filter(Boolean);
  return {
    bpm: decision.bpm,
    master: { ...masterOf(decision), hiss: isLocked(decision) ? 0 : 0.08 * decision.sigma ** 2 },
    parts: playing.map(({ name, level }) => ({
      level,
      voices: (number) => SYSTEMS[name].voices?.(barOf(key, decision, number)) ?? {},
      notes: (number, step) => SYSTEMS[name].notes(barOf(key, decision, number), step).filter(Boolean),
    })),
  };
}
