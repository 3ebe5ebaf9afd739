// Shows what was decided: the system, the scale, the measures, and who chose.

import { $, $$, data, show } from "../frame.js";
import { credit } from "./decide.js";
import { isLocked, runnerUp } from "./score.js";

/** @typedef {{ system: string, systems: Record<string, number>, sigma: number }} Decision */

/** @param {any} reply From `decide`. */
export function showStation(reply) {
  const { key, decision } = reply;
  show($("#sigma"), decision.sigma.toFixed(2));
  show($("#key"), key);
  for (const kind of ["system", "scale"]) {
    show($(`#${kind}`), decision[kind]);
    show($(`#${kind}-mood`), data.moods[decision[kind]]);
  }
  for (const row of $$("[data-measure]")) {
    const name = row.dataset.measure;
    const value = decision.systems[name] ?? decision[name];
    row.classList.toggle("chosen", name === decision.system);
    row.style.setProperty("--share", value);
    show($("b", row), `${Math.round(value * 100)}%`);
  }
  show($("#reception"), reception(decision));
  show($("#credit"), credit(reply));
  $("#retry").hidden = reply.source !== "local";
  $("#station").hidden = false;
}

export function hideStation() {
  show($("#sigma"), "–");
  $("#station").hidden = $("#retry").hidden = true;
}

/** @param {Decision} decision */
function reception(decision) {
  if (isLocked(decision)) return "A clear winner, so the station is locked and there is no hiss.";
  const second = runnerUp(decision);
  return second
    ? `A close call, so you can hear ${second.name} on the same frequency, and hiss.`
    : "Some doubt, which you can hear as hiss.";
}
