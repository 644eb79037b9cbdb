import { combine, type ContextModel } from '@noisy-channel/decode';
import type { Bag } from './bag.js';

/** Entries that might come next, each with the score that it has gathered so far. */
export interface Candidates {
  entries: Int32Array;
  totals: Float64Array;
}

/**
 * One feature of an order: a natural log score, word by word. Labels are the entries of the bag
 * last given to `begin`, and states last until the next.
 */
export interface Scorer extends ContextModel {
  /** Whether the beam should leave it to other features, if there are any, to choose the steps. */
  readonly isSlow?: boolean;

  begin(bag: Bag): void;

  /** Says which states are about to be extended, for a model that works faster on many at once. */
  prepare?(states: Int32Array): void;

  /** Adds `weight` times the score of `step`, or a cheap estimate of it, to some candidates. */
  preview(state: number, candidates: Candidates, from: number, to: number, weight: number): void;

  /** A hash of what will matter most after a step. The beam merges orders that agree in it. */
  contextAfter(state: number, entry: number): number;

  /** The most that each entry can score in any order of the bag, and then the most for its end. */
  bounds(): Float64Array;

  /** Only for an n-gram model, whose context is its whole state: the state of one word alone. */
  stateOfWord?(entry: number): number;
}

export interface Feature {
  name: string;
  weight: number;
  scorer: Scorer;
}

/** The weighted sum of the features, for the bag that their scorers have begun. */
export function wholeModel(features: readonly Feature[]): ContextModel {
  return combine(
    features.map(({ scorer, weight }) => ({
      start: scorer.start,
      get next(): number {
        return scorer.next;
      },
      step: (state: number, entry: number) => weight * scorer.step(state, entry),
      finish: (state: number) => weight * scorer.finish(state),
    })),
  );
}

/** One feature's unweighted score for each of some orders of the bag. */
export function scoreOrders(scorer: Scorer, orders: readonly (readonly number[])[]): number[] {
  const states = new Int32Array(orders.length).fill(scorer.start);
  const scores = orders.map(() => 0);
  for (let position = 0; position < (orders.at(0)?.length ?? 0); position++) {
    scorer.prepare?.(states);
    orders.forEach((entries, order) => {
      scores[order] += scorer.step(states[order], entries[position]);
      states[order] = scorer.next;
    });
  }
  scorer.prepare?.(states);
  return scores.map((score, order) => score + scorer.finish(states[order]));
}
