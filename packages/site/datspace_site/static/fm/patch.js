// The studio's one patch, as a score (see score.js) that depends on the knobs alone.

import { STEPS, euclid, folded, quantised, wave } from "./patterns.js";
import { barOf, masterOf } from "./score.js";

const KEY = "57d10a04";
const CHORDS = [0, 0, 5, 3];
const BASS_STEPS = [2, 3, 6, 10, 11, 14];

/** `knobs` holds a tempo in BPM, a scale's name, a count of notes, and the rest from 0 to 100. */
export function patchOf(knobs) {
  const [drums, fold, metal, mist, space] = ["drums", "fold", "metal", "mist", "space"].map((name) => knobs[name] / 100);
  const setting = { scale: knobs.scale, bpm: knobs.tempo, brightness: 0.9, space, motion: 0.5 };
  const chordAt = (number) => CHORDS[number % CHORDS.length];

  function voices(number) {
    const bar = barOf(KEY, setting, number);
    const tones = [0, 2, 4, 8].map((degree, at) => [`freq${at}`, bar.pitch(chordAt(number) + degree, 3)]);
    return {
      ds_fold: { drive: 0.3 + 8 * fold, cutoff: 300 + 1000 * fold, length: bar.beat * 0.6, amp: 0.2 },
      ds_cloud: { ...Object.fromEntries(tones), rate: 10 + 50 * mist, size: 0.09, amp: 0.3 * mist },
    };
  }

  function notes(number, step) {
    const bar = barOf(KEY, setting, number);
    const chord = chordAt(number);
    const contour = folded(wave(step / STEPS + bar.phrase("contour")), 1.5 + bar.phrase("fold"));
    return [
      drums > 0 && step % (drums < 0.3 ? 8 : 4) === 0 && ["ds_kick", { amp: 0.15 + 0.3 * drums }],
      (step % 4 === 2 ? drums > 0.15 : bar.roll("hat", step) < 2.5 * (drums - 0.6)) &&
        ["ds_burst", { length: step % 4 === 2 ? 0.08 : 0.03, cutoff: 7000, amp: 0.2 * drums }],
      BASS_STEPS.includes(step) && ["ds_fold", { play: 1, freq: bar.pitch(chord, step % 8 === 3 ? 0 : -1) }],
      knobs.notes > 0 && euclid(knobs.notes, step + 2 * (number % 2)) && ["ds_fm", {
        freq: bar.pitch(chord + quantised(contour, 7), 2),
        ratio: metal > 0.6 ? 3.5 : 2,
        index: 0.2 + 6 * metal,
        length: bar.beat * 0.8,
        pan: bar.chance("pan", step) - 0.5,
        amp: 0.22,
      }],
    ].filter(Boolean);
  }

  return { bpm: knobs.tempo, master: masterOf(setting), parts: [{ level: 1, voices, notes }] };
}
