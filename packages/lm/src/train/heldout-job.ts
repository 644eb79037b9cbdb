import type { Job } from '@noisy-channel/core';
import { bucketOf } from '../smoothing/interpolated.js';
import type { CountLevel, Section } from '../tables/section.js';
import { withAllBigrams, type Tally } from './tally-job.js';

/** What the training text says of some held-out tokens: `order` values for each, by n-gram length. */
export interface Evidence {
  /** The token's relative frequency after the context. */
  frequencies: Float64Array;
  /** The bucket of the context's count, or -1 if it was never seen. */
  buckets: Int8Array;
}

interface LookingUp {
  shard: Section<CountLevel>;
  parameters: {
    order: number;
    /** The held-out tokens of each section, each followed by its context from the newest word back. */
    windows: (Int32Array | undefined)[];
    splitWords: number[];
    tally: Pick<Tally, 'splitBigrams' | 'unigrams'>;
  };
  output: Evidence;
}

export const heldoutJob: Job<LookingUp> = {
  name: 'lm/heldout',
  label: () => 'looking up held-out text',
  map(section, { order, windows, splitWords, tally }, { index }) {
    const tokens = windows[index];
    if (!tokens) return {};
    const bigrams = tally.splitBigrams[splitWords[index]];
    const levels = bigrams ? withAllBigrams(section.levels, bigrams) : section.levels;
    return { output: lookUp(tokens, order, levels, tally.unigrams.counts) };
  },
};

function lookUp(
  windows: Int32Array,
  order: number,
  levels: CountLevel[],
  unigrams: Int32Array,
): Evidence {
  const width = levels.length + 1;
  const tokens = windows.length / width;
  const frequencies = new Float64Array(tokens * order);
  const buckets = new Int8Array(tokens * order).fill(-1);
  const total = unigrams.reduce((sum, count) => sum + count);
  const sums = levels.map(({ counts }) => runningSums(counts));
  for (let token = 0; token < tokens; token++) {
    const word = windows[token * width];
    frequencies[token * order] = unigrams[word] / total;
    buckets[token * order] = bucketOf(total);
    for (let depth = 0, parent = 0; depth < order - 1; depth++) {
      const { firstWords, parents, starts, words, counts } = levels[depth];
      const firstWord = windows[token * width + depth + 1];
      const context = search(
        0,
        parents.length,
        (at) => parents[at] - parent || firstWords[at] - firstWord,
      );
      if (context < 0) break;
      const entry = search(starts[context], starts[context + 1], (at) => words[at] - word);
      const seen = sums[depth][starts[context + 1]] - sums[depth][starts[context]];
      frequencies[token * order + depth + 1] = entry < 0 ? 0 : counts[entry] / seen;
      buckets[token * order + depth + 1] = bucketOf(seen);
      parent = context;
    }
  }
  return { frequencies, buckets };
}

function runningSums(counts: Int32Array): Int32Array {
  const sums = new Int32Array(counts.length + 1);
  for (let entry = 0; entry < counts.length; entry++) sums[entry + 1] = sums[entry] + counts[entry];
  return sums;
}

/** The place where `compare` is 0, or -1. */
function search(low: number, high: number, compare: (at: number) => number): number {
  while (low < high) {
    const middle = (low + high) >> 1;
    const difference = compare(middle);
    if (difference === 0) return middle;
    if (difference < 0) low = middle + 1;
    else high = middle;
  }
  return -1;
}
