// The owner's side: going on air from this tab, and sending its changes one request at a time.

import { $, element, show } from "../frame.js";
import { grouped } from "../labels.js";
import { RequestFailure, request } from "../request.js";
import { editsBetween } from "./edits.js";
import { brief } from "./patch.js";

/**
 * @typedef {{revision: number, at: string, by: string, said: string[]}} Revision
 * @typedef {{revision: number, patch: any, live: boolean, listeners: number, host?: string,
 *   bar?: number, landsAt?: string, history: Revision[]}} Desk
 */

const LOOK_MS = 3000;
// Leaves room under the studio's five changes a second for an agent's.
const SEND_MS = 400;
const RETRY_MS = 2000;

/** The studio said no. Its message is whole sentences. */
class Refusal extends Error {}

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Host {
  #tab = `tab_${crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0")}`;
  #stage;
  /** @type {Desk | null} */
  #desk = null;
  // Counts this tab's own requests, whose answers outdate a look that was under way.
  #posts = 0;
  #isSending = false;
  #listed = -1;

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    stage.addEventListener("edit", this.#send);
    $("#switch").addEventListener("click", this.#switch);
    $("#say").addEventListener("submit", this.#say);
  }

  /** Keeps looking, for as long as this browser is the owner's. */
  async watch() {
    for (; ; await pause(LOOK_MS)) {
      if (document.hidden && this.#stage.mode !== "hosting") continue;
      const posts = this.#posts;
      const seen = await request("/studio/desk", { cache: "no-store" })
        .then((reply) => reply.json())
        .catch(() => null);
      if (!seen || posts !== this.#posts || posts % 2) continue;
      $("#sign-in").hidden = !seen.canAir || Boolean(seen.desk);
      this.#take(seen.desk ?? null);
      if (!seen.desk) return;
    }
  }

  draw() {
    const [desk, isHosting] = [this.#desk, this.#stage.mode === "hosting"];
    $("#host").hidden = !desk;
    if (!desk) return;
    const start = desk.live ? "Take over" : "Go on air";
    show($("#switch"), isHosting ? "Go off air" : start);
    // One of the sockets is this tab's.
    const others = Math.max(desk.listeners - 1, 0);
    show($("#listeners"), `${grouped(others)} ${others === 1 ? "listener" : "listeners"}`);
    $("#say").hidden = $("#revisions").hidden = !isHosting;
    if (desk.revision === this.#listed) return;
    this.#listed = desk.revision;
    $("#revisions ol").replaceChildren(...desk.history.map(this.#item));
  }

  /** @param {Desk | null} desk */
  #take(desk) {
    this.#desk = desk;
    if (this.#stage.mode === "hosting" && desk?.host !== this.#tab) {
      if (desk?.live) show($("#host-fault"), "The studio is now played from elsewhere.");
      this.#stage.follow();
    }
    this.draw();
  }

  /** @type {(route: string, body?: object) => Promise<Desk>} */
  async #post(route, body) {
    this.#posts++;
    try {
      const reply = await request(`/console/studio/${route}`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ tab: this.#tab, ...body }),
      });
      if (reply.status === 401) throw new Refusal("You are signed out. Sign in again.");
      const { desk, error } = await reply.json();
      if (error) throw new Refusal(`${error.message} ${error.fix}`);
      const { revision, bar, landsAt, patch } = desk;
      if (landsAt) this.#stage.expect({ revision, bar, at: Date.parse(landsAt), patch });
      show($("#host-fault"), "");
      this.#take(desk);
      return desk;
    } finally {
      this.#posts++;
    }
  }

  /** @param {unknown} failure */
  #report(failure) {
    if (failure instanceof Refusal) return show($("#host-fault"), failure.message);
    if (!(failure instanceof RequestFailure)) throw failure;
    show($("#host-fault"), `Not sent: ${failure.message}.`);
  }

  /** @type {(route: string, body?: object) => Promise<boolean>} */
  async #tried(route, body) {
    try {
      await this.#post(route, body);
      this.#stage.refresh();
      return true;
    } catch (failure) {
      this.#report(failure);
      return false;
    }
  }

  #switch = async () => {
    const stage = this.#stage;
    if (stage.mode === "hosting") return this.#tried("off");
    // A follower airs the broadcast as it is, without their own mutes.
    const patch = stage.mode === "following" ? stage.newest.patch : stage.patch;
    const edits = [{ op: "load", values: brief(patch) }];
    if (!(await this.#tried("on", { edits, take_over: Boolean(this.#desk?.live) }))) return;
    if (location.hash) history.pushState(null, "", location.pathname);
    stage.host();
  };

  /** @param {SubmitEvent} event */
  #say = async (event) => {
    event.preventDefault();
    const edits = [{ op: "set", say: $("#say").line.value }];
    if (await this.#tried("edits", { edits })) $("#say").reset();
  };

  #send = async () => {
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.#stage.mode === "hosting" && this.#stage.changes.size) {
      await pause(await this.#sendChanges());
    }
    this.#isSending = false;
  };

  /** Gives the milliseconds to wait. Changes that did not arrive are kept for another try. */
  async #sendChanges() {
    const stage = this.#stage;
    const [sent, edits] = [new Map(stage.changes), editsBetween(stage.newest.patch, stage.patch)];
    try {
      if (edits.length) await this.#post("edits", { edits });
    } catch (failure) {
      this.#report(failure);
      if (failure instanceof RequestFailure) {
        return Math.max(RETRY_MS, 1000 * (failure.retrySeconds ?? 0));
      }
    }
    for (const [control, change] of sent) {
      if (stage.changes.get(control) === change) stage.changes.delete(control);
    }
    stage.refresh();
    return SEND_MS;
  }

  /** @param {Revision} revision */
  #item = ({ revision, at, by, said }) => {
    const author = by.startsWith("tab_") ? "by hand" : "by an agent";
    const time = new Date(at).toLocaleTimeString("en", { timeStyle: "short" });
    const text = element("span", {}, `${revision}, ${time}, ${author}. ${said.join(" ")}`);
    const ariaLabel = `Go back to revision ${revision}`;
    const back = element("button", { type: "button", ariaLabel }, "Go back");
    back.addEventListener("click", async () => {
      if (await this.#tried("revert", { revision })) $("#revisions summary").focus();
    });
    return element("li", {}, text, back);
  };
}
