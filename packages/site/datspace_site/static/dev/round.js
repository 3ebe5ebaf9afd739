// One look at the ledger, by one verifier or both. Each press starts a new one, and only a fault
// outlives the look that found it.

import { audit, failureOf } from "../verifier/audit.js";
import { getter } from "../verifier/getter.js";
import { auditInPython } from "../verifier/python.js";
import { cosignaturesOn } from "../verifier/witness.js";
import {
  forgetFault,
  isDamaged,
  keep,
  keepFault,
  keepVisit,
  lastFault,
  lastVisit,
  recall,
  setAside,
} from "./memory.js";

/** @import { Outcome } from "../verifier/audit.js" */
/** @import { LedgerEvent } from "../verifier/chain.js" */
/** @import { Kept } from "./memory.js" */
/** @typedef {"javascript" | "python"} Verifier */
/** @typedef {{ verdict: "running", done: number, total: number, waitSeconds?: number }} Running */
/** @typedef {Running | Outcome} Check */
/** @typedef {"new" | "all" | "anew"} Depth The last also sets aside what was kept. */

const DEPLOYS_SHOWN = 20;
const NEWEST_SHOWN = 50;
// The first of these that any check has is the round's.
const PRECEDENCE = ["broken", "intact", "running", "unread"];
/** @type {Running} */
const STARTING = { verdict: "running", done: 0, total: 0 };

export class Round {
  /** @type {Map<Verifier, Check>} */
  checks;
  /** @type {Kept} */
  kept = { text: null, trust: null };
  /** What an earlier round found. While there is one, every event is read. */
  earlierFault = lastFault();
  /**
   * Oldest first, as is `newest`. Both are vouched for only while the round is intact.
   * @type {LedgerEvent[]}
   */
  deploys = [];
  /** @type {LedgerEvent[]} */
  newest = [];
  /** @type {import("../verifier/witness.js").Cosignature[]} */
  cosignatures = [];
  finished = Promise.resolve();
  #ended = new AbortController();
  #onChange;

  /**
   * @param {Verifier[]} verifiers
   * @param {Depth} depth
   * @param {() => void} onChange
   */
  constructor(verifiers, depth, onChange) {
    this.checks = new Map(verifiers.map((verifier) => [verifier, STARTING]));
    this.isAnew = depth === "anew";
    this.depth = depth;
    this.#onChange = onChange;
  }

  /**
   * What the page says of the ledger. A fault that either verifier finds stands, until that one
   * finds none or the ledger is trusted anew.
   * @returns {Check}
   */
  get finding() {
    /** @param {Check} check */
    const rank = (check) => PRECEDENCE.indexOf(check.verdict);
    const [first] = [...this.checks.values()].sort((a, b) => rank(a) - rank(b));
    if (!this.earlierFault || first.verdict === "broken") return first;
    const again = this.isAnew ? first : this.checks.get(this.earlierFault.by);
    return again && again.verdict !== "unread" ? again : this.earlierFault;
  }

  /** What the ledger is held to. */
  get before() {
    return this.isAnew ? null : this.kept.trust;
  }

  start() {
    this.finished = this.#run();
  }

  async #run() {
    this.kept = await recall();
    if (this.#ended.signal.aborted) return;
    await Promise.all([...this.checks.keys()].map((verifier) => this.#check(verifier)));
    if (this.#ended.signal.aborted) return;
    this.#remember();
    this.#onChange();
  }

  end() {
    this.#ended.abort();
  }

  /** @param {Verifier} verifier */
  async #check(verifier) {
    let latest = STARTING;
    /** @type {(done: number, total: number) => void} */
    const progress = (done, total) => {
      latest = { verdict: "running", done, total };
      this.#tell(verifier, latest);
    };
    const options = {
      signal: this.#ended.signal,
      /** @param {number} waitSeconds */
      onWait: (waitSeconds) => this.#tell(verifier, { ...latest, waitSeconds }),
    };
    if (verifier === "python") {
      return this.#tell(verifier, await auditInPython(this.before, progress, options));
    }
    const visit = this.depth === "new" && this.before && !this.earlierFault ? lastVisit() : null;
    [this.deploys, this.newest] = [visit?.deploys ?? [], visit?.newest ?? []];
    /** @type {import("../verifier/replay.js").Progress} */
    const list = (done, total, page) => {
      // A reading that starts again drops what it had listed.
      const isEarlier = (/** @type {LedgerEvent} */ { seq }) => seq < page[0].seq;
      const deploys = page.filter((event) => event.type === "deploy");
      this.deploys = [...this.deploys.filter(isEarlier), ...deploys].slice(-DEPLOYS_SHOWN);
      this.newest = [...this.newest.filter(isEarlier), ...page].slice(-NEWEST_SHOWN);
      progress(done, total);
    };
    let outcome = await audit(getter(options), this.before, list, visit?.place);
    try {
      const trust = outcome.verdict === "intact" && outcome.report.trust;
      if (trust) this.cosignatures = await cosignaturesOn(getter(options), trust.checkpoint);
    } catch (error) {
      outcome = failureOf(error);
    }
    this.#tell(verifier, outcome);
  }

  /** @type {(verifier: Verifier, check: Check) => void} */
  #tell(verifier, check) {
    this.checks.set(verifier, check);
    // At once, in case the page is left. JavaScript's is preferred: each visit runs it again.
    const own = this.checks.get("javascript");
    if (own?.verdict === "broken") keepFault({ ...own, by: "javascript" });
    else if (check.verdict === "broken") keepFault({ ...check, by: verifier });
    this.#onChange();
  }

  #remember() {
    const { finding, kept } = this;
    if (finding.verdict !== "intact") return;
    forgetFault(this.earlierFault);
    if (isDamaged(kept) && !this.isAnew) return;
    if (this.isAnew && kept.text !== null) setAside(kept);
    keep(finding.report.trust, kept);
    const own = this.checks.get("javascript");
    const place = own?.verdict === "intact" ? own.report.place : null;
    const isSigned = (/** @type {LedgerEvent} */ { seq }) => seq <= (place?.size ?? 0);
    const [deploys, newest] = [this.deploys.filter(isSigned), this.newest.filter(isSigned)];
    keepVisit(place && { place, deploys, newest });
  }
}
