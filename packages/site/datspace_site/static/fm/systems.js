// The six systems. Each is two pure functions of a bar (see `barOf` in score.js):
//
//   voices(bar)      the held voices, as { SynthDef: controls }
//   notes(bar, step) what happens on a step, as [SynthDef, controls] or false. A note starts a
//                    one-shot, unless its SynthDef is among the voices, whose controls it sets.
//
// `axes` names what the pad moves, and `knot` is the figure that the scope shows before Play.

import { pick } from "./chance.js";
import { STEPS, euclid, folded, multiplied, quantised, ratioAt, triangle, wave } from "./patterns.js";

const sine = {
  axes: ["duration", "pitch"],
  knot: [2, 3, 5],
  notes(bar, step) {
    const { density, brightness, beat, chance } = bar;
    // One pip to each half of the bar is certain, so that a sparse phrase is never an empty one.
    const sounds = step % 8 === 2 || chance("pip", step) < 0.63 * density;
    const degree = pick([0, 2, 4, 7, 9], chance("pitch", step)) + quantised(bar.phrase("shift"), 3);
    const octave = 3 + Math.round(brightness * 1.6);
    return [
      sounds && ["ds_sine", {
        freq: bar.pitch(degree, octave),
        ratio: pick([1.5, 2, 4 / 3, 1.25], chance("ratio", step)),
        hold: 0.015 + 0.09 * chance("length", step) ** 2,
        amp: 0.17,
      }],
      chance("click", step) < 0.15 + 0.5 * density &&
        ["ds_click", { cutoff: 1000 + 4000 * brightness, pan: step % 2 ? 0.8 : -0.8, amp: 0.7 }],
      chance("burst", step) < 0.04 + 0.14 * density &&
        ["ds_burst", { length: 0.04, cutoff: 2000 + 6000 * brightness, amp: 0.2 }],
      step === 0 && bar.roll("low", bar.number) < 0.6 &&
        ["ds_sine", { freq: bar.pitch(0, 0), ratio: 1.5, hold: beat * 1.5, release: 0.05, amp: 0.13 }],
    ];
  },
};

const pulse = {
  axes: ["decay", "index"],
  knot: [3, 4, 5],
  notes(bar, step) {
    const { density, brightness, beat, chance } = bar;
    const turn = Math.floor((bar.number * 4) / bar.span) % STEPS;
    const contour = folded(wave(step / STEPS + bar.phrase("contour")), 1 + 2 * bar.phrase("fold"));
    const leap = chance("leap", step) < 0.25 ? 1 : 0;
    const rhythm = 0x8000 | quantised(bar.roll("rhythm"), 0x1000);
    const factor = 1 + 2 * quantised(bar.drift("factor"), 4);
    return [
      euclid(3 + Math.round(8 * density), step + turn) && ["ds_fm", {
        freq: bar.pitch(quantised(contour, 7), 2 + leap),
        ratio: pick([1, 2, 3, 1.5], bar.phrase("ratio")),
        index: (0.8 + 3 * brightness) * (0.6 + 0.8 * chance("index", step)),
        length: beat * (0.25 + 0.6 * chance("length", step)),
        pan: chance("pan", step) - 0.5,
        amp: 0.36,
      }],
      step % 2 === 0 && multiplied(rhythm, factor, step) && ["ds_fm", {
        freq: bar.pitch(pick([0, 0, 2, 4], chance("low", step)), 1),
        ratio: 1,
        index: 0.7 + 1.5 * brightness,
        length: beat * 0.7,
        amp: 0.26,
      }],
    ];
  },
};

const grain = {
  axes: ["density", "grain size"],
  knot: [5, 6, 7],
  voices(bar) {
    const base = quantised(bar.phrase("chord"), 5);
    const octave = 1 + Math.round(bar.brightness);
    const degrees = [0, 4, 9, pick([11, 13, 15], bar.chance("colour"))];
    const tones = degrees.map((degree, at) => [`freq${at}`, bar.pitch(base + degree, octave)]);
    return {
      ds_cloud: {
        ...Object.fromEntries(tones),
        rate: 3 + 70 * bar.density,
        size: 0.015 + 0.09 * (0.4 * bar.drift("size") + 0.6 * (1 - bar.brightness)),
        spray: 0.002 + 0.012 * bar.motion,
      },
    };
  },
  // Grains fall at random, so the tempo is heard as a gust on each beat.
  notes: (bar, step) => [["ds_cloud", { amp: [0.42, 0.34, 0.24, 0.18][step % 4] }]],
};

