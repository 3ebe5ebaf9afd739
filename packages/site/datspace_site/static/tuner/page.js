// The tuner. Input changes `heard`; the panel follows at once and the field on the next frame.

import { barAt, barMs, GENESIS_MS } from "../clock.js";
import { colourOf } from "../colours.js";
import { $, $$, data, element, moving, reducedMotion, show } from "../frame.js";
import { glyphOf, hueOf, SIZE } from "../glyph.js";
import { _, grouped } from "../labels.js";
import { recall, remember } from "../session.js";
import { readTape, record } from "../tape.js";
import {
  fromFragment,
  HIGHEST,
  LOWEST,
  megahertz,
  nextStation,
  onDial,
  reception,
  restingPlace,
} from "./dial.js";
import { openField } from "./field.js";
import { listen } from "./input.js";
import { openSound } from "./sound.js";

const NOISE_FRAME_MS = 1000 / 24;
const SETTLE_MS = 150;
// A dial that is still for this long has stopped at a station, and is not sweeping past it.
const REST_MS = 400;
const FADE_MS = 500;
const SEEK_MS = 1100;
const NO_GLYPH = new Uint8Array(SIZE * SIZE);

const { stations, clock } = data;
const [field, canvas, scale, needle] = ["#field", "canvas", "#scale", "#needle"].map((s) => $(s));
const [frequencyOut, sigmaOut, snrOut] = ["#frequency", "#sigma", "#snr"].map((s) => $(s));

const [linked, left] = [fromFragment(location.hash), fromFragment(recall("dial"))];
let heard = reception(linked ?? left ?? LOWEST, stations);
let draw = openField(canvas);
let size, drawn, seeking, settling, resting, sound;
let soundOn = false;

function tune(tenths) {
  if (onDial(tenths) === heard.tenths) return;
  const before = heard.locked;
  heard = reception(onDial(tenths), stations);
  showReception();
  if (heard.locked !== before) showLock();
  if (soundOn) playSound();
  show($("#off-dial"), "");
  clearTimeout(settling);
  settling = setTimeout(settle, SETTLE_MS);
  clearTimeout(resting);
  resting = setTimeout(rest, REST_MS);
}

function tuneByHand(tenths) {
  seeking = null;
  tune(tenths);
}

function letGo() {
  tuneByHand(restingPlace(heard));
  if (resting) rest();
}

function rest() {
  clearTimeout(resting);
  resting = null;
  if (heard.locked) record(heard.locked);
  showTape();
}

/** So that Back returns to this frequency, and the tape has the station that is being opened. */
function leave({ target }) {
  if (!target.closest("a")) return;
  settle();
  if (resting || target.closest("#locked")) rest();
}

function settle() {
  const hash = `#${megahertz(heard.tenths)}`;
  history.replaceState({ wasHere: true }, "", hash);
  remember("dial", hash);
  for (const link of $$(".bands a")) link.hash = hash;
}

function open() {
  // Enter straight after Seek means the station that the dial is gliding to.
  if (seeking) tuneByHand(seeking.to);
  $("#locked a")?.click();
}

function followFragment(hash) {
  const tenths = fromFragment(hash);
  if (tenths) tuneByHand(tenths);
  else if (hash) show($("#off-dial"), _("That link names no frequency from 87.5 to 108.0 MHz."));
  settle();
}

function showReception() {
  const { tenths, sigma, snr, locked } = heard;
  show(frequencyOut, megahertz(tenths));
  show(sigmaOut, sigma.toFixed(2));
  show(snrOut, `${snr < 0 ? "−" : "+"}${Math.abs(snr).toFixed(1)} dB`);
  const place = locked?.title ?? _("between stations");
  scale.setAttribute("aria-valuenow", tenths / 10);
  scale.setAttribute("aria-valuetext", `${megahertz(tenths)} MHz, ${place}`);
  needle.style.left = `${(100 * (tenths - LOWEST)) / (HIGHEST - LOWEST)}%`;
}

function showLock() {
  const { locked } = heard;
  $("#intro").hidden = Boolean(locked);
  $("#locked").replaceChildren(...(locked ? announcement(locked) : []));
  $(".panel").style.setProperty("--lock", locked ? colourOf(hueOf(locked.seed)) : "");
  $$(".mark").forEach((mark, at) => mark.classList.toggle("lit", stations[at] === locked));
  $("#glyph").hidden = !locked;
}

