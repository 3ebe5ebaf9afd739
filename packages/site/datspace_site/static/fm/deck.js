// What the fm and studio pages share: the scope, the pad, the readouts and Play (deck.html).

import { barAt, beatAt } from "../clock.js";
import { $, $$, data, reducedMotion, show } from "../frame.js";
import { boot } from "./engine.js";
import { Pad } from "./pad.js";
import { Player } from "./player.js";
import { Scope } from "./scope.js";
import { SharedTime } from "./time.js";

const FRAME_MS = 15;
const STILL_TURN_MS = 1500;
const LABELS = { stopped: "Play", starting: "Warming up", playing: "Stop", stopping: "Fading" };

export class Deck {
  time = new SharedTime();
  button = $("#play");
  #scope = new Scope($("#scope"));
  #pad = new Pad($("#scope"), $$(".axes input"), (position) => this.#bend(position));
  #station = null;
  #state = "stopped";
  #player = null;
  #probes = null;
  #lastFrame = 0;
  #isStale = true;

  constructor() {
    this.button.addEventListener("click", () => (this.playing ? this.#stop() : this.#start()));
    requestAnimationFrame(this.#frame);
  }

  get playing() {
    return this.#state === "playing";
  }

  /** A station is { score, sigma, hue, knot, axes }. With null there is nothing to play. */
  tune(station) {
    this.#station = station;
    this.#isStale = true;
    this.#scope.tint(station?.hue ?? null);
    $$(".axes b").forEach((label, axis) => show(label, station?.axes[axis] ?? ""));
    if (this.playing) station ? this.#player.retune(station.score) : this.#stop();
    this.#enter(this.#state);
  }

  /** Changes the score of the station that is tuned, with no break in its sound. */
  adjust(score) {
    this.#station = { ...this.#station, score };
    if (this.playing) this.#player.adjust(score);
  }

  async #start() {
    if (this.#state !== "stopped" || !this.#station) return;
    this.#enter("starting");
    show($("#fault"), "");
    let context;
    try {
      // Made before the first await, while the browser still counts the press.
      context = new AudioContext({ sampleRate: 48000 });
      const { score } = this.#station;
      const engine = await boot(data.engine, context, console.error);
      this.#player = new Player(engine, this.time, this.#station?.score ?? score);
      this.#probes = engine.probes;
      this.#enter("playing");
      if (!this.#station) this.#stop();
    } catch (failure) {
      console.error(failure);
      if (context && context.state !== "closed") context.close();
      show($("#fault"), "The sound engine did not start. Check your connection and press Play again.");
      this.#enter("stopped");
    }
  }

  async #stop() {
    this.#enter("stopping");
    await this.#player.stop().catch(console.error);
    this.#player = this.#probes = null;
    this.#enter("stopped");
  }

  #enter(state) {
    this.#state = state;
    this.#pad.live = this.playing;
    show(this.button, LABELS[state]);
    // Not `disabled`, which would drop the keyboard's focus.
    this.button.ariaDisabled = !(this.playing || (state === "stopped" && this.#station));
  }

  #bend(position) {
    this.#isStale = true;
    if (this.playing) this.#player.bend(position);
  }

  #frame = (time) => {
    requestAnimationFrame(this.#frame);
    if (time - this.#lastFrame < FRAME_MS) return;
    this.#lastFrame = time;
    this.#showReadouts();
    const { knot, sigma = 1 } = this.#station ?? {};
    if (reducedMotion.matches) {
      if (!this.#isStale) return;
      this.#scope.wipe();
      if (knot) this.#scope.traceKnot(knot, STILL_TURN_MS);
    } else if (this.#probes) this.#scope.traceSound(this.#probes);
    else if (knot) this.#scope.traceKnot(knot, time);
    this.#scope.paint(sigma, this.#pad.position);
    this.#isStale = false;
  };

  #showReadouts() {
    const [score, now] = [this.#station?.score, this.time.now()];
    show($("#bar"), score ? String(barAt(now, score)) : "–");
    show($("#beat"), score ? String(beatAt(now, score) + 1) : "–");
    show($("#bpm"), score ? String(score.bpm) : "–");
  }
}
