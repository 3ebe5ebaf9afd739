// Shows the state. Nothing else writes to the ledger's parts of the page.

import { showEvents } from "../events.js";
import { $, grouped, show } from "../frame.js";
import { formerTrust, isDamaged, written } from "./memory.js";

/** @import { Report } from "../verifier/audit.js" */
/** @import { State } from "./ledger.js" */
/** @import { Proof } from "./proof.js" */
/** @import { Check, Round, Running, Verifier } from "./round.js" */

/** @type {Verifier[]} */
const VERIFIERS = ["javascript", "python"];

/** @type {(number: number, noun: string) => string} */
const count = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
/** @param {string} word */
const quotedForShell = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** @param {State} state */
export function draw({ round, trust, proof }) {
  $("#standing").dataset.state = round.finding.verdict;
  show($("#standing a"), headline(round.finding));
  for (const verifier of VERIFIERS) drawCheck(verifier, round);
  drawKept(round);
  $("#prove").hidden = !trust;
  drawProof(proof);
  drawEvents(round);
}

/** @param {Check} check */
function headline(check) {
  if (check.verdict === "intact") {
    const { events, known, sampled } = check.report;
    const all = count(events, "event");
    return known ? `No fault in ${grouped(events - known + sampled)} of ${all}` : `Intact: ${all}`;
  }
  if (check.verdict === "broken") return `Broken: ${check.message}`;
  return check.verdict === "running" ? "Checking" : "Could not check";
}

/** @type {(check: Check, round: Round) => string} */
function detail(check, round) {
  if (check.verdict === "intact") return describeReport(check.report, round);
  if (check.verdict === "broken") return `The first fault found: ${check.kind}.`;
  if (check.verdict === "running") return describeProgress(check);
  return `Nothing is proved either way: ${check.message}.`;
}

/** @param {Running} running */
function describeProgress({ done, total, waitSeconds }) {
  const far = total ? `${grouped(done)} of ${count(total, "event")}.` : "Starting.";
  if (!waitSeconds) return far;
  return `${far} This address has asked too often; going on after ${count(waitSeconds, "second")}.`;
}

/** @type {(report: Report, round: Round) => string} */
function describeReport({ events, head, signed, known, sampled }, round) {
  const ending = `ending in ${head.slice(0, 16)}.`;
  let chain = events ? `Checked from 1 to ${grouped(events)}, ${ending}` : "";
  if (known) {
    const read = `Checked ${count(events - known, "new event")}, ${ending}`;
    const sample = `Of the ${grouped(known)} before, ${grouped(sampled)} were picked at random`;
    chain = `${read} ${sample} and read again. Either button reads them all.`;
  }
  if (signed === null) {
    return `${chain} It is not signed, so a cut or a whole rewrite would not show.`;
  }
  const covered = `The signature covers ${count(signed, "event")}.`;
  return `${chain} ${covered} ${describeHistory(round)}${describeCosigners(round.cosignatures)}`;
}

/** @param {import("../verifier/witness.js").Cosignature[]} cosignatures */
function describeCosigners(cosignatures) {
  const each = cosignatures.map(({ name, time }) => {
    const at = new Date(time * 1000).toISOString();
    return `${name} on ${at.slice(0, 10)} at ${at.slice(11, 19)} UTC`;
  });
  return each.length ? ` Cosigned by ${each.join(", and ")}, under keys that this site names.` : "";
}

/** @param {Round} round */
function describeHistory({ before, kept, isAnew }) {
  if (isAnew) return "This browser will hold it to this from now on.";
  if (isDamaged(kept)) return "It could not be compared with an earlier visit.";
  if (!before) return "This browser had not seen it before, and will hold it to this from now on.";
  const seen = Number(before.checkpoint.split("\n")[1]);
  return `It extends the checkpoint of ${count(seen, "event")} that this browser kept.`;
}

