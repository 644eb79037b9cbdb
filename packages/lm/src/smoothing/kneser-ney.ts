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
    let total = 0;
    let freed = 0;
    for (let entry = from; entry < to; entry++) {
      const count = adjusted[entry];
      total += count;
      freed += counts[entry] > threshold ? discounts[Math.min(count, 3)] : count;
    }
    const share = 1 / total;
    const backoff = freed * share;
    for (let entry = from; entry < to; entry++) {
      const count = adjusted[entry];
      probabilities[entry] =
        (count - discounts[Math.min(count, 3)]) * share + backoff * shorter[entry];
    }
    return backoff;
  };
}
