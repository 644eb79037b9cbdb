import { withRoom } from '@noisy-channel/core';
import type { Candidates, Frontier } from '../scorer.js';

/** The hypotheses that have placed the same number of words. */
export class Stack {
  size: number = 0;
  nodes: Int32Array = new Int32Array(0);
  scores: Float64Array = new Float64Array(0);
  /** How much more the last step scored than its preview said. */
  surprises: Float64Array = new Float64Array(0);
  /** The future cost of the places to come. */
  futures: Float64Array = new Float64Array(0);
  /** The place that must come next, or `FREE`. */
  forced: Int32Array = new Int32Array(0);
  /** Two sums of hashes of the places used: 64 bits that stand for the set. */
  coverage: Int32Array = new Int32Array(0);
  /** A row for each hypothesis: the starts of the items that it has not begun. */
  unused: Int32Array = new Int32Array(0);
  unusedCounts: Int32Array = new Int32Array(0);
  /** One for each feature. */
  readonly frontiers: Frontier[];

  constructor(features: number) {
    this.frontiers = Array.from({ length: features }, () => ({
      states: new Int32Array(0),
      count: 0,
    }));
  }

  reserve(beam: number, items: number): void {
    this.nodes = withRoom(this.nodes, beam);
    this.scores = withRoom(this.scores, beam);
    this.surprises = withRoom(this.surprises, beam);
    this.futures = withRoom(this.futures, beam);
    this.forced = withRoom(this.forced, beam);
    this.coverage = withRoom(this.coverage, 2 * beam);
    this.unused = withRoom(this.unused, beam * items);
    this.unusedCounts = withRoom(this.unusedCounts, beam);
    for (const frontier of this.frontiers) frontier.states = withRoom(frontier.states, beam);
  }
}

/** Every way to extend a stack by one word. */
export class Extensions implements Candidates {
  size: number = 0;
  entries: Int32Array = new Int32Array(0);
  totals: Float64Array = new Float64Array(0);
  parents: Int32Array = new Int32Array(0);
  places: Int32Array = new Int32Array(0);

  reserve(most: number): void {
    this.entries = withRoom(this.entries, most);
    this.totals = withRoom(this.totals, most);
    this.parents = withRoom(this.parents, most);
    this.places = withRoom(this.places, most);
  }
}
