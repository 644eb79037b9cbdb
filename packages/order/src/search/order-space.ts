import { GOAL, type Arcs, type ContextModel, type SearchSpace } from '@noisy-channel/decode';
import { FREE, type Bag } from '../bag.js';
import { wholeModel, type Feature } from '../scorer.js';

/** A set of items is the bits of one positive integer. */
export const MAX_EXACT_ITEMS = 30;

/** Every order of a bag, for A*. A place is the set of items used, and a label is an item. */
export class OrderSpace implements SearchSpace {
  readonly startPlace: number = 0;
  readonly startContext: number;
  /** The entries of each item. */
  readonly phrases: number[][];
  private readonly model: ContextModel;
  /** The most that each item can score. */
  private readonly bounds: number[];
  private readonly endBound: number;

  constructor(
    private readonly bag: Bag,
    features: readonly Feature[],
  ) {
    this.model = wholeModel(features);
    this.startContext = this.model.start;
    this.phrases = bag.starts.map((start) => {
      const entries: number[] = [];
      for (let at = start; at !== FREE; at = bag.followerOf[at]) entries.push(bag.entryAt[at]);
      return entries;
    });
    const bounds = features.map(({ scorer }) => scorer.bounds());
    const boundOf = (entry: number): number =>
      features.reduce((sum, { weight }, index) => sum + weight * bounds[index][entry], 0);
    this.bounds = this.phrases.map((entries) => entries.reduce((sum, at) => sum + boundOf(at), 0));
    this.endBound = boundOf(bag.entries.length);
  }

  expand(used: number, context: number, arcs: Arcs): void {
    const { bounds, model } = this;
    const { starts } = this.bag;
    const isUnused = (item: number): boolean => (used & (1 << item)) === 0;
    const outlook = bounds.reduce((sum, bound, item) => (isUnused(item) ? sum + bound : sum), 0);
    for (let item = 0; item < starts.length; item++) {
      // Copies of an item are used in turn.
      if (!isUnused(item) || (starts[item] === starts[item - 1] && isUnused(item - 1))) continue;
      let [gain, state] = [0, context];
      for (const entry of this.phrases[item]) {
        gain += model.step(state, entry);
        state = model.next;
      }
      const place = used | (1 << item);
      const heuristic = outlook - bounds[item] + this.endBound;
      if (place < 2 ** starts.length - 1) arcs.add(place, state, gain, item, heuristic);
      else if (gain + heuristic >= arcs.floor)
        arcs.add(GOAL, 0, gain + model.finish(state), item, 0);
    }
  }
}
