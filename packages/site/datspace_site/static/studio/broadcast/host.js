// The owner's side: going on air from this tab, sending its changes, and saying when they do not air.

import { $, $$, element, show } from "../../frame.js";
import { grouped } from "../../labels.js";
import { RequestFailure } from "../../request.js";
import { recall, remember } from "../../session.js";
import { BadPatch, brief, checked, isSame, oneLine } from "../patch.js";
import { pause } from "../pause.js";
import { Desk, Refusal } from "./desk.js";

/** @typedef {import("../patch.js").Patch} Patch */

const LOOK_MS = 3000;
// Leaves room under the studio's five changes a second for an agent's.
const SEND_MS = 400;
const RETRY_MS = 2000;
// Two taps are not always counted as a double click, and an answer can come between them.
const DOUBLE_TAP_MS = 500;
const MOST_TRIES = 3;
const LINE = "studio-line";

/** @param {Patch} patch */
const loading = (patch) => [{ op: "load", values: brief(patch) }];
/** @param {string} text */
const warn = (text) => show($("#host-fault"), text);

/** @param {unknown} failure */
function wordsFor(failure) {
  if (failure instanceof RequestFailure) return `Not confirmed: ${failure.message}.`;
  if (failure instanceof Refusal) return failure.message;
  if (failure instanceof BadPatch) return "This page cannot play the studio’s patch. Reload it.";
  reportError(failure);
  return "This page has failed. Reload it.";
}

export class Host {
  #stage;
  #desk = new Desk(() => this.#take());
  #line = $("#say").line;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #isBusy = false;
  #isSending = false;
  #wasSignedIn = false;
  #wasTakenOver = false;
  /** @type {Patch | null} */
  #prepared = null;
  #shown = { revision: -1, standing: "", failure: "" };

