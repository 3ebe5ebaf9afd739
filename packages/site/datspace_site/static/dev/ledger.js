// Runs the two verifiers, shows what they find, and keeps the checkpoint for the next visit.

import { eventRow, newestEvents } from "../events.js";
import { $, grouped, show } from "../frame.js";
import { audit, demandGrowth, get } from "../verifier/audit.js";
import { openCheckpoint, openProof } from "../verifier/note.js";
import { auditInPython } from "../verifier/python.js";

const STORAGE_KEY = "ledger-trust";
const DEPLOYS_SHOWN = 20;
// The faults that forgetting the kept checkpoint could cure.
const AFTER_A_RESET = ["unsigned", "key changed", "truncated", "rewritten", "malformed"];

// Serves for this visit where storage is blocked.
let remembered = null;

function kept() {
  try {
    const { key, checkpoint } = JSON.parse(localStorage.getItem(STORAGE_KEY));
    return { key: String(key), checkpoint: String(checkpoint) };
  } catch {
    return remembered;
  }
}

function keep(trust) {
  remembered = trust;
  try {
    if (trust) localStorage.setItem(STORAGE_KEY, JSON.stringify(trust));
    else localStorage.removeItem(STORAGE_KEY);
  } catch {
    // See `remembered`.
  }
}

const count = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

function describe({ events, head, signed }, before) {
  const chain = events ? `Checked from 1 to ${grouped(events)}, ending in ${head.slice(0, 16)}.` : "";
  if (signed === null) return `${chain} It is not signed, so a cut or a whole rewrite would not show.`;
  const seen = Number(before?.checkpoint.split("\n")[1]);
  const since = before
    ? `It extends the checkpoint of ${count(seen, "event")} that this browser kept.`
    : "This browser had not seen it before, and will hold it to this from now on.";
  return `${chain} The signature covers ${count(signed, "event")}. ${since}`;
}

function verdictOf({ report, broken, message }, before) {
  if (report) return ["intact", `Intact: ${count(report.events, "event")}`, describe(report, before)];
  if (broken) return ["broken", `Broken: ${message}`, `The first fault found: ${broken}.`];
  return ["unread", "Could not check", `Nothing is proved either way: ${message}.`];
}

async function run(panel, verifier) {
  if (panel.dataset.state === "running") return;
  function say(state, verdict, detail) {
    panel.dataset.state = state;
    $("button", panel).setAttribute("aria-disabled", state === "running");
    show($(".verdict", panel), verdict);
    show($(".detail", panel), detail);
  }
  const [bar, before] = [$("progress", panel), kept()];
  bar.value = 0;
  say("running", "Checking", "Starting.");
  const outcome = await verifier(before, (done, total) => {
    bar.value = done / total;
    say("running", "Checking", `${grouped(done)} of ${count(total, "event")}.`);
  });
  // If another check has kept a checkpoint meanwhile, this one was not held against it.
  const isLatest = kept()?.checkpoint === before?.checkpoint;
  if (outcome.report?.trust && isLatest) keep(outcome.report.trust);
  if (outcome.report) showReport(outcome.report);
  $("#prove").hidden = !outcome.report?.signed;
  $("#reset").hidden = !(before && AFTER_A_RESET.includes(outcome.broken));
  if (before) show($("#kept"), `${before.key}\n\n${before.checkpoint}`);
  say(...verdictOf(outcome, before));
}

function showReport({ types }) {
  const counts = Object.entries(types).map(([type, n]) => `${type} ${grouped(n)}`);
  show($("#types"), counts.join(" · "));
}

async function auditAndListDeploys(before, progress) {
  const deploys = [];
  const outcome = await audit(before, progress, (event) => event.type === "deploy" && deploys.push(event));
  $("#deployed tbody").replaceChildren(...deploys.slice(-DEPLOYS_SHOWN).reverse().map(eventRow));
  $("#no-deploys").hidden = deploys.length > 0 || !outcome.report;
  return outcome;
}

export function checkLedger() {
  newestEvents()
    .then((events) => $("#newest tbody").replaceChildren(...events.map(eventRow)))
    // The audit reads the same log, and says what is wrong with it.
    .catch(() => {});
  return run($("#javascript"), auditAndListDeploys);
}

async function prove(seq, save) {
  const [path, trust] = [`/ledger/proof/${seq}`, kept()];
  const text = await get(path);
  if (text === null) return `There is no signed event ${seq}.`;
  const proof = await openProof(text, trust.key, seq);
  // A signature alone would pass for a fork made with the same key.
  await demandGrowth(await openCheckpoint(trust), proof);
  Object.assign(save, { href: path, download: `event-${seq}.tlog-proof`, hidden: false });
  return `Proved, in a tree of ${proof.size} by a path of ${proof.hashes}: ${proof.entry}`;
}

$("#javascript button").onclick = checkLedger;
$("#python button").onclick = () => run($("#python"), auditInPython);
$("#reset button").onclick = () => {
  keep(null);
  $("#javascript button").focus();
  checkLedger();
};
$("#prove").onsubmit = async (event) => {
  event.preventDefault();
  const [form, save] = [event.target, $("#prove a")];
  save.hidden = true;
  const said = await prove(form.seq.valueAsNumber, save).catch((error) => `Not proved: ${error.message}.`);
  show($("output", form), said);
};