/** @type {(verifier: Verifier, round: Round) => void} */
function drawCheck(verifier, round) {
  const [panel, check] = [$(`#${verifier}`), round.checks.get(verifier)];
  /** @type {(state: string, verdict: string, more: string) => void} */
  function say(state, verdict, more) {
    panel.dataset.state = state;
    show(panel.querySelector(".verdict"), verdict);
    show(panel.querySelector(".detail"), more);
  }
  panel.querySelector("button").setAttribute("aria-disabled", check?.verdict === "running");
  panel.querySelector("progress").value = share(check);
  if (!check) {
    say("idle", "Not run", panel.dataset.note ?? "");
  } else if (check.verdict === "intact" && round.finding.verdict === "broken") {
    say("unread", "Overruled", "This check found no fault, but the other did. Run both again.");
  } else {
    say(check.verdict, headline(check), detail(check, round));
  }
}

/**
 * How much of the ledger it has found sound.
 * @param {Check | undefined} check
 */
function share(check) {
  if (check?.verdict === "running") return check.total > 0 ? check.done / check.total : 0;
  return check?.verdict === "intact" ? 1 : 0;
}

/** @param {Round} round */
function drawKept({ finding, kept, isAnew, earlierFault }) {
  const stands = finding === earlierFault;
  const differs = finding.verdict === "broken" && finding.onlyAgainstKept;
  const isLost = finding.verdict === "intact" && isDamaged(kept) && !isAnew;
  $("#reset").hidden = !differs && !isLost && !stands;
  $("#stands").hidden = !stands;
  $("#differs").hidden = !differs;
  $("#lost").hidden = !isLost;
  $("#kept").hidden = kept.text === null;
  show($("#kept"), written(kept));

  const former = formerTrust();
  $("#former").hidden = !former;
  show($("#former pre"), former);
  offerFile($("#former a"), "ledger-checkpoints.txt", former);
}

/** @param {Proof | null} proof */
function drawProof(proof) {
  show($("#prove output"), proof ? describeProof(proof) : "");
  $("#proved").hidden = proof?.verdict !== "proved";
  if (proof?.verdict !== "proved") return;
  const name = `event-${proof.seq}.tlog-proof`;
  offerFile($("#proved a[download]"), name, proof.text);
  show($("#proof-key code"), proof.key);
  show($("#proof-command code"), `datspace verify ${name} --key ${quotedForShell(proof.key)}`);
}

/** @param {Proof} proof */
function describeProof(proof) {
  if (proof.verdict === "running") return "Checking";
  if (proof.verdict === "broken") return `Not proved: ${proof.message}.`;
  if (proof.verdict === "unread") return `Could not check: ${proof.message}.`;
  return `Proved, in a tree of ${proof.size} by a path of ${proof.hashes}: ${proof.entry}${describeCosigners(proof.cosignatures)}`;
}

/**
 * The link holds the text itself, so what is saved is what was checked.
 * @type {(link: HTMLAnchorElement, name: string, text: string) => void}
 */
function offerFile(link, name, text) {
  link.download = name;
  link.href = `data:application/octet-stream,${encodeURIComponent(text.toWellFormed())}`;
}

/** @param {Round} round */
function drawEvents({ checks, finding, deploys, newest }) {
  // The lists are the JavaScript verifier's, and stand only if no check has found a fault.
  const own = checks.get("javascript");
  const report = finding.verdict === "intact" && own?.verdict === "intact" ? own.report : null;
  // Events after the checkpoint are in the chain, but nobody has signed for them.
  const last = report ? (report.signed ?? report.events) : 0;
  const vouched = deploys.filter((event) => event.seq <= last);
  showEvents($("#deployed"), vouched.toReversed(), { isDated: true });
  showEvents($("#newest"), report ? newest.toReversed() : []);
  $("#deployed").hidden = !vouched.length;
  $("#checked-events").hidden = !report;
  const types = Object.entries(report?.types ?? {});
  show($("#types"), types.map(([type, n]) => `${type} ${grouped(n)}`).join(" · "));

  let note = vouched.length
    ? "These come from the events that were just checked."
    : "None has been recorded yet.";
  if (!report) note = "They are listed once the ledger has passed its check.";
  if (finding.verdict === "broken") note = "None is listed, because the ledger is broken.";
  show($("#deploys-note"), note);
}
