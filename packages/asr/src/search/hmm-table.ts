import { IntList, PairMap } from '@noisy-channel/core';
import type { ContextTree } from '../model/context-tree.js';
import { triphone } from '../model/phones.js';

/** Numbers the different sequences of tied states that phones in context have. */
export class HmmTable {
  /** Three for each HMM. */
  readonly states: IntList = new IntList();
  private readonly byTriphone: PairMap = new PairMap();
  private readonly beginnings: PairMap = new PairMap();
  private readonly byStates: PairMap = new PairMap();

  constructor(private readonly tree: ContextTree) {}

  of(left: number, phone: number, right: number, place: number): number {
    const key = triphone(left, phone, right, place);
    const known = this.byTriphone.get(key, 0);
    return known >= 0 ? known : this.byTriphone.getOrAdd(key, 0, this.tie(key));
  }

  private tie(key: number): number {
    const { tree, beginnings, byStates } = this;
    const states = [tree.stateOf(key, 0), tree.stateOf(key, 1), tree.stateOf(key, 2)];
    const beginning = beginnings.getOrAdd(states[0], states[1], beginnings.size);
    const hmm = byStates.getOrAdd(beginning, states[2], byStates.size);
    if (3 * hmm === this.states.length) for (const state of states) this.states.push(state);
    return hmm;
  }
}
