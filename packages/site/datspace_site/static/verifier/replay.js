// Rehashes the served events, holds them to a checkpoint, and names the first that is bad.

import { Broken, Unreadable } from "./basics.js";
import { follow, GENESIS, hashesOfEvent, missing } from "./chain.js";
import { Frontier } from "./merkle.js";
import { eventsBetween, extendsTree, pages } from "./reading.js";

/** @import { LedgerEvent } from "./chain.js" */
/** @import { Get, Tree } from "./reading.js" */
/**
 * Told how many events have been checked, of how many, and which were the latest.
 * @typedef {(done: number, total: number, page: LedgerEvent[]) => void} Progress
 */
/**
 * All that a reader needs to go on after the events that it has checked.
 * @typedef {{ size: number, peaks: string[], head: string, types: Record<string, number> }} Place
 */

export class Replay {
  head = GENESIS;
  /** @type {Record<string, number>} */
  types = Object.create(null);
  /** @type {Place | null} Of the events that are signed. */
  place = null;
  #get;
  #signed;
  // Of the events that are signed.
  #tree = new Frontier();
  /**
   * Where each page began, so that a search for a bad event reads only one page again.
   * @type {Frontier[]}
   */
  #marks = [];

  /**
   * @param {Get} get
   * @param {Tree | null} signed
   * @param {Place | null} start
   */
  constructor(get, signed, start = null) {
    this.#get = get;
    this.#signed = signed;
    if (!start) return;
    this.place = start;
    this.head = { seq: start.size, hash: start.head };
    this.#tree = new Frontier(start.size, start.peaks);
    Object.assign(this.types, start.types);
  }

  /**
   * As `follow`, from the first event, and names the first bad one.
   * @param {Progress} progress
   */
  async run(progress) {
    try {
      await this.follow(progress);
    } catch (error) {
      // An event whose hash was redone breaks the chain later, or not at all.
      const seq = error instanceof Broken && (await this.#firstUnsigned());
      if (!seq) throw error;
      const message = `from event ${seq} on, the events served are not the ones signed`;
      throw new Broken("rewritten", message, seq);
    }
  }

  /**
   * Throws Broken or Unreadable.
   * @param {Progress} progress
   */
  async follow(progress) {
    const signedSize = this.#signed?.size ?? 0;
    for await (const [page, total] of pages(this.#get, this.head.seq)) {
      this.#marks.push(this.#tree.copy());
      const hashes = await Promise.all(page.map(hashesOfEvent));
      for (const [at, event] of page.entries()) {
        const [link, leaf] = hashes[at];
        this.head = follow(this.head, event, link);
        this.types[event.type] = (this.types[event.type] ?? 0) + 1;
        if (this.#tree.size < signedSize) await this.#tree.append(leaf);
        if (event.seq === signedSize) {
          const { size, peaks } = this.#tree;
          this.place = { size, peaks, head: link, types: { ...this.types } };
        }
      }
      progress(this.head.seq, total, page);
    }
    await this.#demandAllSigned();
  }

  async #demandAllSigned() {
    const [signed, served] = [this.#signed, this.#tree.size];
    if (signed && served < signed.size) {
      const counts = `${signed.size} events are signed and only ${served} are served`;
      throw new Broken("truncated", `${counts}: ${missing(served + 1, signed.size)}`, served + 1);
    }
    if (signed && (await this.#tree.root()) !== signed.root) {
      throw new Broken("rewritten", "the events served are not the ones that were signed");
    }
  }

  /** Of the events that the chain took. Null too if the server will not help to find it. */
  async #firstUnsigned() {
    try {
      if (await this.#isSigned(this.#tree)) return null;
      const ends = [...this.#marks, this.#tree];
      const at = await this.#lastSigned(ends);
      const tree = ends[at].copy();
      const steps = [tree.copy()];
      for (const event of await eventsBetween(this.#get, tree.size, ends[at + 1].size)) {
        const [, leaf] = await hashesOfEvent(event);
        await tree.append(leaf);
        steps.push(tree.copy());
      }
      return steps[await this.#lastSigned(steps)].size + 1;
    } catch (error) {
      if (error instanceof Broken || error instanceof Unreadable) return null;
      throw error;
    }
  }

  /**
   * Its place among growing trees, of which the first is signed and the last is not.
   * @param {Frontier[]} trees
   */
  async #lastSigned(trees) {
    let [good, bad] = [0, trees.length - 1];
    while (bad - good > 1) {
      const middle = Math.floor((good + bad) / 2);
      if (await this.#isSigned(trees[middle])) good = middle;
      else bad = middle;
    }
    return good;
  }

  /** @param {Frontier} tree */
  async #isSigned(tree) {
    if (!this.#signed) return true;
    return extendsTree(this.#get, this.#signed, { size: tree.size, root: await tree.root() });
  }
}
