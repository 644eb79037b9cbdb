import { hashPair } from '@noisy-channel/core';
import type { Bag } from '../bag.js';
import type { Candidates, Scorer } from '../scorer.js';
import { EMPTY, type Contest, type PrefixTree } from './prefix-tree.js';

/** The log probability that each word wins one of the network's contests. A state is a prefix. */
export class ContestScorer implements Scorer {
  readonly start: number = EMPTY;
  next: number = EMPTY;

  constructor(
    private readonly tree: PrefixTree,
    private readonly contest: Contest,
  ) {}

  begin(bag: Bag): void {
    this.tree.begin(bag);
  }

  prepare(states: Int32Array): void {
    const fresh = states.filter((prefix) => !this.tree.hasRun(prefix));
    if (fresh.length > 0) this.tree.run(Int32Array.from(new Set(fresh)));
  }

  preview(state: number, candidates: Candidates, from: number, to: number, weight: number): void {
    const { entries, totals } = candidates;
    for (let at = from; at < to; at++) totals[at] += weight * this.score(state, entries[at]);
  }

  step(state: number, entry: number): number {
    this.next = this.tree.extend(state, entry);
    return this.score(state, entry);
  }

  finish(state: number): number {
    const { tree } = this;
    return this.contest === tree.rest ? 0 : this.score(state, tree.counts.length - 1);
  }

  contextAfter(state: number, entry: number): number {
    return hashPair(this.tree.lastEntries.values[state], entry);
  }

  bounds(): Float64Array {
    return new Float64Array(this.tree.counts.length);
  }

  private score(prefix: number, entry: number): number {
    const { tree, contest } = this;
    if (!tree.hasRun(prefix)) tree.run(Int32Array.of(prefix));
    const copies = contest === tree.rest ? tree.countUnplaced(prefix, entry) : tree.counts[entry];
    const logit = contest.keys.dotRow(entry, contest.queries.values[prefix]);
    return logit - contest.logTotals.values[prefix] + (copies > 1 ? Math.log(copies) : 0);
  }
}
