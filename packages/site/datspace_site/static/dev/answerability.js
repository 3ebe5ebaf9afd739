// Asks every case at once over the JSON API.

import { $, $$, data, element, show } from "../frame.js";
import { _ } from "../labels.js";
import { RequestFailure, request } from "../request.js";
import { callOnPress } from "./calls.js";

/** Why the network's answer fails a case, or null if it passes. */
async function faultIn({ method, target, body, mustContain, mustError }) {
  const sent = body && { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const answer = await (await request(target, { method, cache: "no-store", ...sent })).json();
  if (answer.apiVersion !== data.apiVersion) return _("version %(version)s", { version: answer.apiVersion });
  const code = answer.error?.code ?? null;
  if (code !== mustError) return _("got %(what)s", { what: code ?? _("an answer") });
  const missing = mustContain.filter((part) => !JSON.stringify(answer).includes(part));
  return missing.length ? _("lacks %(what)s", { what: missing.join(", ") }) : null;
}

/** True or false, or the RequestFailure that left the case unjudged. */
async function ask(question, cell) {
  show(cell, "…");
  const fault = await faultIn(question).catch((error) => (error instanceof RequestFailure ? error : _("no answer")));
  if (fault instanceof RequestFailure) {
    show(cell, _("no reply"));
    return fault;
  }
  cell.replaceChildren(fault ? _("fail: %(fault)s", { fault }) : element("b", {}, _("pass")));
  return !fault;
}

function score(results) {
  const unjudged = results.filter((result) => result instanceof RequestFailure);
  const count = results.filter((result) => result === true).length;
  const passed = _("%(count)s of %(total)s answered", { count, total: results.length });
  if (!unjudged.length) return passed;
  // The longest wait, since the next run asks them all.
  const { message } = unjudged.sort((a, b) => b.retrySeconds - a.retrySeconds)[0];
  if (unjudged.length === results.length) return _("Could not ask: %(cause)s.", { cause: message });
  return _("%(passed)s. Could not ask %(count)s: %(cause)s.", { passed, count: unjudged.length, cause: message });
}

async function askAll() {
  show($("#score"), "");
  const results = await Promise.all($$(".result").map((cell, at) => ask(data.cases[at], cell)));
  show($("#score"), score(results));
}

if ($("#run")) callOnPress($("#run"), askAll);