  /** @param {import("../stage.js").Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    stage.addEventListener("edit", this.#send);
    stage.addEventListener("change", () => {
      if (this.#desk.isOurs && stage.mode === "following") stage.host();
    });
    stage.addEventListener("clash", () =>
      warn("Your last change was left out: it no longer fits after an agent’s."),
    );
    addEventListener("beforeunload", (leaving) => stage.hasUnsent && leaving.preventDefault());
    $("#switch").addEventListener("click", this.#switch);
    $("#prepared button").addEventListener("click", () => {
      stage.change("prepared", (patch) => Object.assign(patch, this.#prepared));
      $("#switch").focus();
    });
    $("#say").addEventListener("submit", this.#say);
    this.#line.value = recall(LINE) ?? "";
    this.#line.addEventListener("input", () => remember(LINE, this.#line.value));
  }

  /** Keeps looking while this browser is the owner's. If not, it looks when the tab is next shown. */
  async watch() {
    for (;;) {
      const isIdle = document.hidden && !this.#desk.isOurs;
      const isStranger =
        !isIdle && (await this.#inTurn(() => this.#desk.look())) && !this.#desk.state;
      if (!(isIdle || isStranger)) await pause(LOOK_MS);
      else await new Promise((wake) => addEventListener("visibilitychange", wake, { once: true }));
    }
  }

  draw() {
    const [{ state, canAir }, { mode, air, patch }] = [this.#desk, this.#stage];
    const standing = this.#standing();
    if (standing !== this.#shown.standing) warn(standing);
    this.#shown.standing = standing;
    $("#host").hidden = !state;
    $("#sign-in").hidden = !canAir || Boolean(state);
    $("#notices .sign-in").hidden = !this.#wasSignedIn || Boolean(state);
    if (!state) return;
    const start = air.live ? "Take over" : "Go on air";
    show($("#switch"), mode === "hosting" ? "Go off air" : start);
    const others = Math.max(state.listeners - Number(air.hasSocket), 0);
    show($("#listeners"), `${grouped(others)} ${others === 1 ? "listener" : "listeners"}`);
    $("#say").hidden = $("#revisions").hidden = mode !== "hosting";
    const prepared = air.live ? null : this.#prepared;
    const isShown = isSame(prepared, patch);
    $("#prepared").hidden = !prepared;
    $("#prepared button").hidden = isShown;
    const what = isShown
      ? "It is the patch on this page."
      : "The patch on this page would air in its place.";
    show($("#prepared span"), `“${prepared?.name}” was prepared off air. ${what}`);
    if (state.revision !== this.#shown.revision) {
      this.#shown.revision = state.revision;
      $("#revisions ol").replaceChildren(...state.history.map(this.#item));
    }
    for (const button of $$("#host button")) button.ariaDisabled = this.#isBusy;
  }

  /** Why this tab's changes do not air, if its owner might think that they do. */
  #standing() {
    const [{ state, isOurs }, { mode, air }] = [this.#desk, this.#stage];
    if (!state && this.#wasSignedIn) {
      if (!air.live) return "You are signed out. Your patch is kept here.";
      return "You are signed out, so your changes no longer go on air. They are kept here, and the broadcast plays on.";
    }
    if (!air.live || mode === "hosting" || this.#isBusy) return "";
    if (isOurs) return "This patch is not the one on air. Take over to air it, or listen in.";
    return this.#wasTakenOver ? "The studio is now played from elsewhere." : "";
  }

  /** Brings the stage into line with the desk's last answer. */
  #take() {
    const [stage, { state, isOurs }] = [this.#stage, this.#desk];
    this.#wasSignedIn ||= Boolean(state);
    this.#wasTakenOver =
      Boolean(state?.live) && !isOurs && (this.#wasTakenOver || stage.mode === "hosting");
    if (state?.landsAt) {
      const { live, since, revision, bar, landsAt, patch } = state;
      const cues = [{ revision, bar, at: Date.parse(landsAt), patch }];
      stage.hear({ type: "change", live, since, cues, said: [] });
    }
    if (stage.mode === "hosting" && !state) stage.takeCopy();
    else if (stage.mode === "hosting" && !isOurs) stage.leave();
    this.#prepared = state && !state.landsAt ? checked(state.patch) : null;
    stage.offer(this.#prepared);
  }

  /**
   * Runs a task after those before it. If it fails, says why and gives undefined.
   * @type {<T>(task: () => Promise<T>, advice?: string) => Promise<T | undefined>}
   */
  #inTurn(task, advice = "") {
    const turn = this.#queue.then(task).catch((failure) => {
      this.#shown.failure =
        failure instanceof RequestFailure ? `${wordsFor(failure)} ${advice}` : "";
      warn(this.#shown.failure || wordsFor(failure));
      return undefined;
    });
    this.#queue = turn;
    return turn;
  }

  /** @param {() => Promise<unknown>} task A button's. Until it is over, the buttons do nothing. */
  async #press(task) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    warn("");
    this.draw();
    const turn = this.#inTurn(() => this.#flush().then(task), "Try again.");
    await Promise.all([turn, pause(DOUBLE_TAP_MS)]);
    this.#isBusy = false;
    this.draw();
  }

  #switch = () => {
    const [stage, desk] = [this.#stage, this.#desk];
    if (stage.mode === "hosting") return this.#press(() => desk.post("off"));
    // As the page is at the press. A follower takes the broadcast as it is, without their own mutes.
    const { patch, mode, air } = stage;
    const edits = mode === "following" ? [] : loading(patch);
    const body = air.live ? { edits, take_over: true } : { edits, base: desk.state?.revision };
    return this.#press(async () => {
      if (await desk.post("on", body)) stage.host(patch);
      else if (desk.state)
        warn("Not on air yet: the studio changed just now. Look, and press again.");
    });
  };

  /** @param {SubmitEvent} event */
  #say = (event) => {
    event.preventDefault();
    const typed = this.#line.value;
    if (!oneLine(typed)) return;
    this.#press(async () => {
      const isSaid = await this.#desk.post("edits", {
        edits: [{ op: "set", say: oneLine(typed) }],
      });
      if (isSaid && this.#line.value.startsWith(typed))
        this.#line.value = this.#line.value.slice(typed.length);
      remember(LINE, this.#line.value);
    });
  };

  #send = async () => {
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.#stage.hasUnsent) {
      const advice = "Your changes have yet to go on air, and will be sent again.";
      await pause((await this.#inTurn(() => this.#flush(), advice)) ? SEND_MS : RETRY_MS);
    }
    this.#isSending = false;
  };

  /**
   * Airs the patch with this tab's changes, on condition that nobody else has made one meanwhile.
   * If one has, the stage has heard of it from the answer, so the next try holds both.
   */
  async #flush() {
    const stage = this.#stage;
    for (let tries = 0; tries < MOST_TRIES && stage.hasUnsent; tries++) {
      const [settle, { patch, air }] = [stage.seal(), stage];
      const body = { edits: loading(patch), base: air.revision };
      try {
        if (!isSame(patch, air.newest.patch) && !(await this.#desk.post("edits", body))) continue;
      } catch (failure) {
        if (failure instanceof Refusal) settle();
        throw failure;
      }
      settle();
      if ($("#host-fault").textContent === this.#shown.failure) warn("");
      break;
    }
    return true;
  }

  /** @param {import("./desk.js").Revision} revision */
  #item = ({ revision, at, by, said }) => {
    const author = by.startsWith("tab_") ? "by hand" : "by an agent or a command";
    const time = new Date(at).toLocaleTimeString("en", { timeStyle: "short" });
    const text = element("span", {}, `${revision}, ${time}, ${author}. ${said.join(" ")}`);
    const ariaLabel = `Go back to revision ${revision}`;
    const back = element("button", { type: "button", ariaLabel }, "Go back");
    back.addEventListener("click", () =>
      this.#press(async () => {
        if (await this.#desk.post("revert", { revision })) $("#revisions summary").focus();
      }),
    );
    return element("li", {}, text, back);
  };
}
