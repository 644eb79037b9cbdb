import { combine, type ContextModel } from '@noisy-channel/decode';
import type { Bag } from './bag.js';

/** The last states of some orders that are about to be extended: the first `count` of `states`. */
export interface Frontier {
  states: Int32Array;
  count: number;
}

/** Entries that might follow a frontier's orders, each with the score that it has gathered. */
export interface Candidates {
  size: number;
  /** Indices in the frontier. */
  parents: Int32Array;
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

  /** For a model that works faster on many states at once. */
  prepare?(frontier: Frontier): void;

  /** Adds `weight` times the score of `step`, or a cheap estimate of it, to each candidate. */
  preview(frontier: Frontier, candidates: Candidates, weight: number): void;

  /** A hash of what will matter most after a step. The beam merges orders that agree in it. */
  contextAfter(state: number, entry: number): number;

  /** The most that each entry can score in any order of the bag, and then the most for its end. */
  bounds(): Float64Array;

  /**
   * Adds `weight` times the bigram scores of some entries to their square matrix, if the model has
   * such scores. The entry after the bag's last stands for the sentence's bounds.
   */
  addPairScores?(matrix: Float64Array, entries: readonly number[], weight: number): void;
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
  const frontier = { states, count: orders.length };
  const scores = orders.map(() => 0);
  for (let position = 0; position < (orders.at(0)?.length ?? 0); position++) {
    scorer.prepare?.(frontier);
    orders.forEach((entries, order) => {
      scores[order] += scorer.step(states[order], entries[position]);
      states[order] = scorer.next;
    });
  }
  scorer.prepare?.(frontier);
  return scores.map((score, order) => score + scorer.finish(states[order]));
}
