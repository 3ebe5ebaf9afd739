// Keeps the visitor's patch in the address bar, and takes it along to the clipboard and to signing in.

import { $, $$, show } from "../frame.js";
import { recall, remember } from "../session.js";
import { cueIn, fragmentOf } from "./link.js";
import { BadPatch, checked } from "./patch.js";
import { pause } from "./pause.js";
import { cueFrom, startOf } from "./timeline.js";

// Safari throws once a page has rewritten its address 100 times in 10 seconds.
const WRITE_MS = 150;
// A fragment does not come through the sign-in form, and `next` would show the server the patch.
const KEPT = "studio-patch";

export class Address {
  #stage;
  /** The fragment that waits to be written. */
  #due = "";
  /** Counts whatever outdates a fragment that is still being made. */
  #turn = 0;
  #isWriting = false;

  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    stage.addEventListener("edit", this.#write);
    stage.addEventListener("release", () => {
      this.#turn++;
      this.#flush();
      // A new entry, so that Back returns to the visitor's own patch.
      if (location.hash) history.pushState(null, "", location.pathname);
    });
    for (const type of ["edit", "release"]) stage.addEventListener(type, forgetCopy);
    addEventListener("hashchange", () => {
      this.#turn++;
      this.#due = "";
      forgetCopy();
      if (!location.hash) stage.follow();
      this.read();
    });
    $("#share").addEventListener("click", this.#copy);
    for (const link of $$(".sign-in")) link.addEventListener("click", this.#keep);
    addEventListener("pageshow", ({ persisted }) => persisted && remember(KEPT, null));
  }

  /** Opens the patch in the address or, with none, the one that was kept for signing in. */
  async read() {
    const kept = /** @type {any} */ (recall(KEPT));
    remember(KEPT, null);
    show($("#refusal"), "");
    try {
      const cue = await cueIn(location.hash);
      if (cue) this.#stage.open(cue);
      else if (kept) {
        this.#stage.open(cueFrom(checked(kept.patch), kept.start));
        this.#write();
      }
    } catch (failure) {
      if (!(failure instanceof BadPatch)) throw failure;
      show($("#refusal"), `That link holds no patch: ${failure.message}.`);
    }
  }

  #write = async () => {
    if (!this.#stage.hasChosen) return;
    const [turn, fragment] = [++this.#turn, await fragmentOf(this.#stage.cue)];
    if (turn !== this.#turn) return;
    this.#due = fragment;
    if (this.#isWriting) return;
    this.#isWriting = true;
    while (this.#due) {
      this.#flush();
      await pause(WRITE_MS);
    }
    this.#isWriting = false;
  };

  #flush() {
    if (this.#due) history.replaceState(null, "", this.#due);
    this.#due = "";
  }

  #keep = () => {
    const { hasChosen, mode, cue } = this.#stage;
    if (hasChosen || mode === "detached") remember(KEPT, { patch: cue.patch, start: startOf(cue) });
  };

  #copy = async () => {
    const { showsBroadcast, cue } = this.#stage;
    async function link() {
      const fragment = showsBroadcast ? "" : await fragmentOf(cue);
      return new Blob([location.origin + location.pathname + fragment], { type: "text/plain" });
    }
    try {
      // A promise, as Safari allows the clipboard only before the first await.
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": link() })]);
      show($("#shared"), showsBroadcast ? "Copied the link to the broadcast." : "Copied.");
    } catch {
      if (!showsBroadcast) this.#stage.takeCopy();
      show($("#shared"), "Copy the link from the address bar.");
    }
  };
}

/** What is on the clipboard is no longer what is on the screen. */
function forgetCopy() {
  show($("#shared"), "");
}
