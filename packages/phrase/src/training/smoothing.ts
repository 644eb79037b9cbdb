import { MAX_RARE_COUNT, type PairCensus } from './pair-statistics.js';

export const PHRASE_SMOOTHINGS = ['none', 'good-turing', 'kneser-ney'] as const;
export type PhraseSmoothing = (typeof PHRASE_SMOOTHINGS)[number];

/** Phrase translation probabilities, smoothed as in Foster, Kuhn and Johnson (2006). */
export class Smoother {
  /** What is taken off each count, up to the last, which stands for all higher counts. */
  private readonly discounts: number[];
  /** Turns the numbers of partners of both phrases into the share of the discount given back. */
  private readonly backoff: number;

  constructor(smoothing: PhraseSmoothing, { byCount, pairs }: PairCensus) {
    this.discounts = DISCOUNTS[smoothing](byCount);
    this.backoff = smoothing === 'kneser-ney' ? 1 / pairs : 0;
  }

  /** The smoothed count of a pair, to be divided by either phrase's own count. */
  adjust(count: number, sourcePartners: number, targetPartners: number): number {
    const discount = this.discounts[Math.min(count, this.discounts.length - 1)];
    const givenBack = Math.min(1, sourcePartners * targetPartners * this.backoff);
    return count - discount * (1 - givenBack);
  }
}

const DISCOUNTS: Record<PhraseSmoothing, (byCount: number[]) => number[]> = {
  none: () => [0],

  'good-turing'(byCount) {
    const discounts = [0];
    // The share that a count keeps never falls as counts rise, however noisy the census is.
    for (let count = 1, kept = 0.01; count < MAX_RARE_COUNT; count++) {
      const estimate = ((count + 1) * (byCount[count + 1] + 0.1)) / (byCount[count] + 0.1);
      kept = Math.max(kept, Math.min(1, estimate / count));
      discounts.push(count * (1 - kept));
    }
    return [...discounts, 0];
  },

  // Chen and Goodman (1998), equation 26, kept clear of the count itself as Moses does.
  'kneser-ney'(byCount) {
    const ratio = byCount[1] / (byCount[1] + 2 * byCount[2]);
    return [0, 1, 2, 3].map((count) => {
      const discount = count - ((count + 1) * ratio * byCount[count + 1]) / byCount[count];
      return count > 0 && discount > 0 ? Math.min(discount, count - 0.1) : 0;
    });
  },
};
