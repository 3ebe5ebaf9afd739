// Shows the state. Nothing else writes to the ledger's parts of the page.

import { showEvents } from "../events.js";
import { $, show } from "../frame.js";
import { _, grouped, ngettext } from "../labels.js";
import { formerTrust, isDamaged, written } from "./memory.js";

/** @import { Report } from "../verifier/audit.js" */
/** @import { State } from "./ledger.js" */
/** @import { Proof } from "./proof.js" */
/** @import { Check, Round, Running, Verifier } from "./round.js" */

/** @type {Verifier[]} */
const VERIFIERS = ["javascript", "python"];

/** @param {number} count */
const eventsIn = (count) => ngettext("%(num)s event", "%(num)s events", count);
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
    if (!known) return _("Intact: %(events)s", { events: eventsIn(events) });
    const read = grouped(events - known + sampled);
    return ngettext(
      "No fault in %(read)s of %(num)s event",
      "No fault in %(read)s of %(num)s events",
      events,
      { read },
    );
  }
  if (check.verdict === "broken") return _("Broken: %(fault)s", { fault: check.message });
  return check.verdict === "running" ? _("Checking") : _("Could not check");
}

/** @type {(check: Check, round: Round) => string} */
function detail(check, round) {
  if (check.verdict === "intact") return describeReport(check.report, round);
  if (check.verdict === "broken")
    return _("The first fault found: %(kind)s.", { kind: check.kind });
  if (check.verdict === "running") return describeProgress(check);
  return _("Nothing is proved either way: %(cause)s.", { cause: check.message });
}

/** @param {Running} running */
function describeProgress({ done, total, waitSeconds }) {
  const far = total
    ? ngettext("%(done)s of %(num)s event.", "%(done)s of %(num)s events.", total, {
        done: grouped(done),
      })
    : _("Starting.");
  if (!waitSeconds) return far;
  const time = ngettext("%(num)s second", "%(num)s seconds", waitSeconds);
  const wait = _("This address has asked too often; going on after %(time)s.", { time });
  return `${far} ${wait}`;
}

/** @type {(report: Report, round: Round) => string} */
function describeReport({ events, head, signed, known, sampled }, round) {
  const hash = head.slice(0, 16);
  const said = [];
  if (known) {
    said.push(
      ngettext(
        "Checked %(num)s new event, ending in %(hash)s.",
        "Checked %(num)s new events, ending in %(hash)s.",
        events - known,
        { hash },
      ),
      _(
        "Of the %(known)s before, %(sampled)s were picked at random and read again. Either button reads them all.",
        {
          known: grouped(known),
          sampled: grouped(sampled),
        },
      ),
    );
  } else if (events) {
    said.push(
      _("Checked from 1 to %(last)s, ending in %(hash)s.", { last: grouped(events), hash }),
    );
  }
  if (signed === null) {
    said.push(_("It is not signed, so a cut or a whole rewrite would not show."));
    return said.join(" ");
  }
  said.push(
    _("The signature covers %(events)s.", { events: eventsIn(signed) }),
    describeHistory(round),
  );
  return said.join(" ") + describeCosigners(round.cosignatures);
}

/** @param {import("../verifier/witness.js").Cosignature[]} cosignatures */
function describeCosigners(cosignatures) {
  const each = cosignatures.map(({ name, time }) => {
    const at = new Date(time * 1000).toISOString();
    return _("%(name)s on %(day)s at %(time)s UTC", {
      name,
      day: at.slice(0, 10),
      time: at.slice(11, 19),
    });
  });
  if (!each.length) return "";
  const witnesses = each.reduce((first, next) => _("%(first)s, and %(next)s", { first, next }));
  const said = _("Cosigned by %(witnesses)s, under keys that this site names.", { witnesses });
  return ` ${said}`;
}

/** @param {Round} round */
function describeHistory({ before, kept, isAnew }) {
  if (isAnew) return _("This browser will hold it to this from now on.");
  if (isDamaged(kept)) return _("It could not be compared with an earlier visit.");
  if (!before)
    return _("This browser had not seen it before, and will hold it to this from now on.");
  const seen = Number(before.checkpoint.split("\n")[1]);
  return ngettext(
    "It extends the checkpoint of %(num)s event that this browser kept.",
    "It extends the checkpoint of %(num)s events that this browser kept.",
    seen,
  );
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
    say("idle", _("Not run"), panel.dataset.note ?? "");
  } else if (check.verdict === "intact" && round.finding.verdict === "broken") {
    say(
      "unread",
      _("Overruled"),
      _("This check found no fault, but the other did. Run both again."),
    );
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
  if (proof.verdict === "running") return _("Checking");
  if (proof.verdict === "broken") return _("Not proved: %(fault)s.", { fault: proof.message });
  if (proof.verdict === "unread") return _("Could not check: %(cause)s.", { cause: proof.message });
  const { size, hashes, entry } = proof;
  const said = _("Proved, in a tree of %(size)s by a path of %(hashes)s: %(entry)s", {
    size,
    hashes,
    entry,
  });
  return said + describeCosigners(proof.cosignatures);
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
    ? _("These come from the events that were just checked.")
    : _("None has been recorded yet.");
  if (!report) note = _("They are listed once the ledger has passed its check.");
  if (finding.verdict === "broken") note = _("None is listed, because the ledger is broken.");
  show($("#deploys-note"), note);
}
