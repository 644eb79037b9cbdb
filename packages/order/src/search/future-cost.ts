import { FREE, type Bag } from '../bag.js';
import type { Feature } from '../scorer.js';

const ROUNDS = 8;
/** Below one, the shares lean towards the best pairing of the words rather than the average. */
const TEMPERATURE = 0.4;
/** Keeps every pair's weight above zero. */
const LEAST_SCORE = -50;

/**
 * What a bag's words are expected to score, by place. An unfinished order can look forward to
 * `entering + leaving` for each place to come, and `leaving` for its last.
 */
export interface FutureCost {
  entering: number[];
  leaving: number[];
}

/**
 * Every word has one word before it and one after. Scaling the bag's matrix of bigram
 * probabilities until that holds on average (Sinkhorn's method) shares their scores out among the
 * words: one that has a likely neighbour in this bag is cheap, unless others need that neighbour.
 */
export function futureCost(bag: Bag, features: readonly Feature[]): FutureCost {
  const pairs = pairWeights(bag, features);
  const copies = [...bag.copiesOf, 1];
  // A word can follow only its other copies.
  copies.forEach((count, place) => (pairs[place * copies.length + place] *= 1 - 1 / count));
  const size = copies.length;
  const leaving = [...copies];
  const entering = [...copies];
  for (let round = 0; round < ROUNDS; round++) {
    balance(entering, leaving, pairs, copies, 1, size);
    balance(leaving, entering, pairs, copies, size, 1);
  }
  const toScore = (scale: number, place: number): number =>
    -TEMPERATURE * Math.log(scale / copies[place]);
  return { entering: entering.map(toScore), leaving: leaving.map(toScore) };
}

/** Sets each of `scales` so that its line of the matrix sums to the line's copies. */
function balance(
  scales: number[],
  others: readonly number[],
  pairs: Float64Array,
  copies: readonly number[],
  lineStep: number,
  cellStep: number,
): void {
  for (let line = 0; line < scales.length; line++) {
    let sum = 0;
    for (let other = 0, at = line * lineStep; other < others.length; other++, at += cellStep) {
      sum += others[other] * pairs[at];
    }
    scales[line] = copies[line] / sum;
  }
}

/** A row for each place and a column for the next; the last of each is the sentence's bounds. */
function pairWeights(bag: Bag, features: readonly Feature[]): Float64Array {
  const { followerOf } = bag;
  const size = followerOf.length + 1;
  const pairs = pairScores(bag, features);
  for (let place = 0, at = 0; place < size; place++) {
    const follower = place < followerOf.length ? followerOf[place] : FREE;
    for (let next = 0; next < size; next++, at++) {
      const isStart = next === 0 || followerOf[next - 1] === FREE;
      const allowed = follower === FREE ? isStart : next === follower;
      pairs[at] = allowed ? Math.exp(Math.max(pairs[at], LEAST_SCORE) / TEMPERATURE) : 0;
    }
  }
  return pairs;
}

function pairScores({ entryAt, entries }: Bag, features: readonly Feature[]): Float64Array {
  const columns = [...entryAt, entries.length];
  const scores = new Float64Array(columns.length ** 2);
  for (const { scorer, weight } of features) scorer.addPairScores?.(scores, columns, weight);
  return scores;
}
