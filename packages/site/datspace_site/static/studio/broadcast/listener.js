// What the page says of the broadcast, and a listener's three buttons.

import { $, element, show } from "../../frame.js";
import { keepUp } from "../../live.js";
import { BadPatch } from "../patch.js";

const POLL_SECONDS = 3;

/** @param {string} time */
const spoken = (time) =>
  new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

export class Listener {
  #stage;
  #trouble = "";
  #shownLines = "";

  /** @param {import("../stage.js").Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    $("#follow").addEventListener("click", () => {
      stage.follow();
      $(stage.air.live ? "#detach" : "#play").focus();
    });
    $("#detach").addEventListener("click", () => {
      stage.detach();
      $("#follow").focus();
    });
    $("#copy").addEventListener("click", () => {
      stage.takeCopy();
      $("#follow").focus();
    });
  }

  /** @param {() => boolean} isHeard */
  tuneIn(isHeard) {
    keepUp("/studio/air", {
      pollSeconds: POLL_SECONDS,
      isHeard,
      onNews: (news, isPushed) => {
        this.#stage.air.hasSocket = isPushed;
        this.#trouble = "";
        try {
          this.#stage.hear(news);
        } catch (failure) {
          if (!(failure instanceof BadPatch)) throw failure;
          this.#say("The studio plays a patch that this page cannot. Reload it.");
        }
      },
      onFailure: (cause) => this.#say(`Out of touch: ${cause}. It will come back by itself.`),
    });
  }

  draw() {
    const { air, mode, changes, isListening, hasChosen } = this.#stage;
    $("[data-lamp]")?.toggleAttribute("hidden", !air.live);
    $("#air").hidden = !air.since;
    if (!air.since) return;
    show($("#lamp"), air.live ? "On air" : "Off air");
    $("#lamp").classList.toggle("live", air.live);
    const when = `${air.live ? "Since" : "It ended"} ${spoken(air.since)}.`;
    show($("#air-status"), this.#trouble || `${when} ${this.#standing()}`);
    const invitation = air.live ? "Listen in" : "Play the last patch";
    show($("#follow"), isListening ? "Rejoin" : invitation);
    $("#follow").hidden = !(hasChosen || mode === "detached" || (isListening && changes.size));
    $("#detach").hidden = mode !== "following";
    $("#copy").hidden = !isListening;
  }

  /** @param {number} now Each line appears when its change lands. */
  showLines(now) {
    const lines = this.#stage.air.said.filter(({ at }) => at <= now);
    const keys = JSON.stringify(lines);
    if (keys === this.#shownLines) return;
    this.#shownLines = keys;
    // Those that are shown stay, so that a screen reader says only the new ones.
    const shown = new Map([...$("#said").children].map((item) => [item.dataset.key, item]));
    for (const { at, text } of lines) {
      if (shown.delete(`${at} ${text}`)) continue;
      const item = element("li", { dir: "auto" }, text);
      item.dataset.key = `${at} ${text}`;
      $("#said").append(item);
    }
    for (const item of shown.values()) item.remove();
  }

  /** @param {string} trouble */
  #say(trouble) {
    this.#trouble = trouble;
    this.draw();
  }

  #standing() {
    const { mode, missed, hasChosen } = this.#stage;
    if (mode === "own")
      return hasChosen ? "You have a patch of your own." : "The patch is yours to change.";
    if (mode === "hosting") return "Your changes land on a coming bar, for you and for everyone.";
    if (mode === "following") return "What you turn or mute, only you hear.";
    if (!missed) return "You are detached.";
    return `You are detached, and ${missed} ${missed === 1 ? "change" : "changes"} behind.`;
  }
}
