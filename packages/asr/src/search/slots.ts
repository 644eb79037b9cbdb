import { FloatList, IntList } from '@noisy-channel/core';
import { listByKey } from './lists.js';
import type { Network } from './network.js';

/** Collects the sets of words for which look-ahead keeps a score. */
export class Slots {
  private readonly unigrams: FloatList = new FloatList();
  private readonly children: IntList = new IntList();
  private readonly parents: IntList = new IntList();

  add(unigram: number = -Infinity): number {
    this.unigrams.push(unigram);
    return this.unigrams.length - 1;
  }

  /** Puts the words of a finished slot into another. */
  link(child: number, parent: number): void {
    const { values } = this.unigrams;
    values[parent] = Math.max(values[parent], values[child]);
    this.children.push(child);
    this.parents.push(parent);
  }

  build(): Pick<Network, 'slotParents' | 'unigrams'> {
    const { unigrams, children, parents } = this;
    return {
      slotParents: listByKey(unigrams.length, children.toArray(), parents.toArray()),
      unigrams: new Float32Array(unigrams.toArray()),
    };
  }
}
