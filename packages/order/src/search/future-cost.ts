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
  entering: Float64Array;
  leaving: Float64Array;
}

/**
 * Every word has one word before it and one after. Scaling the bag's matrix of bigram
 * probabilities until that holds on average (Sinkhorn's method) shares their scores out among the
 * words: one that has a likely neighbour in this bag is cheap, unless others need that neighbour.
 */
export function futureCost(bag: Bag, features: readonly Feature[]): FutureCost {
  const pairs = pairScores(bag, features);
  for (let at = 0; at < pairs.length; at++) pairs[at] = Math.exp(pairs[at] / TEMPERATURE);
  const copies = [...bag.copiesOf, 1];
  const size = copies.length;
  const leaving = new Float64Array(size).fill(1);
  const entering = new Float64Array(size);
  for (let round = 0; round < ROUNDS; round++) {
    balance(entering, leaving, pairs, copies, 1, size);
    balance(leaving, entering, pairs, copies, size, 1);
  }
  const toScore = (scale: number): number => -TEMPERATURE * Math.log(scale);
  return { entering: entering.map(toScore), leaving: leaving.map(toScore) };
}

/** Sets each of `scales` so that its line of the matrix sums to one. */
function balance(
  scales: Float64Array,
  others: Float64Array,
  pairs: Float64Array,
  copies: readonly number[],
  lineStep: number,
  cellStep: number,
): void {
  for (let line = 0; line < scales.length; line++) {
    let sum = 0;
    for (let other = 0; other < others.length; other++) {
      const count = copies[other] - Number(other === line);
      sum += count * others[other] * pairs[line * lineStep + other * cellStep];
    }
    scales[line] = 1 / sum;
  }
}

/** A row for each place and a column for the next; the last of each is the sentence's bounds. */
function pairScores({ entryAt, followerOf }: Bag, features: readonly Feature[]): Float64Array {
  const places = entryAt.length;
  const scores = new Float64Array((places + 1) ** 2);
  const candidates = { entries: Int32Array.from(entryAt), totals: new Float64Array(places + 1) };
  const { totals } = candidates;
  for (let place = 0; place <= places; place++) {
    totals.fill(0);
    for (const { scorer, weight } of features) {
      if (!scorer.stateOfWord) continue;
      const state = place < places ? scorer.stateOfWord(entryAt[place]) : scorer.start;
      scorer.preview(state, candidates, 0, places, weight);
      totals[places] += weight * scorer.finish(state);
    }
    const follower = place < places ? followerOf[place] : FREE;
    for (let next = 0; next <= places; next++) {
      const isStart = next === 0 || followerOf[next - 1] === FREE;
      const allowed = follower === FREE ? isStart : next === follower;
      scores[place * (places + 1) + next] = allowed
        ? Math.max(totals[next], LEAST_SCORE)
        : -Infinity;
    }
  }
  return scores;
}
