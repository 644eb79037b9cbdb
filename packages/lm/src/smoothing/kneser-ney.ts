import type { Smoother } from './smoother.js';

/** What to take from counts of 0, 1, 2, and 3 or more when the text is too small or odd to tell. */
export const FALLBACK_DISCOUNTS: readonly number[] = [0, 0.5, 1, 1.5];

/** Equation 26 of Chen and Goodman (1998), if its results are usable. */
export function kneserNeyDiscounts(countsOfCounts: Float64Array): number[] | undefined {
  const ratio = countsOfCounts[1] / (countsOfCounts[1] + 2 * countsOfCounts[2]);
  const discounts = [1, 2, 3].map(
    (count) => count - ((count + 1) * ratio * countsOfCounts[count + 1]) / countsOfCounts[count],
  );
  const usable = discounts.every((discount, index) => discount > 0 && discount <= index + 1);
  return usable ? [0, ...discounts] : undefined;
}

/** Interpolated modified Kneser-Ney. A pruned n-gram gives up its whole count. */
export function kneserNey(discountList: readonly number[]): Smoother {
  const discounts = Float64Array.from(discountList);
  return ({ counts, threshold, adjusted, shorter, probabilities }, from, to) => {
    if (to - from === 1) {
      // By far the most common case, which is worth a path without loops.
      const own =
        counts[from] > threshold ? 1 - discounts[classOf(adjusted[from])] / adjusted[from] : 0;
      probabilities[from] = own + (1 - own) * shorter[from];
      return 1 - own;
    }
    let total = 0;
    let freed = 0;
    for (let entry = from; entry < to; entry++) {
      const count = adjusted[entry];
      total += count;
      freed += counts[entry] > threshold ? discounts[classOf(count)] : count;
    }
    const share = 1 / total;
    const backoff = freed * share;
    for (let entry = from; entry < to; entry++) {
      const count = adjusted[entry];
      probabilities[entry] = (count - discounts[classOf(count)]) * share + backoff * shorter[entry];
    }
    return backoff;
  };
}

/** The lesser of the count and 3, without a branch that would often be mispredicted. */
function classOf(count: number): number {
  return 3 + ((count - 3) & ((count - 3) >> 31));
}
