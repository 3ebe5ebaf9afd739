// Save as WAV: records what the speakers get, from the start of a bar, in real time.

import { STEPS } from "../fm/patterns.js";
import { $, data, element, show } from "../frame.js";
import { pause } from "./pause.js";
import { stepFrom, stepMs } from "./timeline.js";

// For the tap to load, and for a player that has just begun to be under way.
const READY_MS = 600;
const LOOK_MS = 100;
// The limiter looks ahead, and so delays the sound.
const LIMITER_S = 0.008;

export class Recorder {
  #deck;
  #stage;
  /** @type {AbortController | null} */
  #take = null;

  /**
   * @param {import("../fm/deck.js").Deck} deck
   * @param {import("./stage.js").Stage} stage
   */
  constructor(deck, stage) {
    this.#deck = deck;
    this.#stage = stage;
    $("#record").addEventListener("click", this.#press);
  }

  #press = async () => {
    if (this.#take) return this.#take.abort();
    this.#take = new AbortController();
    show($("#record"), "Cancel");
    show($("#recorded"), "Recording from the next bar.");
    let outcome = "Nothing was saved.";
    try {
      const wav = await this.#record(Number($("#bars").value), this.#take.signal);
      if (wav) outcome = `Saved as ${save(wav, this.#stage.patch.name)}.`;
    } finally {
      this.#take = null;
      show($("#record"), "Save as WAV");
      show($("#recorded"), outcome);
    }
  };

  /** @type {(bars: number, signal: AbortSignal) => Promise<Blob | null>} */
  async #record(bars, signal) {
    const deck = this.#deck;
    if (deck.isIdle) deck.button.click();
    while (!deck.playing && !deck.isIdle && !signal.aborted) await pause(LOOK_MS);
    const { output } = deck;
    if (!output) return null;
    const { context } = output;
    await context.audioWorklet.addModule(data.tap);

    let step = stepFrom(this.#stage.cues, deck.clock.now() + READY_MS);
    while (step.count % STEPS) step = stepFrom(this.#stage.cues, step.time + 1);
    const { contextTime, performanceTime } = context.getOutputTimestamp();
    const start = contextTime + (step.time - deck.clock.at(performanceTime)) / 1000 + LIMITER_S;
    const seconds = (bars * STEPS * stepMs(step.patch)) / 1000;
    const [first, length] = [start, seconds].map((time) => Math.round(time * context.sampleRate));
    const tap = new AudioWorkletNode(context, "tap", {
      numberOfOutputs: 0,
      processorOptions: { first, length },
    });
    /** @type {Float32Array[]} */
    const channels = [];
    tap.port.onmessage = (message) => channels.push(...message.data);
    output.connect(tap);
    while (!channels.length && deck.playing && !signal.aborted) await pause(LOOK_MS);
    tap.port.postMessage("stop");
    output.disconnect(tap);
    return channels.length ? wavOf(channels, context.sampleRate) : null;
  }
}

/** @type {(channels: Float32Array[], rate: number) => Blob} 16-bit stereo PCM. */
function wavOf([left, right], rate) {
  const samples = new Int16Array(2 * left.length);
  left.forEach((value, at) => {
    [samples[2 * at], samples[2 * at + 1]] = [value * 32767, right[at] * 32767];
  });
  const size = (/** @type {number} */ bytes) => new Uint32Array([bytes]);
  const format = [new Uint16Array([1, 2]), size(rate), size(4 * rate), new Uint16Array([4, 16])];
  const header = ["RIFF", size(36 + samples.byteLength), "WAVEfmt ", size(16), ...format];
  return new Blob([...header, "data", size(samples.byteLength), samples], { type: "audio/wav" });
}

/** @type {(wav: Blob, name: string) => string} */
function save(wav, name) {
  const stem =
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "patch";
  const link = element("a", { href: URL.createObjectURL(wav), download: `${stem}.wav` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  return link.download;
}
