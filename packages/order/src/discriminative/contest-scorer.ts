import { hashPair, type IntList } from '@noisy-channel/core';
import type { Bag } from '../bag.js';
import type { Candidates, Frontier, Scorer } from '../scorer.js';
import { EMPTY, type PrefixTree } from './prefix-tree.js';

/** The log probability that each word wins one of the network's contests. A state is a prefix. */
export class ContestScorer implements Scorer {
  readonly start: number = EMPTY;
  next: number = EMPTY;
  private readonly rows: IntList;

  constructor(
    private readonly tree: PrefixTree,
    private readonly contest: 'sentence' | 'rest',
  ) {
    this.rows = contest === 'sentence' ? tree.sentenceRows : tree.restRows;
  }

  begin(bag: Bag): void {
    this.tree.begin(bag);
  }

  prepare(frontier: Frontier): void {
    this.tree.run(frontier);
  }

  preview(frontier: Frontier, candidates: Candidates, weight: number): void {
    this.tree.run(frontier);
    const { states } = frontier;
    const { size, parents, entries, totals } = candidates;
    const [rows, floats] = [this.rows.values, this.tree.floats];
    for (let at = 0; at < size; at++) {
      totals[at] += weight * floats[rows[states[parents[at]]] + entries[at]];
    }
  }

  step(state: number, entry: number): number {
    const row = this.rowOf(state);
    this.next = this.tree.extend(state, entry);
    return this.tree.floats[row + entry];
  }

  /** With no words left, there is no contest among them. */
  finish(state: number): number {
    if (this.contest === 'rest') return 0;
    const row = this.rowOf(state);
    return this.tree.floats[row + this.tree.boundary];
  }

  contextAfter(state: number, entry: number): number {
    return hashPair(this.tree.lastEntries.values[state], entry);
  }

  bounds(): Float64Array {
    return new Float64Array(this.tree.boundary + 1);
  }

  private rowOf(prefix: number): number {
    if (!this.tree.hasRun(prefix)) this.tree.run({ states: Int32Array.of(prefix), count: 1 });
    return this.rows.values[prefix];
  }
}
