// Asks every case at once over the JSON API.

import { $, $$, data, element, show } from "../frame.js";

/** Why the network's answer fails a case, or null if it passes. */
async function faultIn({ method, target, body, mustContain, mustError }) {
  const sent = body && { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const answer = await (await fetch(target, { method, cache: "no-store", ...sent })).json();
  if (answer.apiVersion !== data.apiVersion) return `version ${answer.apiVersion}`;
  const code = answer.error?.code ?? null;
  if (code !== mustError) return `got ${code ?? "an answer"}`;
  const missing = mustContain.filter((part) => !JSON.stringify(answer).includes(part));
  return missing.length ? `lacks ${missing.join(", ")}` : null;
}

async function ask(question, cell) {
  show(cell, "…");
  const fault = await faultIn(question).catch(() => "no answer");
  cell.replaceChildren(fault ? `fail: ${fault}` : element("b", {}, "pass"));
  return !fault;
}

$("#run")?.addEventListener("click", async ({ target: button }) => {
  if (button.getAttribute("aria-disabled") === "true") return;
  button.setAttribute("aria-disabled", true);
  show($("#score"), "");
  const results = await Promise.all($$(".result").map((cell, at) => ask(data.cases[at], cell)));
  show($("#score"), `${results.filter(Boolean).length} of ${results.length} answered`);
  button.removeAttribute("aria-disabled");
});
