// Three canvases in which every pixel is ink or paper.

import { pixel } from "../colours.js";
import { $, data, reducedMotion, show } from "../frame.js";
import { glyphOf, growth, SIZE } from "../glyph.js";
import { _ } from "../labels.js";

const FRAME_MS = 1000 / 24;
const [PAPER, INK] = [pixel("var(--paper)"), pixel("var(--ink)")];

function paint(canvas, isLit) {
  const image = new ImageData(canvas.width, canvas.height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let at = 0; at < pixels.length; at++) {
    pixels[at] = isLit(at % image.width, Math.floor(at / image.width)) ? INK : PAPER;
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function cellAt(cells, x, y, side) {
  const inside = Math.min(x, y) >= 0 && Math.max(x, y) < SIZE * side;
  return inside && cells[Math.floor(y / side) * SIZE + Math.floor(x / side)];
}

/** A study with a slider, whose noise is renewed while it is on the screen. */
function noisy(figure, isLit) {
  const [canvas, slider] = [$("canvas", figure), $("input", figure)];
  let timer;
  function redraw() {
    const value = slider.valueAsNumber;
    show($(".reading-out", figure), value.toFixed(2));
    paint(canvas, (x, y) => isLit(x, y, value));
  }
  slider.oninput = redraw;
  new IntersectionObserver((entries) => {
    clearInterval(timer);
    if (!entries.at(-1).isIntersecting) return;
    timer = setInterval(() => reducedMotion.matches || redraw(), FRAME_MS);
  }).observe(canvas);
  redraw();
}

function grow(seed, name) {
  const [stages, panel] = [growth(seed), SIZE * 3 + 8];
  paint($("#growth canvas"), (x, y) => cellAt(stages[Math.floor(x / panel)], x % panel, y, 3));
  show($("#growth output"), name);
}

const first = glyphOf(data.stations[0].seed);
noisy($(".study#denoising"), (x, y, sigma) => {
  const signal = cellAt(first, x - 12, y - 12, 4) ? 1 : -1;
  return signal * (1 - sigma) + 1.6 * sigma * (2 * Math.random() - 1) > 0;
});
noisy($(".study#threshold"), (x, _, amount) => x / 191 + amount * (Math.random() - 0.5) > 0.5);

let grown = 0;
function growNext() {
  const { seed, slug } = data.stations[grown++ % data.stations.length];
  grow(seed, slug);
}
$("[name=next]").onclick = growNext;
$("[name=random]").onclick = () => {
  const words = [...crypto.getRandomValues(new Uint32Array(4))];
  const seed = words.map((word) => word.toString(16).padStart(8, "0")).join("");
  grow(seed, _("seed %(seed)s", { seed: seed.slice(0, 8) }));
};
growNext();
