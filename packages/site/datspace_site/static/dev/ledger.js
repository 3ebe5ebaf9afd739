// The page's one state. A press changes it, and `draw` then shows all of it.

import { $ } from "../frame.js";
import { draw } from "./draw.js";
import { prove } from "./proof.js";
import { Round } from "./round.js";

/** @import { Trust } from "../verifier/audit.js" */
/** @import { Proof } from "./proof.js" */
/** @import { Depth, Verifier } from "./round.js" */
/**
 * @typedef {object} State
 * @property {Round} round
 * @property {Trust | null} trust What a proof is held to: the newest that passed.
 * @property {Proof | null} proof
 */

/** @type {State} */
const state = { round: new Round(["javascript"], "new", update), trust: null, proof: null };

function update() {
  const { finding, kept } = state.round;
  if (finding.verdict === "intact") state.trust = finding.report.trust;
  else if (finding.verdict !== "running") state.trust = kept.trust;
  draw(state);
}

/** @type {(verifiers: Verifier[], depth: Depth) => void} */
function startRound(verifiers, depth) {
  state.round.end();
  state.round = new Round(verifiers, depth, update);
  update();
  state.round.start();
}

/**
 * @param {Verifier[]} verifiers
 * @param {Depth} depth
 */
export function checkLedger(verifiers = ["javascript"], depth = "new") {
  state.proof = null;
  startRound(verifiers, depth);
}

/** Counts the events that the page has just added. It stops no check, and drops no proof. */
export async function recount() {
  const { round } = state;
  await round.finished;
  if (state.round !== round || round.finding.verdict !== "intact") return;
  const hasPython = round.checks.get("python")?.verdict === "intact";
  startRound(hasPython ? ["javascript", "python"] : ["javascript"], "new");
}

/** @param {SubmitEvent} event */
async function proveOne(event) {
  event.preventDefault();
  if (!state.trust) return;
  /** @type {Proof} */
  const running = { verdict: "running" };
  state.proof = running;
  update();
  const proof = await prove($("#prove input").valueAsNumber, state.trust);
  if (state.proof === running) state.proof = proof;
  update();
}

/** @type {(verifier: Verifier, verifiers: Verifier[]) => void} */
function offer(verifier, verifiers) {
  $(`#${verifier} button`).onclick = () => {
    if (state.round.checks.get(verifier)?.verdict !== "running") checkLedger(verifiers, "all");
  };
}

offer("javascript", ["javascript"]);
// With JavaScript beside it, so that the two verdicts are of the same moment.
offer("python", ["javascript", "python"]);
$("#reset button").onclick = () => {
  $("#javascript button").focus();
  checkLedger(["javascript"], "anew");
};
$("#prove").onsubmit = proveOne;
// Back can bring the page out of the browser's cache, with the verdict of that day.
addEventListener("pageshow", (event) => event.persisted && checkLedger());
