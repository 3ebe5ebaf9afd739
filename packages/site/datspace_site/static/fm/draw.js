// The decision that a page makes when it cannot reach the server: `datspace_fm.decision.draw`.

import { fnv1a, mulberry32, pick } from "./chance.js";

const SYSTEMS = ["sine", "pulse", "grain", "drone", "fold", "bits"];
const SCALES = ["phrygian", "aeolian", "dorian", "lydian", "pentatonic", "wholetone", "harmonic"];
const TEMPOS = [60, 72, 84, 96, 108, 120, 135, 150];
const MIN_SIGMA = 0.03;

function canonical(answers) {
  return ["v1", ...answers.map(({ q, a }) => `${q}:${a}`).sort()].join("|");
}

export function keyOf(answers) {
  return fnv1a(canonical(answers)).toString(16).padStart(8, "0");
}

/** The options of a set of probabilities, likeliest first. */
export function ranked(shares) {
  return Object.keys(shares).sort((a, b) => shares[b] - shares[a]);
}

export function draw(answers) {
  const next = mulberry32(fnv1a(`local|${canonical(answers)}`));
  const [systems, scales] = [SYSTEMS, SCALES].map((names) => {
    const weights = names.map(() => -Math.log(1 - next()));
    const total = weights.reduce((sum, weight) => sum + weight);
    return Object.fromEntries(names.map((name, at) => [name, weights[at] / total]));
  });
  const [system, runnerUp] = ranked(systems);
  return {
    system,
    systems,
    scale: ranked(scales)[0],
    scales,
    bpm: pick(TEMPOS, next()),
    density: next(),
    brightness: next(),
    space: next(),
    motion: next(),
    sigma: Math.max(systems[runnerUp] / systems[system], MIN_SIGMA),
  };
}
