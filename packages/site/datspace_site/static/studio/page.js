// The studio page: joins the stage to the deck, the editor, the broadcast and the address bar.

import { Deck } from "../fm/deck.js";
import { $, $$, data, reducedMotion, show } from "../frame.js";
import { isAssetsOnly } from "../hosts.js";
import { Address } from "./address.js";
import { Host } from "./broadcast/host.js";
import { Listener } from "./broadcast/listener.js";
import { Editor } from "./editor/editor.js";
import { Player } from "./player.js";
import { Recorder } from "./recorder.js";
import { Stage } from "./stage.js";

const deck = new Deck(Player);
const stage = new Stage(deck.clock);
const address = new Address(stage);
const [editor, listener, host] = [new Editor(stage), new Listener(stage), new Host(stage)];
new Recorder(deck, stage);

let shown = { patch: stage.patch, count: -1 };
let actsOnce = false;

function draw() {
  shown.patch = stage.patch;
  for (const part of [editor, listener, host]) part.draw();
}

function frame() {
  requestAnimationFrame(frame);
  const now = deck.clock.now();
  // A cue has landed.
  if (stage.patch !== shown.patch) draw();
  listener.showLines(now);
  const count = deck.playing && !reducedMotion.matches ? stage.placeAt(now).count : -1;
  if (count !== shown.count) editor.showStep(count);
  shown = { ...shown, count };
}

/**
 * A double click on a button is one press. By its second half the button may do the opposite, or
 * another may have moved into its place.
 * @param {MouseEvent} click
 */
function dropSecondClick(click) {
  const target = /** @type {Element} */ (click.target);
  if (click.detail === 1) actsOnce = Boolean(target.closest("button:not(.repeats, .repeats *)"));
  else if (click.detail > 1 && actsOnce) {
    click.preventDefault();
    click.stopPropagation();
  }
}

stage.addEventListener("change", draw);
addEventListener("click", dropSecondClick, { capture: true });
$("#dismiss").addEventListener("click", () => {
  for (const notice of $$("#notices p")) show(notice, "");
});

deck.tune({ score: stage, sigma: 0, knot: [2, 3, 4], axes: ["length", "bite"] });
draw();
frame();
address.read().then(() => {
  if (isAssetsOnly(location, data.domains)) return;
  listener.tuneIn(() => deck.playing);
  host.watch();
});
