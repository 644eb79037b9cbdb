import { sumOf, type Smoother } from './smoother.js';

export const BUCKETS = 32;

/** Contexts share a weight if their counts have the same number of binary digits. */
export function bucketOf(contextCount: number): number {
  return 31 - Math.clz32(contextCount);
}

/**
 * Jelinek-Mercer: a weighted mean of the relative frequency and the shorter context's probability.
 * A pruned n-gram's share goes to the shorter context.
 */
export function interpolated(weights: readonly number[]): Smoother {
  return ({ counts, threshold, shorter, probabilities }, from, to) => {
    const total = sumOf(counts, from, to);
    const share = weights[bucketOf(total)] / total;
    let kept = 0;
    for (let entry = from; entry < to; entry++)
      if (counts[entry] > threshold) kept += counts[entry];
    const backoff = 1 - kept * share;
    for (let entry = from; entry < to; entry++) {
      probabilities[entry] = counts[entry] * share + backoff * shorter[entry];
    }
    return backoff;
  };
}
