import { FloatList, IntList } from '@noisy-channel/core';

/** Ways to give some words their supertags. Each is its last supertag and the analysis before. */
export class Analyses {
  /** The state of the supertags' language model. */
  readonly contexts: IntList = new IntList();
  readonly stacks: IntList = new IntList();
  /** Of the probability of the words. */
  readonly shares: FloatList = new FloatList();
  readonly supertags: IntList = new IntList();
  readonly parents: IntList = new IntList();

  get size(): number {
    return this.shares.length;
  }

  add(context: number, stack: number, share: number, supertag: number, parent: number): void {
    this.contexts.push(context);
    this.stacks.push(stack);
    this.shares.push(share);
    this.supertags.push(supertag);
    this.parents.push(parent);
  }

  /** The first analysis from `start` on with this context and stack, or -1. */
  find(start: number, context: number, stack: number): number {
    for (let at = start; at < this.size; at++) {
      if (this.contexts.values[at] === context && this.stacks.values[at] === stack) return at;
    }
    return -1;
  }

  /** The analysis with the largest share. */
  best(): number {
    const shares = this.shares.values;
    let best = 0;
    for (let at = 1; at < this.size; at++) if (shares[at] > shares[best]) best = at;
    return best;
  }

  clear(): void {
    this.contexts.length = this.stacks.length = this.shares.length = 0;
    this.supertags.length = this.parents.length = 0;
  }
}