function announcement({ slug, title, summary }) {
  const link = element("a", { href: `/s/${slug}` }, title);
  return [element("p", { className: "name" }, link), element("p", {}, summary)];
}

function showTape() {
  // A menu of the owner's may have no tape.
  for (const count of $$("#tape-count")) show(count, String(readTape().length));
}

function showBar() {
  const now = Date.now();
  show($("#bar"), grouped(barAt(now, clock)));
  setTimeout(showBar, barMs(clock) - ((now - GENESIS_MS) % barMs(clock)));
}

function playSound() {
  const station = Math.max(0, stations.indexOf(heard.nearest));
  sound?.follow({ ...heard, station, on: soundOn && !document.hidden });
}

function pressSound() {
  sound ??= openSound(showSound);
  if (!sound.speaker.isHeld) soundOn = !soundOn;
  if (soundOn) sound.speaker.start();
  else sound.speaker.stop(FADE_MS);
  playSound();
  showSound();
}

function showSound() {
  const { isHeld } = sound.speaker;
  show($("#sound"), isHeld ? _("Resume") : _("Sound"));
  $("#sound").setAttribute("aria-pressed", soundOn && !isHeld);
}

function seek(direction) {
  const to = nextStation(seeking?.to ?? heard.tenths, stations, direction)?.tenths;
  if (!to) return;
  // Going round the end is a jump, or every station on the way would flash by.
  const goesRound = (to - heard.tenths) * direction < 0;
  if (reducedMotion.matches || goesRound) {
    tuneByHand(to);
    rest();
  } else {
    seeking = { from: heard.tenths, to, since: performance.now() };
  }
}

function animate(now) {
  requestAnimationFrame(animate);
  if (seeking) {
    const remaining = Math.min(1, Math.max(0, 1 - (now - seeking.since) / SEEK_MS));
    tune(seeking.to + (seeking.from - seeking.to) * remaining ** 2);
    if (resting && heard.locked?.tenths === seeking.to) rest();
    if (!remaining) seeking = null;
  }
  const { tenths, sigma, nearest, locked } = heard;
  // A locked picture is clean, so it has no noise to renew.
  const frame = reducedMotion.matches || locked ? tenths : Math.floor(now / NOISE_FRAME_MS);
  if (!size || (drawn?.frame === frame && drawn.heard === heard)) return;
  const cells = nearest ? (nearest.cells ??= glyphOf(nearest.seed)) : NO_GLYPH;
  draw?.({ size, cells, sigma, frame, hue: locked ? hueOf(locked.seed) : null });
  drawn = { frame, heard };
}

function start() {
  listen({ stations, tenths: () => heard.tenths, tune: tuneByHand, letGo, open }, field, scale);
  $("#seek-down").onclick = () => seek(-1);
  $("#seek-up").onclick = () => seek(1);
  $("#sound").onclick = pressSound;
  for (const press of ["click", "auxclick"]) addEventListener(press, leave);
  document.addEventListener("visibilitychange", playSound);
  // `settle` may have rewritten location.hash by the time that the event arrives.
  addEventListener("hashchange", ({ newURL }) => followFragment(new URL(newURL).hash));
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) settle();
    showTape();
  });
  // Without preventDefault the browser never gives a lost context back.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => ([draw, drawn] = [openField(canvas), null]));
  new ResizeObserver(([entry]) => ([size, drawn] = [entry.contentRect, null])).observe(field);
  showReception();
  showLock();
  showBar();
  showTape();
  needle.hidden = false;
  // Coming back to a station, by Back or by a band's link, is not finding it again.
  const isReturn = history.state?.wasHere || linked === left;
  if (location.hash || left) followFragment(location.hash);
  if (linked && !isReturn) rest();
  requestAnimationFrame(animate);
}

/** Opens the station that was linked to, or else the index. Each has a note under this fragment. */
function goWithoutField() {
  const station = linked && reception(restingPlace(heard), stations).locked;
  location.replace(`${station ? `/s/${station.slug}` : "/index/"}#dial-needs-webgl2`);
}

if (!moving) {
  if (draw) start();
  else goWithoutField();
}