// The range of ratios from which each of the drone's upper five partials is chosen.
const REGISTERS = [[1.3, 1.9], [2, 2.7], [2.8, 3.8], [4, 5.2], [5.3, 7]];

const drone = {
  axes: ["beating", "overtones"],
  knot: [1, 1, 2],
  voices(bar) {
    const ladder = Array.from({ length: 3 * bar.just.length }, (_, degree) => ratioAt(bar.just, degree));
    const replacements = Math.floor((bar.number * 2) / bar.span);
    const ratios = REGISTERS.map(([low, high], at) => {
      // Each partial's count goes up in its turn, so they are replaced one at a time.
      const count = Math.floor((replacements + at) / REGISTERS.length);
      const choices = ladder.filter((ratio) => ratio >= low && ratio <= high);
      return [`ratio${at + 1}`, pick(choices, bar.roll("partial", at, count))];
    });
    return {
      ds_drone: {
        ...Object.fromEntries(ratios),
        // Small speakers lose the lower octave, so only a dark station has it.
        root: bar.pitch(0, bar.brightness < 0.3 ? 0 : 1),
        partials: 3.5 + 2.5 * bar.density,
        tilt: 0.65 + 0.45 * bar.brightness,
        beating: 1 / (4 * bar.beat),
        amp: 0.16,
      },
    };
  },
  notes(bar, step) {
    // A bell tolls every fourth bar, and so spells out the scale. Density adds others between.
    const tolls = step === 0 && bar.number % 4 === 0;
    const rings = tolls || (step % 4 === 0 && bar.roll("bell", bar.number, step) < 0.15 * bar.density);
    const ratio = bar.just[(Math.floor(bar.number / 4) + step) % bar.just.length];
    return [
      rings && ["ds_sine", { freq: bar.pitch(0, 3) * ratio, ratio: 2, hold: 0, release: 4, amp: 0.07, reach: 0 }],
    ];
  },
};

const fold = {
  axes: ["fold", "cutoff"],
  knot: [1, 2, 3],
  voices: (bar) => ({
    ds_fold: {
      drive: 2 + 2 * bar.brightness + 1.5 * bar.drift("drive"),
      cutoff: 200 + 450 * bar.brightness + 200 * bar.drift("cutoff"),
      length: bar.beat * 0.6,
      amp: 0.24,
    },
  }),
  notes(bar, step) {
    const { density, brightness, chance } = bar;
    const offBeat = step % 4 === 2;
    const extra = step % 4 !== 0 && multiplied(0x1249, 1 + 2 * quantised(bar.phrase("rhythm"), 8), step);
    const degree = chance("root", step) < 0.7 ? 0 : 1 + quantised(chance("degree", step), 6);
    return [
      step % (density < 0.25 ? 8 : 4) === 0 && ["ds_kick", { amp: 0.42 }],
      (offBeat || chance("hat", step) < density - 0.4) && ["ds_burst", {
        length: offBeat ? 0.09 : 0.03,
        cutoff: 3500 + 4000 * brightness,
        amp: offBeat ? 0.2 : 0.11,
      }],
      (offBeat || (extra && chance("bass", step) < 1.3 * density)) &&
        ["ds_fold", { play: 1, freq: bar.pitch(degree, 0) }],
    ];
  },
};

const bits = {
  axes: ["decay", "pitch"],
  knot: [1, 3, 5],
  voices: (bar) => ({ ds_bits: { length: bar.beat * (0.2 + 0.25 * bar.drift("length")), amp: 0.21 } }),
  notes(bar, step) {
    const every = bar.density > 0.5 ? 1 : 2;
    const chord = bar.number % 4 === 0 ? 0 : quantised(bar.phrase("chord", bar.number % 4), 6);
    const climb = triangle(step / every / pick([4, 6, 8], bar.phrase("shape")));
    const skip = bar.chance("skip", step) < 0.2 ? 1 : 0;
    const degree = chord + 2 * quantised(climb, 4) + skip;
    const rests = step % 4 !== 0 && bar.chance("rest", step) > 0.55 + 0.6 * bar.density;
    return [
      step % every === 0 && !rests &&
        ["ds_bits", { play: 1, freq: bar.pitch(degree, bar.brightness > 0.7 ? 3 : 2) }],
      step % 4 === 0 && ["ds_bits", { play_bass: 1, bass: bar.pitch(chord, step % 8 ? 1 : 0) }],
    ];
  },
};

export const SYSTEMS = { sine, pulse, grain, drone, fold, bits };
