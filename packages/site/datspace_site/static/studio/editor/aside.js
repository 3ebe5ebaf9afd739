// What a track has no room for just now: steps past its loop, its other pattern, and other voices'
// knobs. It comes back when the control that put it aside is turned back.

/**
 * @typedef {import("../patch.js").Track} Track
 * @typedef {{steps: Track["steps"], euclid?: Track["euclid"], knobs: Record<string, Track["knobs"]>}} Whole
 */

/** @param {Track} track */
const shapeOf = ({ id, voice, loop, steps, euclid }) =>
  JSON.stringify([id, voice, loop, steps, euclid]);

export class Aside {
  /** @type {Map<string, Whole>} By shape, so that Undo finds it again and another patch does not. */
  #kept = new Map();

  /** @type {(track: Track) => Whole} What the track has, and what was put aside from it. */
  wholeOf(track) {
    const kept = this.#kept.get(shapeOf(track)) ?? { steps: [], knobs: {} };
    const { steps, euclid, loop } = track;
    const hits = euclid?.hits === loop ? Math.max(loop, kept.euclid?.hits ?? 0) : euclid?.hits;
    return {
      steps: euclid ? kept.steps : [...steps, ...kept.steps.filter(({ at }) => at >= loop)],
      euclid: euclid ? { ...euclid, hits: Number(hits) } : kept.euclid,
      knobs: { ...kept.knobs, [track.voice]: track.knobs },
    };
  }

  /** @type {(track: Track, whole: Whole) => void} For the track as an edit left it. */
  keep(track, whole) {
    this.#kept.set(shapeOf(track), whole);
  }
}

/** @type {(whole: Whole, loop: number, isEuclid: boolean) => object} As much as fits the loop. */
export function patternOf({ steps, euclid }, loop, isEuclid) {
  const within = steps.filter(({ at }) => at < loop);
  if (!isEuclid) return { loop, steps: within, euclid: undefined };
  const hits = Math.min(euclid?.hits ?? within.length, loop);
  return { loop, steps: [], euclid: { ...euclid, hits } };
}
