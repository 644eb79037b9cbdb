import { FloatList, IntList } from '@noisy-channel/core';
import { HypergraphBuilder, NO_LABEL, type Hypergraph } from '@noisy-channel/decode';

/** The node of the order without words. */
export const FIRST_NODE = 0;
const GOAL = 1;

/** What a beam search leaves behind. A node is numbered after the step that made it. */
export class Trail {
  private readonly tails: IntList = new IntList();
  private readonly heads: IntList = new IntList();
  private readonly entries: IntList = new IntList();
  private readonly gains: FloatList = new FloatList();
  private bestEnd: number = FIRST_NODE;
  private bestScore: number = -Infinity;

  clear(): void {
    this.tails.length = this.heads.length = this.entries.length = this.gains.length = 0;
    this.bestScore = -Infinity;
    while (this.tails.length <= GOAL) this.extend(FIRST_NODE, NO_LABEL, 0);
  }

  /** The new node that an entry leads to. */
  extend(tail: number, entry: number, gain: number): number {
    const node = this.tails.length;
    this.join(tail, node, entry, gain);
    return node;
  }

  /** Another, worse way to a node. */
  join(tail: number, head: number, entry: number, gain: number): void {
    this.tails.push(tail);
    this.heads.push(head);
    this.entries.push(entry);
    this.gains.push(gain);
  }

  /** Ends an order whose whole score is `score`. */
  end(node: number, gain: number, score: number): void {
    this.join(node, GOAL, NO_LABEL, gain);
    if (score <= this.bestScore) return;
    this.bestEnd = node;
    this.bestScore = score;
  }

  bestOrder(): number[] {
    const entries: number[] = [];
    for (let node = this.bestEnd; node !== FIRST_NODE; node = this.tails.values[node]) {
      entries.push(this.entries.values[node]);
    }
    return entries.reverse();
  }

  /** Its labels are the bag's entries, and all of each weight is there to be refined. */
  toLattice(): Hypergraph {
    const { tails, heads, entries, gains } = this;
    const builder = new HypergraphBuilder();
    builder.addStart();
    while (builder.nodeCount < tails.length) builder.addNode();
    for (let step = GOAL + 1; step < tails.length; step++) {
      const gain = gains.values[step];
      builder.addArc(tails.values[step], heads.values[step], gain, entries.values[step], gain);
    }
    return builder.build(GOAL);
  }
}
