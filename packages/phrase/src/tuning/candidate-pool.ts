import { hashPair, PairMap, withRoom } from '@noisy-channel/core';
import { BLEU_STATISTICS } from '@noisy-channel/metrics';

/** Translations of a sentence: a row of features and a row of BLEU statistics for each. */
export interface Candidates {
  features: Float32Array;
  statistics: Float32Array;
}

export interface CandidateList extends Candidates {
  count: number;
}

/** The distinct translations that the rounds of tuning have found for each sentence. */
export class CandidatePool {
  readonly lists: CandidateList[];
  private readonly seen: PairMap = new PairMap();

  constructor(
    sentences: number,
    readonly width: number,
  ) {
    this.lists = Array.from({ length: sentences }, () => ({
      count: 0,
      features: new Float32Array(0),
      statistics: new Float32Array(0),
    }));
  }

  /** Adds the rows from `first` up to `end`, but for those with features that were seen before. */
  add(sentence: number, { features, statistics }: Candidates, first: number, end: number): void {
    const { width, seen } = this;
    const list = this.lists[sentence];
    list.features = withRoom(list.features, (list.count + end - first) * width);
    list.statistics = withRoom(list.statistics, (list.count + end - first) * BLEU_STATISTICS);
    const bits = new Int32Array(features.buffer, features.byteOffset, features.length);
    for (let row = first; row < end; row++) {
      let hash = 0;
      for (let at = row * width; at < (row + 1) * width; at++) hash = hashPair(hash, bits[at]);
      const next = seen.size;
      if (seen.getOrAdd(sentence, hash, next) !== next) continue;
      list.features.set(rowOf(features, row, width), list.count * width);
      list.statistics.set(rowOf(statistics, row, BLEU_STATISTICS), list.count++ * BLEU_STATISTICS);
    }
  }

  /** Fills `scores` with each candidate's weighted sum, and gives the best one. */
  score({ count, features }: CandidateList, weights: Float64Array, scores: Float64Array): number {
    const { width } = this;
    let best = 0;
    for (let row = 0, at = 0; row < count; row++) {
      let sum = 0;
      for (let column = 0; column < width; column++) sum += weights[column] * features[at++];
      scores[row] = sum;
      if (sum > scores[best]) best = row;
    }
    return best;
  }

  get longestList(): number {
    return this.lists.reduce((most, { count }) => Math.max(most, count), 0);
  }
}

function rowOf(values: Float32Array, row: number, width: number): Float32Array {
  return values.subarray(row * width, (row + 1) * width);
}
